#include "wire/state_writer.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace warren::net {
namespace {

/// A client that is more changes behind than this gets whole numbers, as does a part with more
/// groups.
constexpr std::size_t kRememberedSteps = 24;
constexpr std::size_t kMostSteppedGroups = 32;
constexpr std::uint64_t kFar = std::uint64_t{1} << 32U;

std::uint64_t Apart(std::int64_t a, std::int64_t b) {
  return std::min(kFar, static_cast<std::uint64_t>(std::max(a, b)) -
                            static_cast<std::uint64_t>(std::min(a, b)));
}

/// An expiry is worked out anew from a float each time.
bool SameExpiries(const std::vector<double>& a, const std::vector<double>& b) {
  return std::ranges::equal(a, b,
                            [](double x, double y) { return x == y || std::abs(x - y) < 1e-3; });
}

void WriteNumber(std::int64_t number, std::size_t width, BitWriter& out) {
  const auto bits = static_cast<std::uint64_t>(number);
  if (width < kWidths.size()) return out.Put(bits, kWidths[width]);
  const std::uint64_t zigzag = number < 0 ? ~(bits << 1U) : bits << 1U;
  const unsigned length = std::min(63U, static_cast<unsigned>(std::bit_width(zigzag)));
  out.Put(length, 6);
  out.Put(zigzag, length == 63 ? 64 : length);
}

void WriteHead(const Packing& packing, const Packed& packed, bool whole, BitWriter& out) {
  if (out.PutFlag(whole) && !out.PutFlag(packed.grain.exact) && packing.IsTransform()) {
    out.Put(std::bit_cast<std::uint32_t>(packed.grain.position), 32);
    out.Put(std::bit_cast<std::uint32_t>(packed.grain.rotation), 32);
  }
  out.PutFlag(packed.disabled);
  out.PutFlag(!packed.expiries.empty());
  for (const double expiry : packed.expiries) out.Put(std::bit_cast<std::uint64_t>(expiry), 64);
}

template <class Parts>
auto PlaceOfType(Parts& parts, TypeIndex type) {
  return std::ranges::lower_bound(parts, type, {},
                                  [](const auto& part) { return part.packed.type; });
}

}  // namespace

bool StateWriter::Set(const Packing& packing, const Packed& packed, Serial now) {
  const auto part = PlaceOfType(parts_, packed.type);
  if (part == parts_.end() || part->packed.type != packed.type) {
    parts_.insert(part, Part{&packing, packed, now});
    listed_ = now;
  } else if (part->packed.count != packed.count || part->packed.grain != packed.grain) {
    *part = Part{&packing, packed, now};
  } else if (!Edit(packing, packed, now, *part)) {
    return false;
  }
  Touch(now);
  return true;
}

bool StateWriter::Remove(TypeIndex type, Serial now) {
  if (Find(type) == nullptr) return false;
  parts_.erase(PlaceOfType(parts_, type));
  listed_ = now;
  Touch(now);
  return true;
}

const Packed* StateWriter::Find(TypeIndex type) const {
  const auto part = PlaceOfType(parts_, type);
  return part != parts_.end() && part->packed.type == type ? &part->packed : nullptr;
}

void StateWriter::Touch(Serial now) {
  if (changed_ != now) changed_before_ = std::exchange(changed_, now);
}

bool StateWriter::Edit(const Packing& packing, const Packed& packed, Serial now, Part& part) {
  Packed& old = part.packed;
  const bool same_head =
      old.disabled == packed.disabled && SameExpiries(old.expiries, packed.expiries);
  const bool same_numbers = old.numbers == packed.numbers;
  if (same_head && same_numbers && old.patches == packed.patches) return false;
  part.changed = now;
  if (!same_head) {
    old.disabled = packed.disabled;
    old.expiries = packed.expiries;
    part.headed = now;
  }
  if (!same_numbers) NoteSteps(packing, packed, now, part);
  part.changes.resize(old.numbers.size() + old.patches.size());
  for (std::size_t i = 0; i < old.numbers.size(); ++i) {
    if (std::exchange(old.numbers[i], packed.numbers[i]) != packed.numbers[i])
      part.changes[i] = now;
  }
  for (std::size_t i = 0; i < old.patches.size(); ++i) {
    if (old.patches[i] == packed.patches[i]) continue;
    old.patches[i] = packed.patches[i];
    part.changes[old.numbers.size() + i] = now;
  }
  return true;
}

