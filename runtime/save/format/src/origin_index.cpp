#include "origin_index.h"

namespace warren::detail::save {

OriginIndex::OriginIndex(const WorldImage& image) : image_(image) {
  for (const ImageSource& source : image.templates) {
    firsts_.push_back(firsts_.back() + static_cast<std::uint32_t>(source.Count()));
  }
}

std::span<const std::uint32_t> OriginIndex::EntitiesOf(std::uint32_t id) {
  if (entities_.empty()) {
    entities_.resize(IdCount());
    for (std::uint32_t entity = 1; entity <= image_.Count(); ++entity) {
      entities_[IdOf(entity)].push_back(entity);
    }
  }
  return entities_[id];
}

std::uint32_t OriginIndex::SpawnedWith(std::uint32_t entity, std::uint64_t node) {
  const auto key = [&](std::uint32_t member, std::uint32_t id) {
    return std::uint64_t{image_.origins[member].spawn} << 32U | id;
  };
  if (by_spawn_and_id_.empty()) {
    for (std::uint32_t member = 1; member <= image_.Count(); ++member) {
      if (IdOf(member) != 0) by_spawn_and_id_.emplace(key(member, IdOf(member)), member);
    }
  }
  const std::size_t source = image_.origins[entity].source - 1;
  if (node == 0 || node > image_.templates[source].Count()) return 0;
  const auto found =
      by_spawn_and_id_.find(key(entity, IdOf(source, static_cast<std::uint32_t>(node))));
  return found != by_spawn_and_id_.end() ? found->second : 0;
}

}  // namespace warren::detail::save
