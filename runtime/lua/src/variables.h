#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "warren/function_ref.h"
#include "warren/script.warren.h"

// A script's variables outside Lua, as script.proto declares them.
namespace warren::lua {

using Variables = ScriptComponent::Variables;
using History = ScriptComponent::History;
using Object = ScriptComponent::Object;
using Entry = ScriptComponent::Entry;
using Atom = ScriptComponent::Value;

inline constexpr Atom::Kind kNil = ScriptComponent_Value_Kind_NIL;
inline constexpr Atom::Kind kBoolean = ScriptComponent_Value_Kind_BOOLEAN;
inline constexpr Atom::Kind kInteger = ScriptComponent_Value_Kind_INTEGER;
inline constexpr Atom::Kind kReal = ScriptComponent_Value_Kind_REAL;
inline constexpr Atom::Kind kString = ScriptComponent_Value_Kind_STRING;
inline constexpr Atom::Kind kObject = ScriptComponent_Value_Kind_OBJECT;
inline constexpr Atom::Kind kMetatable = ScriptComponent_Value_Kind_METATABLE;
inline constexpr Atom::Kind kLost = ScriptComponent_Value_Kind_LOST;

inline constexpr Object::Kind kTable = ScriptComponent_Object_Kind_TABLE;
inline constexpr Object::Kind kLibrary = ScriptComponent_Object_Kind_LIBRARY;
inline constexpr Object::Kind kLocal = ScriptComponent_Object_Kind_LOCAL;
inline constexpr Object::Kind kCode = ScriptComponent_Object_Kind_CODE;
inline constexpr Object::Kind kEntity = ScriptComponent_Object_Kind_ENTITY;
inline constexpr Object::Kind kView = ScriptComponent_Object_Kind_VIEW;
inline constexpr Object::Kind kEnum = ScriptComponent_Object_Kind_ENUM;

/// The library that has what each required file returned, by filename. No script can reach it.
inline constexpr std::string_view kRequired = "required";

/// The integer key under which a function of the top level has the digest of its code.
inline constexpr std::int64_t kDigestKey = -1;

/// Whether the object's entries are variables, which each count alone, unlike those of a table.
inline bool IsScope(Object::Kind kind) { return kind == kLibrary || kind == kLocal; }

/// Whether every index is in range and every key is one that Lua takes. The rest of the module
/// relies on that, and a save or a template can hold anything.
bool AreSound(const Variables& variables, const History& history);

/// Takes out of a running script's stored history the entities that it has met but does not hold,
/// unless they are `wanted`.
void ForgetStrangers(ScriptComponent& component, FunctionRef<bool(Entity)> wanted);

/// Names the first few entries that hold something lost, or one of the objects that `gone` marks,
/// as in `'on_hit', 'tasks[2]'`. It is empty when there are none.
std::string NameLosses(const Variables& variables, bool lost, const std::vector<bool>& gone = {});

/// Marks the top level's coroutines and iterators that are no longer where it left them.
std::vector<bool> FindMovedOn(const Variables& variables);

}  // namespace warren::lua
