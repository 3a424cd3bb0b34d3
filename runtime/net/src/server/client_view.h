#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "server/landmarks.h"
#include "server/value_feed.h"

namespace warren::net {

/// A network event, encoded once for every client.
struct OutgoingEvent {
  /// The root, for an event to every entity.
  Slot target;
  /// 0 is every client.
  ClientId client;
  std::string record;
  /// Whether it is from a descendant of the target that came and went between two frames.
  bool from_below = false;
};

/// Which entities one client sees.
class ClientView {
 public:
  explicit ClientView(const World& world) : world_(world), chosen_{world.Root()} {}

  void Choose(std::vector<Entity> subtrees);
  /// With a null `focus`, distance hides nothing.
  void Focus(Entity focus, float radius);
  bool HasFocus() const { return static_cast<bool>(focus_); }
  /// As of the last frame.
  bool Sees(Slot slot) const { return slot < marks_.size() && marks_[slot].sight != Sight::kNone; }

  /// Call these two for every frame from the client's first. `Write` appends its share of the
  /// frame, and tells `feed` of the values.
  void Measure(const Shadow& shadow, const Delta& delta, const Landmarks& landmarks,
               ClientId client);
  void Write(Shadow& shadow, const Delta& delta, std::span<const OutgoingEvent> events,
             ValueFeed& feed, std::string& frame);

 private:
  /// `kAlone` is for an ancestor of a subtree, which is seen without its other children.
  enum class Sight : std::uint8_t { kNone, kAlone, kWithDescendants };
  struct Mark {
    Sight sight = Sight::kNone;
    bool top = false;
    bool ancestor = false;
    bool far = false;
    /// Whether it is in `altered_`; and if so, its sight before this frame.
    bool altered = false;
    Sight earlier = Sight::kNone;
  };

  void MarkPaths(const Shadow& shadow);
  void Reconsider(const Shadow& shadow);
  void SetSight(Slot slot, Sight sight);
  Sight EarlierSight(Slot slot) const {
    return marks_[slot].altered ? marks_[slot].earlier : marks_[slot].sight;
  }
  bool Saw(Slot slot) const { return EarlierSight(slot) != Sight::kNone; }

  const World& world_;
  std::vector<Entity> chosen_;
  /// Those of them that did not exist, which a command or a restore may yet bring.
  std::vector<Entity> absent_;
  bool paths_stale_ = true;
  Entity focus_;
  float radius_ = 0;
  bool focus_stale_ = false;
  /// Where the focus was when every landmark was last measured from it.
  std::optional<Vector3f> centre_;
  /// By slot.
  std::vector<Mark> marks_;
  /// The tops and their ancestors.
  std::vector<Slot> paths_;
  std::vector<Slot> doubtful_;
  std::vector<Slot> altered_;
};

}  // namespace warren::net
