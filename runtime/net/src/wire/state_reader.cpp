#include "wire/state_reader.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "wire/state_writer.h"

namespace warren::net {
namespace {

Departure NoSuchPart() {
  return Malformed("a state names no replicated component, or names them out of order");
}

Fault ReadHead(BitReader& in, const Packing& packing, PartUpdate& part) {
  Packed& head = part.head;
  part.whole = in.GetFlag();
  head.grain.exact = !part.whole || in.GetFlag();
  if (!head.grain.exact && packing.IsTransform()) {
    for (float* step : {&head.grain.position, &head.grain.rotation}) {
      *step = std::bit_cast<float>(static_cast<std::uint32_t>(in.Get(32)));
      if (!std::isfinite(*step) || *step < 0) return Malformed("a precision is out of range");
    }
  }
  head.disabled = in.GetFlag();
  const bool timed = in.GetFlag();
  for (std::size_t i = 0; timed && i < head.count && !in.Failed(); ++i) {
    head.expiries.push_back(std::bit_cast<double>(in.Get(64)));
    if (std::isnan(head.expiries.back())) return Malformed("a lifetime is not a number");
  }
  return {};
}

PartUpdate::Number ReadNumber(BitReader& in, std::size_t place, std::size_t width) {
  if (width < kWidths.size()) return {place, kWidths[width], in.Get(kWidths[width])};
  const auto length = static_cast<unsigned>(in.Get(6));
  const std::uint64_t zigzag = in.Get(length == 63 ? 64 : length);
  return {place, 0, (zigzag & 1U) != 0 ? ~(zigzag >> 1U) : zigzag >> 1U};
}

void ReadInstance(BitReader& in, const Packing& packing, std::size_t instance, PartUpdate& part) {
  if (packing.Type().multi) in.GetFlag();
  for (const Packing::Group& group : packing.Groups()) {
    if (!in.GetFlag()) continue;
    const auto width = static_cast<std::size_t>(in.Get(4));
    for (std::size_t n = group.first; n < group.first + group.count; ++n) {
      if (group.count > 1 && !in.GetFlag()) continue;
      part.numbers.push_back(ReadNumber(in, instance * packing.NumberCount() + n, width));
    }
  }
  for (std::size_t p = 0; p < packing.PatchCount(); ++p) {
    if (in.GetFlag()) part.patches.emplace_back(instance * packing.PatchCount() + p, in.GetBytes());
  }
}

Fault ReadPart(BitReader& in, const TypeTable& types, StateUpdate& state) {
  const std::uint64_t type = in.GetNumber();
  const Packing* packing = types.PackingOf(type);
  if (packing == nullptr || (!state.parts.empty() && state.parts.back().head.type >= type) ||
      (state.listed && !std::ranges::binary_search(*state.listed, type))) {
    return NoSuchPart();
  }
  PartUpdate& part = state.parts.emplace_back();
  part.head.type = static_cast<TypeIndex>(type);
  part.head.count = packing->Type().multi ? in.GetCount(1) : 1;
  if (part.head.count == 0) return Malformed("a component has no instances");
  part.headed = in.GetFlag();
  if (Fault fault = part.headed ? ReadHead(in, *packing, part) : Fault()) return fault;
  part.numbers.reserve(packing->NumberCount());
  for (std::size_t i = 0; i < part.head.count && !in.Failed(); ++i) {
    ReadInstance(in, *packing, i, part);
  }
  return {};
}

}  // namespace

Fault ReadState(BitReader& in, const TypeTable& types, StateUpdate& state) {
  if (in.GetFlag()) {
    state.owned = in.GetFlag();
    std::vector<TypeIndex>& listed = state.listed.emplace();
    for (std::size_t left = in.GetCount(1); left != 0; --left) {
      const std::uint64_t type = in.GetNumber();
      if (types.PackingOf(type) == nullptr || (!listed.empty() && listed.back() >= type)) {
        return NoSuchPart();
      }
      listed.push_back(static_cast<TypeIndex>(type));
    }
  }
  while (in.GetFlag()) {
    if (Fault fault = ReadPart(in, types, state)) return fault;
  }
  return in.Failed() ? Malformed("a state is cut short") : Fault();
}

Fault Resolve(const Packing& packing, const PartUpdate& update, const Packed* old, Packed& result) {
  if (update.whole) {
    result = update.head;
    const std::vector<std::int64_t> defaults = packing.Defaults(result.grain);
    for (std::size_t i = 0; i < result.count; ++i) {
      result.numbers.insert(result.numbers.end(), defaults.begin(), defaults.end());
    }
    result.patches.resize(result.count * packing.PatchCount());
  } else if (old == nullptr || old->count != update.head.count) {
    return Malformed("a state edits a component that is not there");
  } else {
    result = *old;
  }
  if (update.headed) {
    result.disabled = update.head.disabled;
    result.expiries = update.head.expiries;
  }
  for (const PartUpdate::Number& number : update.numbers) {
    std::uint64_t value = number.bits;
    if (number.width != 0) {
      const std::uint64_t half = std::uint64_t{1} << (number.width - 1);
      const std::uint64_t lowest = static_cast<std::uint64_t>(result.numbers[number.place]) - half;
      value = lowest + ((number.bits - lowest) & (2 * half - 1));
    }
    result.numbers[number.place] = static_cast<std::int64_t>(value);
  }
  for (const auto& [place, patch] : update.patches) result.patches[place] = patch;
  return {};
}

}  // namespace warren::net
