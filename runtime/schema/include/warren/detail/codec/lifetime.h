#pragma once

#include <array>
#include <cstddef>

#include "warren/value.h"

namespace warren::detail {

void CopyConstruct(const TypeInfo& type, void* to, const void* from);
void Destroy(const TypeInfo& type, void* value);

/// A short-lived copy of a message, on the stack when it is small. Edits that may fail are made to
/// one of these.
class Draft {
 public:
  explicit Draft(ConstView original);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  View Get() const { return value_; }

  /// Overwrites `target`, leaving the draft unspecified.
  void MoveTo(void* target) const;

 private:
  alignas(std::max_align_t) std::array<std::byte, 512> buffer_;
  View value_;
};

}  // namespace warren::detail
