#include "format.h"

#include <limits>

namespace warren::detail::save {
namespace {

template <class Number>
void WriteNumbers(WireWriter& out, std::uint32_t number, std::span<const Number> list,
                  Listing listing) {
  if (list.empty()) return;
  const std::size_t start = out.Begin(number);
  char* const first = out.Room(list.size() * kLongestVarint);
  char* end = first;
  std::uint64_t last = 0;
  for (const std::uint64_t item : list) {
    end = PutVarint(
        end, listing == Listing::kSteps ? ZigZag(static_cast<std::int64_t>(item - last)) : item);
    last = item;
  }
  out.Truncate(start + static_cast<std::size_t>(end - first));
  out.End(start);
}

template <class Number>
bool TakeNumbers(const Record& record, std::vector<Number>& list, Listing listing) {
  if (record.type != PB_WT_STRING) return false;
  if (list.size() <= 1) list.reserve(list.size() + record.value.text.size());
  std::uint64_t last = list.empty() ? 0 : list.back();
  for (std::string_view rest = record.value.text; !rest.empty();) {
    std::uint64_t item = 0;
    if (!TakeVarint(rest, item)) return false;
    last = listing == Listing::kSteps ? last + UnZigZag(item) : item;
    if (last > std::numeric_limits<Number>::max()) return false;
    list.push_back(static_cast<Number>(last));
  }
  return true;
}

}  // namespace

void WriteList(WireWriter& out, std::uint32_t number, std::span<const std::uint32_t> list,
               Listing listing) {
  WriteNumbers(out, number, list, listing);
}

void WriteList(WireWriter& out, std::uint32_t number, std::span<const std::uint64_t> list,
               Listing listing) {
  WriteNumbers(out, number, list, listing);
}

bool TakeList(const Record& record, std::vector<std::uint32_t>& list, Listing listing) {
  return TakeNumbers(record, list, listing);
}

bool TakeList(const Record& record, std::vector<std::uint64_t>& list, Listing listing) {
  return TakeNumbers(record, list, listing);
}

}  // namespace warren::detail::save
