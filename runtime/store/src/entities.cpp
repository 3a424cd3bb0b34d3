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
  for (std::size_t i = 0; i < reused; ++i) {
    Prefetch(&slots_.locations[IndexOf(handles[i])]);
    Prefetch(&slots_.links[IndexOf(handles[i])]);
    Prefetch(&slots_.origins[IndexOf(handles[i])]);
  }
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

void Entities::Reallocate(std::size_t capacity) {
  const auto resize = [&]<class T>(std::vector<T>& slots) {
    std::vector<T> moved;
    moved.reserve(capacity);
    moved.assign(slots.begin(), slots.end());
    slots.swap(moved);
  };
  resize(slots_.links);
  resize(slots_.origins);
  resize(slots_.serials);
  // Last, since its capacity stands for all of them.
  resize(slots_.locations);
  index_.locations = slots_.locations.data();
}

void Entities::Fit() {
  const std::size_t capacity = growth_.Settle(slots_.locations.capacity(), SlotCount());
  if (capacity != slots_.locations.capacity()) Reallocate(capacity);
}

Entity Entities::AddSlot() {
  const std::size_t index = SlotCount();
  if (index == slots_.locations.capacity()) Reallocate(growth_.Next(index, index + 1));
  slots_.links.emplace_back();
  slots_.origins.emplace_back();
  slots_.serials.emplace_back();
  slots_.locations.emplace_back(1, 0, 0);
  index_.location_count = index + 1;
  return Handle(index, 1);
}

void Entities::AddSlots(std::size_t count) {
  const std::size_t size = slots_.locations.size() + count;
  if (size > slots_.locations.capacity())
    Reallocate(growth_.Next(slots_.locations.capacity(), size));
  slots_.locations.resize(size, Location(1, 0, 0));
  slots_.links.resize(size);
  slots_.origins.resize(size);
  slots_.serials.resize(size);
  index_.locations = slots_.locations.data();
  index_.location_count = size;
}

bool Entities::IsStale(Entity entity) const {
  if (!entity || GenerationOf(entity) == 0) return true;
  return IndexOf(entity) < slots_.locations.size() &&
         slots_.locations[IndexOf(entity)].Generation() != GenerationOf(entity);
}

void Entities::Assign(const Slots& slots) {
  CancelReservations();
  slots_ = slots;
  AddSlots(0);
}

}  // namespace warren::detail
