#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "warren/detail/live_values.h"
#include "warren/detail/prefab.h"
#include "warren/entity.h"
#include "warren/value.h"

// A world or a subtree, laid out flat: what passes between a world and a save.
//
// Entities are numbered from 1 in depth-first order, and vectors that are indexed by them have an
// unused first element. An `Entity` is a live handle in an image that was taken from a world, and
// its bits are a number in one that was read from a save.
namespace warren::detail {

/// One instance of a component.
struct ImageCell {
  void* value;
  /// The world time at which it is removed.
  double expiry;
  std::uint32_t entity;
  bool disabled;
};

struct ImageColumn {
  const TypeInfo* type = nullptr;
  /// An entity's instances are next to each other.
  std::vector<ImageCell> cells = {};
  /// The components that the type needed when the image was taken, apart from `transient` ones.
  std::vector<const TypeInfo*> needs = {};
};

/// A message as a save held it, for a schema that lacks its type or some of its fields.
struct OpaqueValue {
  /// The type as the save described it. A field that it does not list is of unknown type.
  std::shared_ptr<const TypeInfo> type = {};
  /// Its references count, from 1, into `references`.
  std::string patch = {};
  std::vector<Entity> references = {};
};

/// An instance of a component that the schema lacks.
struct OpaqueComponent {
  Entity entity = {};
  OpaqueValue value = {};
  double expiry = kNever;
  bool disabled = false;
  bool multi = false;
  /// The names of what its type needed, shared with the others of its save. It may be null.
  std::shared_ptr<const std::vector<std::string>> needs = {};
};

/// An entity's instances of a component as they were saved, with fields that the schema lacks.
struct Remainder {
  Entity entity = {};
  const TypeInfo* type = nullptr;
  std::vector<OpaqueValue> instances = {};
  /// Whether they differed from the template's.
  bool played = false;
};

/// A component that play removed, and that another version of the entity's template may have.
struct Removal {
  Entity entity = {};
  std::string type = {};
};

/// What some entities, or the nodes of a template, have that the schema lacks.
struct UnknownData {
  std::vector<OpaqueComponent> opaque = {};
  std::vector<Remainder> remainders = {};
};

/// A template that entities came from. Here an `Entity` is always the number of one of its nodes.
struct ImageSource : UnknownData {
  std::size_t Count() const { return prefab->nodes.size(); }

  /// An image that was taken from a world may share it with that world. Its events and `transient`
  /// parts are not saved.
  std::shared_ptr<Prefab> prefab = {};
};

struct ImageOrigin {
  /// One more than an index into `templates`, or 0 when no template made the entity.
  std::uint32_t source = 0;
  std::uint32_t node = 0;
  /// Shared by the entities that were spawned together. It is less than the number of entities.
  std::uint32_t spawn = 0;
};

/// Entities that systems visit one after the other.
struct ImageTable {
  std::uint32_t depth = 0;
  std::vector<std::uint32_t> entities = {};
  /// The free rows among them, oldest first, which decide where later arrivals go.
  std::vector<std::uint32_t> holes = {};
};

/// The values are stored in saves.
enum class EventStage : std::uint8_t {
  kQueued = 0,
  kInitializer = 1,
  /// Sent with a delay, since the last sync point.
  kNewlyDelayed = 2,
  kDelayed = 3,
  kLingering = 4,
  /// Not an event, but a value that an extension has saved.
  kNote = 5,
};

struct ImageEvent {
  /// Empty when the schema lacks the type.
  std::optional<Value> value = {};
  /// Has a type when the schema lacks that, or some of its fields.
  OpaqueValue opaque = {};
  EventStage stage = EventStage::kQueued;
  /// `EventTarget` bits, or 0 for every entity.
  std::uint32_t targets = 0;
  /// Its target; or, when it lingers, all that it reached.
  std::vector<Entity> entities = {};
  /// When it is due; or, when it lingers, when it ends.
  double time = 0;
  float lifetime = 0;
};

struct WorldImage : UnknownData {
  std::size_t Count() const { return parents.size() - 1; }

  /// 0 for the entity at the top.
  std::vector<std::uint32_t> parents = {0};
  std::vector<ImageColumn> columns = {};
  /// Whether entity 1 is the root.
  bool whole = false;
  /// Whether it is stored as differences from its templates, whose later edits then show through.
  bool delta = false;
  double time = 0;
  std::uint32_t game_version = 0;
  std::vector<ImageSource> templates = {};
  std::vector<ImageOrigin> origins = {{}};
  /// From entity 1 on, numbers that give the order in which the entities were created, and the last
  /// that the world had given out. A subtree's count from 0.
  std::vector<std::uint64_t> serials = {};
  std::uint64_t last_serial = 0;
  /// The entities that have drawn random numbers, and the state of each one's stream.
  std::vector<std::uint32_t> stream_owners = {};
  std::vector<std::uint64_t> streams = {};
  std::uint64_t seed = 0;
  /// In a whole world, `LastingNames::fates`.
  std::map<std::uint64_t, double> fates = {};
  /// The bygone nodes whose entities play destroyed. A spawn that lacks any other never had it.
  std::vector<ImageOrigin> buried = {};
  /// Each entity is in exactly one.
  std::vector<ImageTable> tables = {};
  std::vector<ImageEvent> events = {};
  std::vector<Removal> removals = {};

  /// In an image taken from a world: 0 for an entity that is dead or outside the image.
  std::function<std::uint32_t(Entity)> number_of = {};
  /// What cells point into, unless that is the world.
  std::shared_ptr<void> memory = {};
  /// In an image read from a save: how much of `SaveDecoding::max_bytes` is now taken.
  std::size_t spent_bytes = 0;
};

}  // namespace warren::detail
