#pragma once

#include <map>
#include <vector>

#include "carry.h"

// Finds what a new top level has made in place of each table and function of the old one.
namespace warren::lua {

/// An `Atom` that can be compared.
using Term = std::pair<Atom::Kind, std::int64_t>;
using Terms = std::map<Term, Term>;

/// An object of the old script, whose counterpart is its `fresh`; or one of the new top level,
/// whose counterpart is its `saved`.
struct Node : Carry::Thing {
  /// From the top level; as play left them; from the new top level.
  Terms given = {};
  Terms played = {};
  Terms remade = {};
  /// Whether it stood for an entity that was left out of the save.
  bool severed = false;
  bool queued = false;
  /// Whether nothing but its place in a list, if even that, leads to a counterpart.
  bool guessed = false;
};

inline Term ValueUnder(const Terms& entries, Term key) {
  const auto found = entries.find(key);
  return found != entries.end() ? found->second : Term();
}

inline bool IsName(Term key) { return key.first == kString || key.first == kMetatable; }

/// A function's digest, or nil.
inline Term CodeOf(const Node& node) {
  return node.kind == kCode ? ValueUnder(node.given, {kInteger, kDigestKey}) : Term();
}

/// The others are made again from what was saved.
inline bool CanMatch(Object::Kind kind) {
  return IsScope(kind) || kind == kTable || kind == kCode || kind == kView;
}

inline bool MayMatch(const Node& old, const Node& fresh) {
  return CanMatch(old.kind) && old.kind == fresh.kind && old.name == fresh.name &&
         (old.kind != kView || old.played == fresh.given);
}

/// Starts from the scopes that are matched already, and matches what they lead to.
void MatchHeldObjects(std::vector<Node>& old, std::vector<Node>& fresh, bool edited);

}  // namespace warren::lua
