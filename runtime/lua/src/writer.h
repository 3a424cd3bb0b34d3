#pragma once

#include <lauxlib.h>
#include <lua.h>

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
  void Overlay(View draft, const Place& place, int value);
  /// Stores `start`, overlaid by `value`, in the message that `make_room` gives.
  void WriteMessage(ConstView start, const Place& place, int value, FunctionRef<View()> make_room);
  void FillContainer(View draft, const Place& place, int value);
  /// Gives each entry of a map whose keys are in place its message from the table.
  void FillMessagesOfMap(View draft, const Place& place, int table);
  void Write(View owner, const FieldInfo& field, const Place& place, int value);
  void WriteScalar(View owner, std::string_view path, const FieldInfo& field, const Place& place,
                   int value);
  void WriteContainer(View owner, const Place& place, int value);
  void WriteListElement(View owner, const Place& place, int value);
  void WriteMapEntry(View owner, const Place& place, int key, int value);
  void CheckRoom(ConstView owner, const Place& place) const;
  /// Pushes the table at `value`, or a copy of the view there.
  int PushTable(const Place& place, int value);
  void Count(std::size_t bytes);

  lua_State* lua_;
  std::size_t bytes_ = 0;
  /// Whether what is being written is a draft that an error discards. Its parts are written in
  /// place, since a draft of each would copy a tree once for every level.
  bool drafting_ = false;
};

}  // namespace warren::lua
