#include <charconv>

#include "warren/introspection.h"

namespace warren {

std::string SpellEntity(Entity entity) {
  if (!entity) return {};
  const auto [slot, generation] = SlotOf(entity);
  return generation == 1 ? std::to_string(slot)
                         : std::to_string(slot) + 'v' + std::to_string(generation);
}

std::optional<Entity> ParseEntity(std::string_view spelling) {
  const char* end = spelling.data() + spelling.size();
  std::uint32_t slot = 0;
  std::uint32_t generation = 1;
  std::from_chars_result read = std::from_chars(spelling.data(), end, slot);
  if (read.ec == std::errc() && read.ptr != end && *read.ptr == 'v')
    read = std::from_chars(read.ptr + 1, end, generation);
  if (read.ec != std::errc() || read.ptr != end) return {};
  return Entity::FromBits(std::uint64_t{generation} << 32U | slot);
}

}  // namespace warren