void StateWriter::NoteSteps(const Packing& packing, const Packed& packed, Serial now, Part& part) {
  const std::size_t row = 1 + packed.count * packing.Groups().size();
  if (row > 1 + kMostSteppedGroups) {
    part.forgotten = now;
    return;
  }
  if (part.steps.size() == (kRememberedSteps + 8) * row) {
    const std::size_t dropped = part.steps.size() - kRememberedSteps * row;
    part.forgotten = part.steps[dropped - row];
    part.steps.erase(part.steps.begin(), part.steps.begin() + static_cast<std::ptrdiff_t>(dropped));
  }
  part.steps.push_back(now);
  for (std::size_t base = 0; base < packed.numbers.size(); base += packing.NumberCount()) {
    for (const Packing::Group& group : packing.Groups()) {
      std::uint64_t& longest = part.steps.emplace_back();
      for (std::size_t i = base + group.first; i < base + group.first + group.count; ++i) {
        longest = std::max(longest, Apart(part.packed.numbers[i], packed.numbers[i]));
      }
    }
  }
}

std::size_t StateWriter::WidthOf(const Part& part, std::size_t group, std::size_t groups,
                                 Serial known) {
  if (known < part.forgotten || known < part.born) return kWidths.size();
  std::uint64_t travelled = 0;
  for (std::size_t end = part.steps.size(); end != 0 && part.steps[end - 1 - groups] > known;
       end -= 1 + groups) {
    travelled += part.steps[end - groups + group];
  }
  const auto needed = static_cast<unsigned>(std::bit_width(travelled)) + 1;
  return static_cast<std::size_t>(std::ranges::lower_bound(kWidths, needed) - kWidths.begin());
}

void StateWriter::Write(Serial known, bool owned, BitWriter& out) const {
  if (out.PutFlag(known == 0 || known < listed_)) {
    out.PutFlag(owned);
    out.PutNumber(parts_.size());
    for (const Part& part : parts_) out.PutNumber(part.packed.type);
  }
  for (const Part& part : parts_) {
    if (part.changed <= known) continue;
    out.PutFlag(true);
    WritePart(*part.packing, part, known, out);
  }
  out.PutFlag(false);
}

void StateWriter::WritePart(const Packing& packing, const Part& part, Serial known,
                            BitWriter& out) {
  const Packed& packed = part.packed;
  const bool whole = known < part.born;
  out.PutNumber(packed.type);
  if (packing.Type().multi) out.PutNumber(packed.count);
  if (out.PutFlag(known < part.headed)) WriteHead(packing, packed, whole, out);

  const std::vector<std::int64_t> defaults =
      whole ? packing.Defaults(packed.grain) : std::vector<std::int64_t>();
  const auto edited = [&](std::size_t i) {
    return !part.changes.empty() && part.changes[i] > known;
  };
  const std::span<const Packing::Group> groups = packing.Groups();
  for (std::size_t instance = 0; instance < packed.count; ++instance) {
    if (packing.Type().multi) out.PutFlag(true);
    const std::size_t base = instance * packing.NumberCount();
    const auto differs = [&](std::size_t n) {
      return whole ? packed.numbers[base + n] != defaults[n] : edited(base + n);
    };
    for (std::size_t g = 0; g < groups.size(); ++g) {
      const std::size_t end = groups[g].first + groups[g].count;
      bool any = false;
      for (std::size_t n = groups[g].first; n < end; ++n) any = any || differs(n);
      if (!out.PutFlag(any)) continue;
      const std::size_t width =
          WidthOf(part, instance * groups.size() + g, packed.count * groups.size(), known);
      out.Put(width, 4);
      for (std::size_t n = groups[g].first; n < end; ++n) {
        if (groups[g].count == 1 || out.PutFlag(differs(n))) {
          WriteNumber(packed.numbers[base + n], width, out);
        }
      }
    }
    for (std::size_t p = 0; p < packing.PatchCount(); ++p) {
      const std::size_t i = instance * packing.PatchCount() + p;
      const std::string& patch = packed.patches[i];
      if (!out.PutFlag(whole ? !patch.empty() : edited(packed.numbers.size() + i))) continue;
      out.PutNumber(patch.size());
      out.PutBytes(patch);
    }
  }
}

}  // namespace warren::net
