#include "format.h"

namespace warren::detail::save {

void WriteList(WireWriter& out, std::uint32_t number, std::span<const std::uint32_t> list,
               Listing listing) {
  if (list.empty()) return;
  const std::size_t start = out.Begin(number);
  char* const first = out.Room(list.size() * kLongestVarint);
  char* end = first;
  std::int64_t last = 0;
  for (const std::uint32_t item : list) {
    end = PutVarint(end, listing == Listing::kSteps ? ZigZag(item - last) : item);
    last = item;
  }
  out.Truncate(start + static_cast<std::size_t>(end - first));
  out.End(start);
}

bool TakeList(const Record& record, std::vector<std::uint32_t>& list, Listing listing) {
  if (record.type != PB_WT_STRING) return false;
  if (list.size() <= 1) list.reserve(list.size() + record.value.text.size());
  std::uint64_t last = list.empty() ? 0 : list.back();
  for (std::string_view rest = record.value.text; !rest.empty();) {
    std::uint64_t item = 0;
    if (!TakeVarint(rest, item)) return false;
    last = listing == Listing::kSteps ? last + UnZigZag(item) : item;
    if (last > UINT32_MAX) return false;
    list.push_back(static_cast<std::uint32_t>(last));
  }
  return true;
}

}  // namespace warren::detail::save
