#include "variables.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "warren/text.h"

namespace warren::lua {
namespace {

bool IsIndex(std::int64_t index, std::uint64_t size) {
  return static_cast<std::uint64_t>(index) < size;
}

bool IsSound(const Variables& variables, Atom atom) {
  if (atom.kind == kString) return IsIndex(atom.bits, variables.texts.size());
  if (atom.kind == kObject) return IsIndex(atom.bits, variables.objects.size());
  return atom.kind >= kNil && atom.kind <= kLost;
}

bool IsSound(const Variables& variables, const Object& object) {
  if (object.kind < kTable || object.kind > kEnum) return false;
  if (object.name >= variables.texts.size()) return false;
  return std::ranges::all_of(object.entries, [&](const Entry& entry) {
    const Atom key = entry.key;
    if (key.kind == kNil || (key.kind == kReal && std::isnan(std::bit_cast<double>(key.bits)))) {
      return false;
    }
    return IsSound(variables, key) && IsSound(variables, entry.value);
  });
}

bool IsSound(const Variables& variables) {
  return !variables.objects.empty() && variables.objects.front().kind == kLibrary &&
         std::ranges::all_of(variables.objects,
                             [&](const Object& object) { return IsSound(variables, object); });
}

/// The entry through which an object was first reached.
struct Holder {
  std::size_t object = 0;
  const Entry* entry = nullptr;
};

std::string SpellKey(const Variables& variables, Atom key) {
  constexpr std::size_t kLongestKey = 40;
  if (key.kind == kString) return '.' + variables.texts[key.bits].substr(0, kLongestKey);
  if (key.kind == kInteger) return Cat("[", key.bits, "]");
  return key.kind == kMetatable ? ".<metatable>" : "[...]";
}

std::string SpellPath(const Variables& variables, const std::vector<Holder>& holders, Holder at) {
  constexpr int kMostSteps = 8;
  std::string path;
  for (int step = 0; step < kMostSteps && at.entry != nullptr; ++step) {
    path.insert(0, SpellKey(variables, at.entry->key));
    const Object& object = variables.objects[at.object];
    if (IsScope(object.kind)) {
      const bool bare = (at.object == 0 || object.kind == kLocal) && path.front() == '.';
      return bare ? path.substr(1) : variables.texts[object.name] + path;
    }
    at = holders[at.object];
  }
  return ".." + path;
}

}  // namespace

bool AreSound(const Variables& variables, const History& history) {
  constexpr std::int64_t kMostTables = INT64_MAX / 4;
  if (!IsSound(variables) || !IsSound(history.top_level) ||
      history.traces.size() != variables.objects.size() ||
      !IsIndex(history.tables_made, kMostTables)) {
    return false;
  }
  const std::vector<Object>& origins = history.top_level.objects;
  for (std::size_t i = 0; i < variables.objects.size(); ++i) {
    const Object::Kind kind = variables.objects[i].kind;
    const History::Trace& trace = history.traces[i];
    if (trace.origin > origins.size()) return false;
    if (trace.origin != 0 && origins[trace.origin - 1].kind != kind) return false;
    if (kind == kEntity && !IsIndex(trace.serial, history.met.size())) return false;
    if (kind == kTable && !IsIndex(trace.serial, kMostTables)) return false;
  }
  return true;
}

std::string NameLosses(const Variables& variables, bool lost, const std::vector<bool>& gone) {
  constexpr std::size_t kMostNames = 5;
  std::vector<Holder> holders(variables.objects.size());
  std::string names;
  std::size_t count = 0;
  for (std::size_t i = 0; i < variables.objects.size(); ++i) {
    if (variables.objects[i].kind == kCode) continue;
    for (const Entry& entry : variables.objects[i].entries) {
      bool missing = lost && entry.value.kind == kLost;
      for (const Atom atom : {entry.key, entry.value}) {
        if (atom.kind != kObject) continue;
        if (holders[atom.bits].entry == nullptr) holders[atom.bits] = {i, &entry};
        missing = missing || (!gone.empty() && gone[atom.bits]);
      }
      if (!missing || ++count > kMostNames) continue;
      names += (count > 1 ? ", '" : "'") + SpellPath(variables, holders, {i, &entry}) + "'";
    }
  }
  return count > kMostNames ? Cat(names, " and ", count - kMostNames, " more") : names;
}

std::vector<bool> FindMovedOn(const Variables& variables) {
  std::vector<bool> moved;
  moved.reserve(variables.objects.size());
  for (const Object& object : variables.objects) {
    moved.push_back(object.kind == kCode && !object.entries.empty() &&
                    object.entries.back().key.kind == kLost);
  }
  return moved;
}

void ForgetStrangers(ScriptComponent& component, FunctionRef<bool(Entity)> wanted) {
  History& history = component.history;
  std::vector<std::int64_t*> places;
  std::vector<bool> held(history.met.size());
  for (std::size_t i = 0; i < history.traces.size(); ++i) {
    if (component.variables.objects[i].kind != kEntity) continue;
    held[static_cast<std::size_t>(*places.emplace_back(&history.traces[i].serial))] = true;
  }
  std::vector<std::int64_t> new_places;
  std::vector<Entity> kept;
  for (std::size_t i = 0; i < held.size(); ++i) {
    new_places.push_back(std::ssize(kept));
    if (held[i] || wanted(history.met[i])) kept.push_back(history.met[i]);
  }
  history.met = std::move(kept);
  for (std::int64_t* place : places) *place = new_places[static_cast<std::size_t>(*place)];
}

}  // namespace warren::lua
