#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "wire/bits.h"
#include "wire/packing.h"

namespace warren::net {

/// How many low bits of a number each width gives. The width after the last gives the whole number.
inline constexpr std::array<unsigned, 15> kWidths = {2,  3,  4,  5,  6,  7,  8, 9,
                                                     10, 12, 14, 17, 20, 23, 27};

/// One entity's replicated components, as one audience gets them, with when each piece last
/// changed. So it can write the difference from any earlier serial, and keeps no earlier values.
class StateWriter {
 public:
  /// These return whether anything has changed. Serials never fall, and start above 0. The packing
  /// must outlive the writer.
  bool Set(const Packing& packing, const Packed& packed, Serial now);
  bool Remove(TypeIndex type, Serial now);

  /// Null when it has no such part.
  const Packed* Find(TypeIndex type) const;
  Serial LastChange() const { return changed_; }
  /// A serial at which the state was what it was at `known`, which many clients are likely to
  /// share.
  Serial Canonical(Serial known) const {
    return known >= changed_before_ && known < changed_ ? changed_before_ : known;
  }
  /// Writes the state for a client that has it as of `known` or later; or, with 0, has nothing.
  void Write(Serial known, bool owned, BitWriter& out) const;

 private:
  struct Part {
    const Packing* packing;
    Packed packed;
    /// Before `born` it was absent, or had another count or grain.
    Serial born = 0;
    Serial headed = born;
    Serial changed = born;
    /// When each number, and then each patch, last changed. Empty until one has.
    std::vector<Serial> changes = {};
    /// For each of the latest changes, its serial and then the longest step in each group. Those up
    /// to `forgotten` are left out.
    std::vector<std::uint64_t> steps = {};
    Serial forgotten = 0;
  };

  static bool Edit(const Packing& packing, const Packed& packed, Serial now, Part& part);
  static void NoteSteps(const Packing& packing, const Packed& packed, Serial now, Part& part);
  /// The width that suits every value which a group has had since `known`.
  static std::size_t WidthOf(const Part& part, std::size_t group, std::size_t groups, Serial known);
  static void WritePart(const Packing& packing, const Part& part, Serial known, BitWriter& out);
  void Touch(Serial now);

  /// By type.
  std::vector<Part> parts_;
  Serial listed_ = 0;
  Serial changed_ = 0;
  Serial changed_before_ = 0;
};

}  // namespace warren::net
