// Plain arrays in an order that puts parents first, with each parent as an index.

#include "scenario/forest.h"

#include <algorithm>
#include <optional>

#include "floor/columns.h"
#include "harness/trial.h"
#include "scenario/changes.h"

namespace bench {
namespace {

/// Rows of nodes. The small components are packed, in the order of the rows that have them.
struct Rows : Columns<Local, Pose, Team, Bone, Collider, Mesh, Tint> {
  void Append(const Node& node, std::uint32_t parent) {
    Furnish(node, [&](const auto& component) { Push(component); });
    parents.push_back(parent);
  }

  std::vector<std::uint32_t> parents;
};

/// One node's components, gathered for a checksum.
using Gathered = Columns<Local, Pose, Team, Bone, Collider, Mesh, Tint, Highlight>;

/// Unpacks `rows`, given the node that each was made from.
std::vector<Gathered> Gather(Rows& rows, const auto& node_of) {
  std::vector<Gathered> all(rows.parents.size());
  Rows seen;
  for (std::size_t row = 0; row < all.size(); ++row) {
    Furnish(node_of(row), [&]<class T>(const T& component) {
      all[row].Push(rows.Of<T>()[seen.Of<T>().size()]);
      seen.Push(component);
    });
  }
  return all;
}

auto GetterOf(std::vector<Gathered>& all) {
  return [&all]<class T>(std::uint32_t row, std::type_identity<T>) {
    return all[row].Of<T>().empty() ? nullptr : all[row].Of<T>().data();
  };
}

class FloorTree : public Trial {
 public:
  FloorTree(const Setup& setup, Shape shape, Order order)
      : entities_(setup.entities), shape_(shape) {
    const Tree tree = shape(entities_);
    handles_.resize(tree.size());
    for (const std::uint32_t node : NodesInOrder(tree, order)) {
      handles_[node] = static_cast<std::uint32_t>(rows_.parents.size());
      rows_.Append(tree[node], handles_[tree[node].parent]);
    }
    rows_.ShrinkToFit();
  }

  void Step() override {
    MoveRoot();
    PlaceRows(1, handles_.size());
  }
  std::uint64_t Checksum() override {
    const Tree tree = shape_(entities_);
    Tree by_row(tree.size());
    for (std::size_t node = 0; node < tree.size(); ++node) by_row[handles_[node]] = tree[node];
    std::vector<Gathered> all = Gather(rows_, [&](std::size_t row) { return by_row[row]; });
    for (std::size_t row = 0; row < highlights_.size(); ++row) {
      if (highlights_[row]) all[row].Push(*highlights_[row]);
    }
    return TreeChecksum(handles_, GetterOf(all));
  }
  std::size_t HandleBytes() const override { return handles_.capacity() * sizeof(handles_[0]); }

 protected:
  void PlaceRows(std::size_t first, std::size_t end) {
    const Local* locals = rows_.Of<Local>().data();
    Pose* poses = rows_.Of<Pose>().data();
    const std::uint32_t* parents = rows_.parents.data();
    for (std::size_t row = first; row < end; ++row)
      Place(poses[row], locals[row], poses[parents[row]]);
  }

  void MoveRoot() {
    Drift(rows_.Of<Local>()[0]);
    Place(rows_.Of<Pose>()[0], rows_.Of<Local>()[0], kOrigin);
  }

  std::size_t entities_;
  Shape shape_;
  Rows rows_;
  std::vector<std::optional<Highlight>> highlights_;
  std::vector<std::uint32_t> handles_;
};

class FloorPaint : public FloorTree {
 public:
  explicit FloorPaint(const Setup& setup) : FloorTree(setup, Forest, Order::kDepthFirst) {
    for (std::uint32_t actor = 0; actor < ActorCount(entities_); ++actor) {
      actors_.insert(actors_.end(), kActorLeaves, actor);
    }
  }

  void Step() override {
    Tint* tint = rows_.Of<Tint>().data();
    const Team* teams = rows_.Of<Team>().data();
    for (const std::uint32_t actor : actors_) Paint(*tint++, teams[actor]);
  }

 private:
  std::vector<std::uint32_t> actors_;
};

class FloorSpawn : public Trial {
 public:
  explicit FloorSpawn(const Setup& setup) : actors_(ActorCount(setup.entities)) {
    for (const Node& node : Skeleton()) actor_.Append(node, node.parent);
  }

