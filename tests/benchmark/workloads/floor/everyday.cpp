// Packed arrays, and a table from handles to rows. Handles have no versions.

#include "scenario/everyday.h"

#include "floor/columns.h"

namespace bench {
namespace {

class FloorStore {
 public:
  using Handle = std::uint32_t;

  explicit FloorStore(const Setup& /*setup*/) {}

  void Create(std::span<Handle> handles) {
    rows_.clear();
    for (Handle handle = 0; handle < handles.size(); ++handle) {
      handles[handle] = handle;
      rows_.push_back(handle);
      columns_.Push(handle);
      FurnishNewcomer(handle, [&](const auto& component) { columns_.Push(component); });
    }
  }

  void Destroy(std::span<const Handle> handles) {
    for (const Handle handle : handles) {
      const std::uint32_t row = rows_[handle];
      rows_[columns_.Of<Handle>().back()] = row;
      rows_[handle] = kNoRow;
      FillFromBack<Handle, Position, Velocity, Health>(row);
    }
  }

  void Mark(std::span<const Handle> handles) {
    highlights_.resize(rows_.size());
    std::uint32_t place = 0;
    for (const Handle handle : handles) highlights_[handle] = Highlight{place++};
  }

  void Unmark(std::span<const Handle> handles) {
    for (const Handle handle : handles) highlights_[handle].reset();
  }

  bool Exists(Handle handle) const { return rows_[handle] != kNoRow; }

  template <class T>
  const T* Find(Handle handle) {
    if constexpr (std::is_same_v<T, Highlight>) {
      return !highlights_.empty() && highlights_[handle] ? &*highlights_[handle] : nullptr;
    } else {
      return &columns_.Of<T>()[rows_[handle]];
    }
  }

 private:
  static constexpr std::uint32_t kNoRow = ~0U;

  template <class... T>
  void FillFromBack(std::uint32_t row) {
    ((columns_.Of<T>()[row] = columns_.Of<T>().back(), columns_.Of<T>().pop_back()), ...);
  }

  Columns<Handle, Position, Velocity, Health> columns_;
  /// These two are by handle.
  std::vector<std::uint32_t> rows_;
  std::vector<std::optional<Highlight>> highlights_;
};

const Enrolment kFloorEveryday(EverydayEntries<FloorStore>("floor"));

}  // namespace
}  // namespace bench
