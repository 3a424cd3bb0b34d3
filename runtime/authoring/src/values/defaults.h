#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "values/piece.h"

namespace warren::authoring {

struct ValueContext;

/// The defaults files: what a message holds before any template writes to it.
class Defaults {
 public:
  struct Message {
    /// Turns the schema's defaults into `value`.
    ValuePatch patch;
    Value value;
  };

  explicit Defaults(ValueContext& context) : context_(context) {}

  /// Reads and checks the files' roots, of which a later one edits an earlier. Call it before `Of`.
  void Load(const std::vector<const YamlNode*>& roots);

  /// Includes the defaults of nested messages. The result lasts as long as this object.
  const Message& Of(const TypeInfo& type);

  /// Adds where the defaults of `type` were written, with `prefix` before each path.
  void AddOrigins(const TypeInfo& type, const std::string& prefix, Origins& origins);

 private:
  /// Records the entries of one file, and adds their types to `types`.
  void AddEntries(const YamlNode& root, std::vector<const TypeInfo*>& types);

  ValueContext& context_;
  std::unordered_map<const TypeInfo*, std::vector<const Pair*>> entries_;
  std::unordered_map<const TypeInfo*, Message> messages_;
};

}  // namespace warren::authoring
