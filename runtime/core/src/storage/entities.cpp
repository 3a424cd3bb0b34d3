#include "storage/entities.h"

#include <algorithm>

#include "storage/buffer.h"
#include "warren/children.h"
#include "warren/detail/change_log.h"

namespace warren::detail {

Entities::Entities(WorldIndex& index) : index_(index) {
  AddSlots(1);
  locations_[0] = Location(0, 0, 0);
}

Entity Entities::Reserve() {
  const std::size_t nth = reserved_.fetch_add(1, std::memory_order_relaxed);
  if (nth < free_.size()) return free_[free_.size() - 1 - nth];
  return Handle(locations_.size() + nth - free_.size(), 1);
}

void Entities::Allocate(Entity* handles, std::size_t count) {
  Settle();
  const std::size_t reused = std::min(count, free_.size());
  const std::size_t kept = free_.size() - reused;
  std::copy_n(free_.data() + kept, reused, handles);
  free_.resize(kept);
  if (reused == count) return;
  for (std::size_t i = reused; i < count; ++i) {
    handles[i] = Handle(locations_.size() + i - reused, 1);
  }
  AddSlots(count - reused);
}

void Entities::SettleReserved() {
  const std::size_t count = reserved_.exchange(0, std::memory_order_relaxed);
  const std::size_t reused = std::min(count, free_.size());
  free_.resize(free_.size() - reused);
  AddSlots(count - reused);
}

void Entities::AddSlots(std::size_t count) {
  const std::size_t size = locations_.size() + count;
  if (size > locations_.capacity()) {
    const std::size_t capacity = GrownCapacity(locations_.capacity(), size);
    locations_.reserve(capacity);
    links_.reserve(capacity);
    origins_.reserve(capacity);
  }
  locations_.resize(size, Location(1, 0, 0));
  links_.resize(size);
  origins_.resize(size);
  index_.locations = locations_.data();
  index_.location_count = size;
}

bool Entities::IsStale(Entity entity) const {
  if (GenerationOf(entity) == 0) return true;
  return IndexOf(entity) < locations_.size() &&
         locations_[IndexOf(entity)].Generation() != GenerationOf(entity);
}

void Entities::Link(EntityIndex child, EntityIndex parent, EntityIndex before) {
  Links& links = links_[child];
  const EntityIndex first = links_[parent].first_child;
  links.parent = parent;
  links.next = before;
  if (first == 0) {
    links.previous = child;
  } else {
    EntityIndex& previous = links_[before != 0 ? before : first].previous;
    links.previous = previous;
    if (before != first) links_[previous].next = child;
    previous = child;
  }
  if (first == before) links_[parent].first_child = child;
  for (Changes* log : logs) log->placed.push_back(HandleOf(child));
}

void Entities::Unlink(EntityIndex child) {
  Links& links = links_[child];
  EntityIndex& first = links_[links.parent].first_child;
  links_[links.next != 0 ? links.next : first].previous = links.previous;
  (first == child ? first : links_[links.previous].next) = links.next;
  links = {.first_child = links.first_child};
}

Entity NextSibling(const Entities& entities, Entity child) {
  if (!entities.Exists(child)) return {};
  return entities.HandleOf(entities.LinksOf(IndexOf(child)).next);
}

}  // namespace warren::detail
