#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "reporter.h"

namespace warren::authoring {

/// A topic stands for something, other than a base, whose change can change a template.
namespace topic {

/// Which files have this very name or alias.
std::string ExactName(std::string_view name);
/// Which files a name could mean: with or without folders, a module or an extension, in any case.
std::string SimilarName(std::string_view name);
/// Which names there are at all, for a suggestion.
std::string AnyName();
std::string Model(std::string_view name);

}  // namespace topic

/// What the work on one file depended on.
struct Account {
  /// Of its text.
  std::size_t hash = 0;
  /// The paths of the templates that it or a nested entity names as a base.
  std::set<std::string> bases = {};
  std::set<std::string> topics = {};
  std::size_t suggestion_work = 0;
  /// Whether the faults that are listed in it also depend on its heirs.
  bool entangled = false;
};

/// Notes what one compilation uses, and on behalf of which file.
class Ledger {
 public:
  /// Stands for the path of the defaults files, which share an account. Work starts with them.
  static constexpr std::string_view kDefaults = {};
  using Accounts = std::map<std::string, Account, std::less<>>;

  explicit Ledger(const Reporter& reporter) : reporter_(reporter) {}

  /// What follows is work on the file at `path`.
  void TurnTo(std::string_view path);
  void Read(const std::string& path) { files_.insert(path); }
  /// The same for the file that is being worked on.
  void Read(const std::string& path, std::string_view text);
  void Inherit(const std::string& path) { current_->second.bases.insert(path); }
  void Use(std::string topic) { current_->second.topics.insert(std::move(topic)); }
  void Entangle(std::string_view path);

  const std::set<std::string>& Files() const { return files_; }
  /// By path. They are complete once the compilation is.
  Accounts& AllAccounts() { return accounts_; }
  /// The path of the account that a fault in `file` belongs to.
  std::string_view OwnerOf(std::string_view file) const {
    return accounts_.contains(file) ? file : kDefaults;
  }

 private:
  const Reporter& reporter_;
  std::set<std::string> files_;
  Accounts accounts_ = {{std::string(kDefaults), {}}};
  Accounts::iterator current_ = accounts_.begin();
  /// The reporter's counts at the last turn.
  std::size_t listed_ = 0;
  std::size_t suggestion_work_ = 0;
};

}  // namespace warren::authoring
