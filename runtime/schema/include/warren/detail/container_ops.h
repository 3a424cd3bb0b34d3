#pragma once

#include <cstddef>
#include <utility>

#include "warren/detail/layout.h"

namespace warren::detail {

/// For a `std::vector` of addressable elements, so not `std::vector<bool>`.
template <class Vector>
inline constexpr ContainerOps kVectorOps = {
    [](const void* list) { return static_cast<const Vector*>(list)->size(); },
    [](const FieldInfo&, void* list, std::size_t size) {
      static_cast<Vector*>(list)->resize(size);
    },
    [](void* list, std::size_t i) -> void* { return &(*static_cast<Vector*>(list))[i]; },
    nullptr,
    nullptr,
};

template <class Box>
inline constexpr ContainerOps kBoxOps = {
    [](const void* box) -> std::size_t { return *static_cast<const Box*>(box) ? 1 : 0; },
    [](const FieldInfo&, void* box, std::size_t size) {
      if (size == 0) return static_cast<Box*>(box)->Reset();
      static_cast<Box*>(box)->Mutable();
    },
    [](void* box, std::size_t) -> void* { return &static_cast<Box*>(box)->Mutable(); },
    nullptr,
    nullptr,
};

/// The C++ type that the entry table of a `std::map` field describes.
template <class Map>
using MapEntry = std::pair<typename Map::key_type, typename Map::mapped_type>;

template <class Map>
inline constexpr ContainerOps kMapOps = {
    [](const void* map) { return static_cast<const Map*>(map)->size(); },
    [](const FieldInfo&, void* map, std::size_t) { static_cast<Map*>(map)->clear(); },
    nullptr,
    [](void* map, void* context, void (*visit)(void*, void*)) {
      for (auto& entry : *static_cast<Map*>(map)) visit(context, &entry);
    },
    [](void* map, const void* entry) {
      const auto& [key, value] = *static_cast<const MapEntry<Map>*>(entry);
      static_cast<Map*>(map)->insert_or_assign(key, value);
    },
};

}  // namespace warren::detail
