// World matrices, with pointers to parents.

#include "entt/tree_trial.h"
#include "scenario/changes.h"
#include "scenario/peer_caches.h"

namespace bench {
namespace {

/// The manual's form of a hierarchy: one component in stable storage, which points to its parent.
struct Transform {
  static constexpr bool in_place_delete = true;  // NOLINT(readability-identifier-naming)

  Pose pose;
  Local local;
  Transform* parent = nullptr;
  /// The frame in which it was last placed. Only a tree that changes needs it.
  std::uint32_t placed = 0;
};

/// Visits the storage in the order of creation, which has parents first.
class EnttStable : public EnttTree {
 public:
  EnttStable(const Setup& setup, Shape shape, Order order) {
    Plant(shape(setup.entities), order,
          [&](const Node& node, entt::entity entity, entt::entity parent) {
            transforms_.emplace(entity, Pose(), node.local,
                                parent != entt::null ? &transforms_.get(parent) : nullptr);
            FurnishRole(node, Adder(entity));
          });
  }

  void Step() override {
    Drift(transforms_.get(Root()).local);
    PlaceAll();
  }
  std::uint64_t Checksum() override {
    for (const auto [entity, transform] : transforms_.each()) {
      Adder(entity)(transform.pose);
      Adder(entity)(transform.local);
    }
    return EnttTree::Checksum();
  }

 protected:
  void PlaceAll() {
    std::for_each(transforms_.rbegin(), transforms_.rend(), [](Transform& own) {
      Place(own.pose, own.local, own.parent != nullptr ? own.parent->pose : kOrigin);
    });
  }

  entt::storage_for_t<Transform>& transforms_ = registry_.storage<Transform>();
};

/// Reparenting sets one pointer. A node whose parent comes later places its ancestors first.
class EnttChurn : public EnttStable {
 public:
  EnttChurn(const Setup& setup, Order order)
      : EnttStable(setup, Forest, order), churn_(setup.entities) {}

  void Step() override {
    auto& highlights = registry_.storage<Highlight>();
    for (const Churn::Edit& edit : churn_.NextFrame()) {
      transforms_.get(handles_[edit.moved]).parent = &transforms_.get(handles_[edit.parent]);
      if (edit.add) {
        highlights.emplace(handles_[edit.toggled], edit.moved);
      } else {
        highlights.erase(handles_[edit.toggled]);
      }
    }
    Transform& root = transforms_.get(Root());
    Drift(root.local);
    Place(root.pose, root.local, kOrigin);
    const std::uint32_t frame = ++root.placed;
    std::for_each(transforms_.rbegin() + 1, transforms_.rend(), [frame](Transform& own) {
      if (own.parent->placed != frame) PlaceEarly(*own.parent, frame);
      Place(own.pose, own.local, own.parent->pose);
      own.placed = frame;
    });
  }

 private:
  static void PlaceEarly(Transform& own, std::uint32_t frame) {
    if (own.parent->placed != frame) PlaceEarly(*own.parent, frame);
    Place(own.pose, own.local, own.parent->pose);
    own.placed = frame;
  }

  Churn churn_;
};

class EnttFewMove : public EnttStable {
 public:
  EnttFewMove(const Setup& setup, Order order)
      : EnttStable(setup, Forest, order), picker_(setup.entities) {}

  void Step() override {
    for (const std::uint32_t actor : picker_.NextFrame())
      Drift(transforms_.get(handles_[actor]).local);
    PlaceAll();
  }

 private:
  ActorPicker picker_;
};

/// For a tree that never changes: separate storages that are kept in one order.
class EnttPaged : public EnttTree {
 public:
  EnttPaged(const Setup& setup, Shape shape, Order order) {
    Plant(
        shape(setup.entities), order,
        [&](const Node& node, entt::entity entity, entt::entity parent) {
          Furnish(node, Adder(entity));
          Adder(entity)(ParentPose{parent != entt::null ? &registry_.get<Pose>(parent) : &kOrigin});
        });
  }

  void Step() override {
    Drift(registry_.get<Local>(Root()));
    EachPacked<Pose, Local, ParentPose>(handles_.size(),
                                        [](Pose& pose, const Local& local, ParentPose parent) {
                                          Place(pose, local, *parent.pose);
                                        });
  }
};

class EnttDirtyList : public EnttTree {
 public:
  explicit EnttDirtyList(const Setup& setup) : picker_(setup.entities) {
    const Tree tree = Forest(setup.entities);
    Plant(tree);
    dirty_.Index(tree, [&]<class T>(std::uint32_t node, std::type_identity<T>) {
      return &registry_.get<T>(handles_[node]);
    });
  }

  void Step() override {
    auto& locals = registry_.storage<Local>();
    for (const std::uint32_t actor : picker_.NextFrame()) {
      Drift(locals.get(handles_[actor]));
      dirty_.Mark(actor);
    }
    dirty_.PlaceMarked();
  }

 private:
  ActorPicker picker_;
  DirtySubtrees dirty_;
};

Roster PlainPlacing() {
  return {{"W3", "entt-plain-pointers", Make<EnttStable, Forest, Order::kDepthFirst>},
          {"W3", "entt-plain-levels", Make<EnttStable, Forest, Order::kByLevel>},
          {"W6", "entt-plain-pointers", Make<EnttChurn, Order::kDepthFirst>},
          {"W6", "entt-plain-levels", Make<EnttChurn, Order::kByLevel>},
          {"W11", "entt-plain-pointers", Make<EnttStable, Chain, Order::kDepthFirst>},
          {"W16", "entt-plain-pointers", Make<EnttFewMove, Order::kDepthFirst>},
          {"W16", "entt-plain-levels", Make<EnttFewMove, Order::kByLevel>}};
}

Roster TunedPlacing() {
  return {{"W3", "entt-tuned", Make<EnttPaged, Forest, Order::kDepthFirst>},
          {"W3", "entt-tuned-levels", Make<EnttPaged, Forest, Order::kByLevel>},
          {"W6", "entt-tuned", Make<EnttChurn, Order::kDepthFirst>},
          {"W11", "entt-tuned", Make<EnttPaged, Chain, Order::kDepthFirst>},
          {"W16", "entt-tuned", Make<EnttDirtyList>}};
}

const Enrolment kEnttPlacing(kTuned ? TunedPlacing() : PlainPlacing());

}  // namespace
}  // namespace bench
