#include "store/entities.h"

#include <algorithm>

#include "store/buffer.h"

namespace warren::detail {

Entities::Entities(WorldIndex& index) : index_(index) {
  AddSlots(1);
  slots_.locations[0] = Location(0, 0, 0);
}

Entity Entities::Reserve() {
  const std::size_t nth = reserved_.fetch_add(1, std::memory_order_relaxed);
  if (nth < slots_.free.size()) return slots_.free[slots_.free.size() - 1 - nth];
  return Handle(slots_.locations.size() + nth - slots_.free.size(), 1);
}

void Entities::Allocate(Entity* handles, std::size_t count) {
  Settle();
  const std::size_t reused = std::min(count, slots_.free.size());
  const std::size_t kept = slots_.free.size() - reused;
  std::copy_n(slots_.free.data() + kept, reused, handles);
  slots_.free.resize(kept);
  if (reused == count) return;
  for (std::size_t i = reused; i < count; ++i) {
    handles[i] = Handle(slots_.locations.size() + i - reused, 1);
  }
  AddSlots(count - reused);
}

void Entities::SettleReserved() {
  const std::size_t count = reserved_.exchange(0, std::memory_order_relaxed);
  const std::size_t reused = std::min(count, slots_.free.size());
  slots_.free.resize(slots_.free.size() - reused);
  AddSlots(count - reused);
}

void Entities::AddSlots(std::size_t count) {
  const std::size_t size = slots_.locations.size() + count;
  if (size > slots_.locations.capacity()) {
    const std::size_t capacity = GrownCapacity(slots_.locations.capacity(), size);
    slots_.locations.reserve(capacity);
    slots_.links.reserve(capacity);
    slots_.origins.reserve(capacity);
  }
  slots_.locations.resize(size, Location(1, 0, 0));
  slots_.links.resize(size);
  slots_.origins.resize(size);
  index_.locations = slots_.locations.data();
  index_.location_count = size;
}

bool Entities::IsStale(Entity entity) const {
  if (GenerationOf(entity) == 0) return true;
  return IndexOf(entity) < slots_.locations.size() &&
         slots_.locations[IndexOf(entity)].Generation() != GenerationOf(entity);
}

void Entities::Link(EntityIndex child, EntityIndex parent, EntityIndex before) {
  Links& links = slots_.links[child];
  const EntityIndex first = slots_.links[parent].first_child;
  links.parent = parent;
  links.next = before;
  if (first == 0) {
    links.previous = child;
  } else {
    EntityIndex& previous = slots_.links[before != 0 ? before : first].previous;
    links.previous = previous;
    if (before != first) slots_.links[previous].next = child;
    previous = child;
  }
  if (first == before) slots_.links[parent].first_child = child;
}

void Entities::Unlink(EntityIndex child) {
  Links& links = slots_.links[child];
  EntityIndex& first = slots_.links[links.parent].first_child;
  slots_.links[links.next != 0 ? links.next : first].previous = links.previous;
  (first == child ? first : slots_.links[links.previous].next) = links.next;
  links = {.first_child = links.first_child};
}

void Entities::Assign(const Slots& slots) {
  CancelReservations();
  slots_ = slots;
  AddSlots(0);
}

}  // namespace warren::detail
