#pragma once

#include <memory>
#include <vector>

#include "warren/world.h"

namespace warren {

namespace detail {
struct FollowerState;
struct NewcomersState;
}  // namespace detail

/// The net change to a world between two times. What came and went again is left out.
struct Changes {
  struct Component {
    Entity entity = {};
    const TypeInfo* type = nullptr;
    /// With its entity, or by itself. Both are set when one has replaced another.
    bool added = false;
    bool removed = false;
    /// It was enabled, disabled or ignored.
    bool toggled = false;
    /// It was modified, or it is `multi` and an instance came or went.
    bool written = false;
  };

  /// Read this first: after a restore, a handle may be both here and in `created`.
  std::vector<Entity> destroyed = {};
  std::vector<Entity> created = {};
  /// Those that were there before, and were given a parent or a place among their siblings.
  std::vector<Entity> moved = {};
  /// By type, in the order of `FollowOptions::components`.
  std::vector<Component> components = {};
};

struct FollowOptions {
  /// Whether to list the entities that are created, destroyed and moved.
  bool tree = true;
  std::vector<const TypeInfo*> components = {};
  /// Without this, the components' writers pay nothing.
  bool writes = true;
};

/// Reads a world's journal from now on, for a module that keeps an index or a copy. Use it and
/// destroy it outside systems, apart from exclusive ones. It may outlive its world.
class Follower {
 public:
  static Result<Follower> Create(World& world, const FollowOptions& options);

  Follower(Follower&& other) noexcept;
  Follower& operator=(Follower&& other) noexcept;
  ~Follower();

  /// What has changed since the last call. It lasts until the next.
  const Changes& Take();

 private:
  explicit Follower(std::unique_ptr<detail::FollowerState> state);

  std::unique_ptr<detail::FollowerState> state_;
};

/// Lists the entities that come to have all of some components, enabled. It costs a spawn far less
/// than a `Follower` does, and a destroy nothing. It is used where a `Follower` is.
class Newcomers {
 public:
  static Result<Newcomers> Create(World& world, const std::vector<const TypeInfo*>& components);

  Newcomers(Newcomers&& other) noexcept;
  Newcomers& operator=(Newcomers&& other) noexcept;
  ~Newcomers();

  /// Appends those since the last call that still have them, in the order in which systems visit
  /// them. After a restore, that is every entity that has them.
  void Take(std::vector<Entity>& entities);
  /// Forgets them instead.
  void Skip();

 private:
  explicit Newcomers(std::unique_ptr<detail::NewcomersState> state);

  std::unique_ptr<detail::NewcomersState> state_;
};

}  // namespace warren
