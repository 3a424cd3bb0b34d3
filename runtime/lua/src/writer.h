#pragma once

#include <lua.hpp>

#include "places.h"

namespace warren::lua {

/// Stores Lua values in messages, with the checks of `SetField`. Each call changes nothing when it
/// raises. No code of the script runs meanwhile. Stack indices are absolute.
class Writer {
 public:
  explicit Writer(lua_State* lua) : lua_(lua) {}

  /// `start`, overlaid by the table or view at `value`.
  Value Build(ConstView start, const Place& place, int value);
  /// Replaces the field at `place`.
  void WriteField(View owner, const Place& place, int value);
  /// Sets, appends or, for nil, removes an element of the list or map at `place`.
  void WriteElement(View owner, const Place& place, int key, int value);

  /// How much has been stored on the heap.
  std::size_t Bytes() const { return bytes_; }

 private:
  void Write(View owner, const FieldInfo& field, const Place& place, int value);
  void WriteScalar(View owner, std::string_view path, const FieldInfo& field, const Place& place,
                   int value);
  void WriteContainer(View owner, const Place& place, int value);
  void WriteListElement(View owner, const Place& place, int value);
  void WriteMapEntry(View owner, const Place& place, int key, int value);
  /// Adds room for one more element, which the caller fills, and returns its address.
  void CheckRoom(ConstView owner, const Place& place) const;
  /// Pushes the table at `value`, or a copy of the view there.
  int PushTable(const Place& place, int value);
  void Count(std::size_t bytes);

  lua_State* lua_;
  std::size_t bytes_ = 0;
};

}  // namespace warren::lua
