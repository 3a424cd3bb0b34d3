#pragma once

#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "bullet/patch.h"
#include "bullet/space.h"

namespace warren::physics {

struct ContactPoint {
  /// Of the first body, and of the second.
  std::pair<std::uint32_t, std::uint32_t> solids;
  /// From the second body towards the first.
  btVector3 normal;
  /// On the second.
  btVector3 point;
  /// From the centre of the smaller body, by which the next step knows it again.
  btVector3 offset;
  double distance = 0;
  /// What the last step gave the first body along the normal, and what recent ones gave across it.
  double impulse = 0;
  btVector3 friction = Zero();
};

/// Two bodies that touch, or nearly do.
struct Pair {
  Body& Other(const Body& body) const { return &body == first ? *second : *first; }
  /// The overlap that is left alone.
  double Slop() const { return btMin(0.002, btMin(first->core, second->core) / 10); }
  /// Nothing unless they touch.
  std::optional<Contact> Summary() const;

  /// The older.
  Body* first = nullptr;
  Body* second = nullptr;
  /// In order of solids.
  std::vector<ContactPoint> points = {};
  /// The lesser of the masses that the impulses were found for.
  double mass = 0;
  /// The update in which they began to touch, or 0.
  std::uint64_t touching_since = 0;
  std::uint64_t found_in = 0;
  /// Its places in the two bodies' lists.
  std::size_t in_first = 0;
  std::size_t in_second = 0;
};

/// Every pair. One that sleeps is kept as it was, and costs nothing.
class Contacts {
 public:
  /// Finds afresh the pairs of a body, apart from those that this step has found from the other
  /// side, and appends them. Call it for dynamic bodies last.
  void Find(const Space& space, Body& body, std::uint64_t step, double seconds,
            FunctionRef<bool(const Body&)> is_exempt, std::vector<Pair*>& found);
  Pair& FindOrAdd(Body& first, Body& second);
  void Remove(Pair& pair);
  /// The bodies' lists are the caller's to clear.
  void Clear() { pairs_.clear(); }

 private:
  using Key = std::pair<const Body*, const Body*>;
  struct Hash {
    std::size_t operator()(const Key& key) const noexcept {
      return std::hash<const Body*>()(key.first) * 1'000'003 + std::hash<const Body*>()(key.second);
    }
  };
  /// The older body's first.
  using Candidate = std::pair<const Collider*, const Collider*>;

  void Collide(const Candidate& solids, double margin, std::span<const ContactPoint> old);

  std::unordered_map<Key, Pair, Hash> pairs_;

  // These last for one call.
  std::vector<Candidate> candidates_;
  std::vector<Patch> patches_;
  std::vector<ContactPoint> points_;
};

/// By the ages of the bodies.
inline bool ComesBefore(const Pair* a, const Pair* b) {
  return std::pair(a->first->memory.serial, a->second->memory.serial) <
         std::pair(b->first->memory.serial, b->second->memory.serial);
}

}  // namespace warren::physics
