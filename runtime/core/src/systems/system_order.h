#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "systems/system_instance.h"

namespace warren::detail {

/// Whether `name` is the system's qualified name, or the end of it.
bool AnswersTo(const SystemInstance& system, std::string_view name);

/// The order that categories, declarations and the ancestor rule put systems in.
class SystemOrder {
 public:
  /// `systems` are sorted by name. A declaration that cannot be met is a fault, and is left out.
  SystemOrder(std::span<SystemInstance* const> systems, Status& faults);

  /// Indices of the systems, first to last.
  const std::vector<std::size_t>& Sequence() const { return sequence_; }
  /// Whether the rules, rather than names, put `first` before `second`.
  bool Forces(std::size_t first, std::size_t second) const { return !Path(first, second).empty(); }

 private:
  void AddDeclared(std::size_t system, std::string_view other_name, bool after, Status& faults);
  void AddAncestorRule();
  void Sort();
  /// The systems on a chain of rules from one to the other, or nothing.
  std::vector<std::size_t> Path(std::size_t from, std::size_t to) const;

  std::vector<SystemInstance*> systems_;
  std::vector<std::vector<std::size_t>> successors_;
  std::vector<std::size_t> sequence_;
};

}  // namespace warren::detail
