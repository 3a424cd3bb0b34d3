#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "entities/composer.h"
#include "entities/flat_tree.h"
#include "entities/library.h"
#include "warren/authoring.h"
#include "warren/function_ref.h"

namespace warren::authoring {

/// What can be kept from one compilation to the next.
struct Sources {
  explicit Sources(const TemplateOptions& options) : catalog(options), skeletons(options) {}

  Catalog catalog;
  Skeletons skeletons;
};

/// One compilation: reads files, orders them by inheritance, composes them and emits patches.
class Compiler {
 public:
  /// Hears each template that compiles, while its tree is still whole.
  using Listener = FunctionRef<void(const Template&, FlatTree&)>;

  /// Lists the folders itself, and reports those that it cannot, unless it is lent `kept`.
  Compiler(const Schema& schema, const TemplateOptions& options, Sources* kept = nullptr);

  Catalog& Templates() { return sources_.catalog; }
  ValueContext& Context() { return context_; }
  History& Values() { return history_; }
  Ledger& Notes() { return ledger_; }

  /// Of those that look like templates: in that folder, or with none in all of the module's.
  void WarnOfSkippedFiles(const std::string& folder);
  /// Parses the file ahead of `Compile`, so that its alias is known.
  void Open(TemplateFile& file);

  /// Call it once.
  Compilation Compile(const std::vector<TemplateFile*>& wanted, Listener listener = {});

 private:
  void Read(TemplateFile& file);
  /// Reads the file and all that it inherits, and appends them to `ordered_`, bases first.
  void ReadWithBases(TemplateFile& file);
  void ReportCycle(const EntitySpec::Base& base, std::span<TemplateFile* const> path);
  /// Takes on the state of the bases, once they are composed.
  static void InheritFaults(TemplateFile& file);
  void LinkBases(TemplateFile& file);

  const TemplateOptions& options_;
  std::unique_ptr<Sources> own_sources_;
  Sources& sources_;
  ValueContext context_;
  Ledger ledger_;
  History history_;
  Library library_;
  Bones bones_;
  Composer composer_;
  std::deque<Document> defaults_;
  bool defaults_failed_ = false;
  std::vector<TemplateFile*> ordered_;
};

}  // namespace warren::authoring
