// Plain arrays in an order that puts parents first, with each parent as an index.

#include "scenario/forest.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "floor/columns.h"
#include "harness/trial.h"

namespace bench {
namespace {

enum class Order : std::uint8_t { kDepthFirst, kByLevel };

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
    std::vector<std::uint32_t> nodes(tree.size());
    std::iota(nodes.begin(), nodes.end(), 0);
    if (order == Order::kByLevel) {
      std::ranges::stable_sort(nodes, {}, [&](std::uint32_t node) { return tree[node].depth; });
    }
    handles_.resize(tree.size());
    for (const std::uint32_t node : nodes) {
      handles_[node] = static_cast<std::uint32_t>(rows_.parents.size());
      rows_.Append(tree[node], handles_[tree[node].parent]);
    }
    rows_.ShrinkToFit();
  }

  void Step() override {
    Local* locals = rows_.Of<Local>().data();
    Pose* poses = rows_.Of<Pose>().data();
    const std::uint32_t* parents = rows_.parents.data();
    Drift(locals[0]);
    Place(poses[0], locals[0], kOrigin);
    for (std::size_t row = 1, count = handles_.size(); row < count; ++row) {
      Place(poses[row], locals[row], poses[parents[row]]);
    }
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

/// Never reorders its rows, because it knows that a node only moves to a level above its first.
class FloorChurn : public FloorTree {
 public:
  explicit FloorChurn(const Setup& setup)
      : FloorTree(setup, Forest, Order::kByLevel), churn_(setup.entities) {
    highlights_.resize(handles_.size());
  }

  void Step() override {
    for (const Churn::Edit& edit : churn_.NextFrame()) {
      rows_.parents[handles_[edit.moved]] = handles_[edit.parent];
      highlights_[handles_[edit.toggled]] =
          edit.add ? std::optional(Highlight{edit.moved}) : std::nullopt;
    }
    FloorTree::Step();
  }

 private:
  Churn churn_;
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

}  // namespace

Roster FloorForest() {
  return {{"W3", "floor", Make<FloorTree, Forest, Order::kDepthFirst>},
          {"W3", "floor-levels", Make<FloorTree, Forest, Order::kByLevel>},
          {"W4", "floor", Make<FloorPaint>},
          {"W5", "floor", Make<FloorSpawn>},
          {"W6", "floor", Make<FloorChurn>},
          {"W7", "floor", Make<FloorWind>},
          {"W11", "floor", Make<FloorTree, Chain, Order::kDepthFirst>}};
}

}  // namespace bench
