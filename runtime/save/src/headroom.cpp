#include "headroom.h"

#include <algorithm>
#include <new>

#include "imaging.h"
#include "world/world_state.h"

namespace warren::detail {
namespace {

constexpr std::size_t kBytesPerKeptValue = 512;
/// For a hook that is due, an alarm, or an instance's place in a list.
constexpr std::size_t kBytesPerNote = 96;

std::size_t BytesOfCell(const ComponentStore& store) {
  const bool noted =
      store.IsFlagged() || store.IsFollowed() || store.sparse || store.type.IsMulti();
  const std::size_t outside_table = store.sparse || store.type.IsMulti()
                                        ? store.type.CellSize() + store.type.Ops().stored_size
                                        : 0;
  return (noted ? kBytesPerNote : 0) + 3 * outside_table;
}

}  // namespace

bool FitsInMemory(FunctionRef<void()> step) {
#if defined(__cpp_exceptions)
  try {
    step();
  } catch (const std::bad_alloc&) {
    return false;
  }
#else
  step();
#endif
  return true;
}

Diagnostic OutOfMemory() {
  return Error("W0510", "there is too little memory for the save beside what the world holds");
}

bool HasHeadroom(std::size_t bytes) {
  void* memory = ::operator new(bytes, std::nothrow);
  ::operator delete(memory);
  return memory != nullptr;
}

std::size_t BytesToRestore(WorldState& world, const WorldImage& image) {
  const std::size_t slots = world.storage.GetEntities().SlotCount() + image.Count();
  // A small subtree in a large world may make the slots' arrays grow.
  std::size_t bytes = image.Count() * kBytesPerEntity + slots * kBytesPerEntity / 3;
  bytes += (image.tables.size() + image.columns.size() + 1) * kBytesPerTable;
  std::size_t rows = 0;
  std::size_t needed_cells = 0;
  for (const ImageColumn& column : image.columns) {
    const ComponentStore& store = *world.storage.Find(column.type->id);
    rows += column.cells.size() * store.type.CellSize();
    bytes += column.cells.size() * BytesOfCell(store) +
             (store.sparse ? 3 * sizeof(EntityIndex) * slots : 0);
    for (const ImageCell& cell : column.cells)
      bytes += cell.expiry != kNever ? 2 * kBytesPerNote : 0;
    for (const TypeInfo* type : world.schema.NeedsOf(*column.type)) {
      const ComponentStore* needed = world.storage.Find(type->id);
      if (needed == nullptr || std::count(column.needs.begin(), column.needs.end(), type) != 0)
        continue;
      needed_cells += column.cells.size() * (needed->type.CellSize() + BytesOfCell(*needed));
    }
  }
  // An entity that gains what it needs moves to a table that grows as they arrive.
  if (needed_cells != 0) bytes += 3 * (needed_cells + rows);
  std::size_t kept =
      image.opaque.size() + image.remainders.size() + image.removals.size() + image.buried.size();
  for (const ImageSource& source : image.templates)
    kept += source.opaque.size() + source.remainders.size();
  for (const ImageEvent& event : image.events) {
    bytes += 3 * (event.value ? event.value->Type().layout.size : 0) + event.opaque.patch.size() +
             event.entities.size() * kBytesPerNote;
  }
  return bytes + (kept + image.events.size()) * kBytesPerKeptValue;
}

}  // namespace warren::detail
