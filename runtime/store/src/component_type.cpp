#include "store/component_type.h"

#include <algorithm>

#include "store/buffer.h"

namespace warren::detail {
namespace {

ComponentOps OpsOf(const TypeInfo& info) {
  if (info.layout.component != nullptr) return *info.layout.component;
  return {.stored_size = info.layout.empty ? 0 : info.layout.size,
          .stored_alignment = info.layout.alignment};
}

}  // namespace

std::byte* TagAddress() {
  // Nothing is ever stored here: a tag has no bytes.
  alignas(kCacheLine) static std::byte address;
  return &address;
}

ComponentType::ComponentType(const TypeInfo& info)
    : info_(info),
      ops_(OpsOf(info)),
      cell_size_(info.multi ? sizeof(MultiList) : ops_.stored_size),
      trivial_instance_(info.layout.lifetime == nullptr && ops_.move_runtime == nullptr),
      plain_(trivial_instance_ && !info.multi && !ops_.has_birth) {}

Birth ComponentType::BirthOf(const void* instance) const {
  Birth birth = 0;
  if (!ops_.has_birth) return birth;
  std::memcpy(&birth, static_cast<const std::byte*>(instance) + ops_.stored_size - sizeof birth,
              sizeof birth);
  return birth;
}

void ComponentType::SetBirth(void* instance, Birth birth) const {
  if (!ops_.has_birth) return;
  std::memcpy(static_cast<std::byte*>(instance) + ops_.stored_size - sizeof birth, &birth,
              sizeof birth);
}

void ComponentType::BeginInstance(void* instance) const {
  if (ops_.construct_runtime != nullptr) ops_.construct_runtime(instance);
  SetBirth(instance, ++last_birth_);
}

void ComponentType::CopyInstance(void* to, const void* value) const {
  if (info_.layout.lifetime != nullptr) {
    info_.layout.lifetime->copy_construct(info_, to, value);
  } else if (!info_.layout.empty) {
    CopyBytes(to, value, info_.layout.size);
  }
  BeginInstance(to);
}

void ComponentType::MoveComplexInstance(void* to, void* value) const {
  if (info_.layout.lifetime == nullptr) return CopyInstance(to, value);
  info_.layout.lifetime->move_construct(info_, to, value);
  BeginInstance(to);
}

void ComponentType::DestroyInstance(void* instance) const {
  if (ops_.destroy_runtime != nullptr) ops_.destroy_runtime(instance);
  if (info_.layout.lifetime != nullptr) info_.layout.lifetime->destroy(info_, instance);
}

void ComponentType::RelocateInstances(std::byte* to, std::byte* from, std::size_t count) const {
  if (trivial_instance_) return CopyBytes(to, from, count * ops_.stored_size);
  for (; count > 0; --count, to += ops_.stored_size, from += ops_.stored_size) {
    if (info_.layout.lifetime != nullptr) {
      info_.layout.lifetime->move_construct(info_, to, from);
    } else {
      CopyBytes(to, from, info_.layout.size);
    }
    if (ops_.move_runtime != nullptr) ops_.move_runtime(to, from);
    SetBirth(to, BirthOf(from));
    DestroyInstance(from);
  }
}

void ComponentType::DestroyCell(void* cell) const {
  for (std::size_t i = 0; i < InstanceCount(cell); ++i) DestroyInstance(Instance(cell, i));
  if (IsMulti()) FreeList(*static_cast<MultiList*>(cell));
}

MultiList ComponentType::AllocateList(std::uint32_t capacity) const {
  const std::size_t data_size =
      AlignUp(std::size_t{capacity} * ops_.stored_size, alignof(InstanceState));
  std::byte* memory =
      AllocateAligned(data_size + capacity * sizeof(InstanceState),
                      std::max<std::size_t>(ops_.stored_alignment, alignof(InstanceState)));
  return {.data = memory,
          .states = reinterpret_cast<InstanceState*>(memory + data_size),
          .capacity = capacity};
}

void ComponentType::FreeList(const MultiList& list) const {
  AlignedDelete{std::max<std::size_t>(ops_.stored_alignment, alignof(InstanceState))}(list.data);
}

void ComponentType::MoveBetween(MultiList& to, std::size_t to_index, MultiList& from,
                                std::size_t from_index) const {
  RelocateInstances(static_cast<std::byte*>(Instance(&to, to_index)),
                    static_cast<std::byte*>(Instance(&from, from_index)), 1);
  to.states[to_index] = from.states[from_index];
}

std::size_t ComponentType::InsertInstance(MultiList& list, double expiry) const {
  if (list.size == list.capacity) {
    MultiList grown = AllocateList(std::max(2U, list.capacity * 2));
    for (std::size_t i = 0; i < list.size; ++i) MoveBetween(grown, i, list, i);
    grown.size = list.size;
    grown.visible = list.visible;
    FreeList(list);
    list = grown;
  }
  for (std::size_t i = list.size; i > list.visible; --i) MoveBetween(list, i, list, i - 1);
  list.states[list.visible] = {.expiry = expiry, .ignored = false};
  ++list.size;
  return list.visible++;
}

void ComponentType::EraseInstances(MultiList& list, std::span<const std::size_t> indices) const {
  std::uint32_t kept = 0;
  list.visible = 0;
  for (std::size_t i = 0; i < list.size; ++i) {
    if (!indices.empty() && indices.front() == i) {
      indices = indices.subspan(1);
      DestroyInstance(Instance(&list, i));
      continue;
    }
    if (!list.states[i].ignored) ++list.visible;
    if (kept != i) MoveBetween(list, kept, list, i);
    ++kept;
  }
  list.size = kept;
}

void ComponentType::Rearrange(MultiList& list, std::span<const std::size_t> destinations) const {
  MultiList moved = AllocateList(list.capacity);
  for (std::size_t i = 0; i < list.size; ++i) MoveBetween(moved, destinations[i], list, i);
  moved.size = list.size;
  moved.visible = list.visible;
  FreeList(list);
  list = moved;
}

void ComponentType::HideIgnored(MultiList& list) const {
  MultiList sorted = AllocateList(list.capacity);
  for (const bool ignored : {false, true}) {
    sorted.visible = sorted.size;
    for (std::size_t i = 0; i < list.size; ++i) {
      if (list.states[i].ignored == ignored) MoveBetween(sorted, sorted.size++, list, i);
    }
  }
  FreeList(list);
  list = sorted;
}

}  // namespace warren::detail