  void Step() override {
    rows_.Clear();
    rows_.parents.clear();
    rows_.Append({}, 0);
    for (std::size_t actor = 0; actor < actors_; ++actor) {
      const auto first = static_cast<std::uint32_t>(rows_.parents.size());
      Copy<Local, Pose, Team, Bone, Collider, Mesh, Tint>();
      for (const std::uint32_t parent : actor_.parents) rows_.parents.push_back(first + parent);
      const Node root = ActorRoot(actor);
      rows_.parents[first] = 0;
      rows_.Of<Local>()[first] = root.local;
      rows_.Of<Team>().back().value = root.value;
    }
  }
  std::uint64_t Checksum() override {
    const Tree tree = Forest(actors_ * kActorSize);
    std::vector<Gathered> all = Gather(rows_, [&](std::size_t row) { return tree[row]; });
    std::vector<std::vector<std::uint32_t>> children(all.size());
    for (std::uint32_t row = 1; row < all.size(); ++row)
      children[rows_.parents[row]].push_back(row);
    return SubtreeChecksum(0U, GetterOf(all), [&](std::uint32_t row, const auto& visit) {
      std::ranges::for_each(children[row], visit);
    });
  }

 private:
  template <class... T>
  void Copy() {
    (rows_.Of<T>().insert(rows_.Of<T>().end(), actor_.Of<T>().begin(), actor_.Of<T>().end()), ...);
  }

  std::size_t actors_;
  Rows actor_;
  Rows rows_;
};

/// Never reorders its rows. One whose parent has moved behind it places its ancestors first.
class FloorChurn : public FloorTree {
 public:
  FloorChurn(const Setup& setup, Order order)
      : FloorTree(setup, Forest, order), churn_(setup.entities), placed_(handles_.size()) {
    highlights_.resize(handles_.size());
  }

  void Step() override {
    for (const Churn::Edit& edit : churn_.NextFrame()) {
      rows_.parents[handles_[edit.moved]] = handles_[edit.parent];
      highlights_[handles_[edit.toggled]] =
          edit.add ? std::optional(Highlight{edit.moved}) : std::nullopt;
    }
    MoveRoot();
    const std::uint32_t frame = ++placed_[0];
    const Local* locals = rows_.Of<Local>().data();
    Pose* poses = rows_.Of<Pose>().data();
    const std::uint32_t* parents = rows_.parents.data();
    std::uint32_t* placed = placed_.data();
    for (std::size_t row = 1, count = placed_.size(); row < count; ++row) {
      if (placed[parents[row]] != frame) PlaceEarly(parents[row]);
      Place(poses[row], locals[row], poses[parents[row]]);
      placed[row] = frame;
    }
  }

 private:
  void PlaceEarly(std::uint32_t row) {
    if (placed_[rows_.parents[row]] != placed_[0]) PlaceEarly(rows_.parents[row]);
    PlaceRows(row, row + 1);
    placed_[row] = placed_[0];
  }

  Churn churn_;
  /// The frame in which each row was last placed.
  std::vector<std::uint32_t> placed_;
};

/// Knows that an actor's rows are together.
class FloorFewMove : public FloorTree {
 public:
  explicit FloorFewMove(const Setup& setup)
      : FloorTree(setup, Forest, Order::kDepthFirst), picker_(setup.entities) {
    PlaceRows(1, handles_.size());
  }

  void Step() override {
    for (const std::uint32_t actor : picker_.NextFrame()) {
      Drift(rows_.Of<Local>()[actor]);
      PlaceRows(actor, actor + kActorSize);
    }
  }

 private:
  ActorPicker picker_;
};

class FloorRewind : public FloorTree {
 public:
  explicit FloorRewind(const Setup& setup)
      : FloorTree(setup, Forest, Order::kDepthFirst), picker_(setup.entities) {
    PlaceRows(1, handles_.size());
  }

  void Step() override {
    const std::vector<std::uint32_t>& actors = picker_.NextFrame();
    Drift(rows_.Of<Local>()[actors[0]]);
    kept_ = rows_;
    for (const std::uint32_t actor : actors) Drift(rows_.Of<Local>()[actor]);
    rows_ = kept_;
  }

 private:
  ActorPicker picker_;
  Rows kept_;
};

/// Knows that only the root can have the wind, so the frame without it is free.
class FloorWind : public FloorTree {
 public:
  explicit FloorWind(const Setup& setup) : FloorTree(setup, Forest, Order::kDepthFirst) {}

  void Step() override {
    std::vector<Local>& locals = rows_.Of<Local>();
    std::for_each(locals.begin() + 1, locals.end(), [](Local& local) { Blow(local, kWind); });
  }
};

const Enrolment kFloorForest({{"W3", "floor", Make<FloorTree, Forest, Order::kDepthFirst>},
                              {"W3", "floor-levels", Make<FloorTree, Forest, Order::kByLevel>},
                              {"W4", "floor", Make<FloorPaint>},
                              {"W5", "floor", Make<FloorSpawn>},
                              {"W6", "floor", Make<FloorChurn, Order::kDepthFirst>},
                              {"W6", "floor-levels", Make<FloorChurn, Order::kByLevel>},
                              {"W7", "floor", Make<FloorWind>},
                              {"W11", "floor", Make<FloorTree, Chain, Order::kDepthFirst>},
                              {"W16", "floor", Make<FloorFewMove>},
                              {"W17", "floor", Make<FloorRewind>}});

}  // namespace
}  // namespace bench
