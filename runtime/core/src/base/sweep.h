#pragma once

#include <cstddef>
#include <cstdint>

namespace warren::detail {

/// Says when to sweep a list whose entries go stale unnoticed. A sweep is paid for by the entries
/// that were added since the last, or by the entities that were destroyed.
class SweepTimer {
 public:
  bool IsDue(std::size_t size, std::uint64_t destroyed) const {
    return size > 2 * kept_ + kFew || (size > kFew && destroyed - destroyed_ > size / 2);
  }
  void NoteSweep(std::size_t size, std::uint64_t destroyed) {
    kept_ = size;
    destroyed_ = destroyed;
  }

 private:
  static constexpr std::size_t kFew = 256;

  std::size_t kept_ = 0;
  std::uint64_t destroyed_ = 0;
};

}  // namespace warren::detail
