#pragma once

#include "entt/tree_trial.h"
#include "scenario/peer_caches.h"

// EnTT's ways to compute world matrices. Those with `Reparent` also take part in W6.
namespace bench {

/// A group that is sorted by depth again whenever a depth has changed.
class EnttSorted : public EnttTree {
 public:
  EnttSorted(const Setup& setup, Shape shape) : EnttTree(setup, shape) { Sort(); }

  void Step() override {
    if (std::exchange(unsorted_, false)) Sort();
    Drift(registry_.get<Local>(Root()));
    const auto group = registry_.group<Links, Local, Pose>();
    group.each([&](const Links& links, const Local& local, Pose& pose) {
      Place(pose, local, links.parent != entt::null ? group.get<Pose>(links.parent) : kOrigin);
    });
  }

 protected:
  void Reparent(entt::entity entity, entt::entity parent) {
    Detach(entity);
    Attach(entity, parent);
    Deepen(entity);
    unsorted_ = true;
  }

 private:
  void Deepen(entt::entity parent) {
    EachChild(parent, [&, depth = links_.get(parent).depth + 1](entt::entity child) {
      links_.get(child).depth = depth;
      Deepen(child);
    });
  }

  void Sort() {
    registry_.group<Links, Local, Pose>().sort<Links>([](const Links& a, const Links& b) {
      return std::pair(a.depth, a.parent) < std::pair(b.depth, b.parent);
    });
  }

  bool unsorted_ = false;
};

/// Recursion from the root, which needs no order in the storages.
class EnttRecursive : public EnttTree {
 public:
  EnttRecursive(const Setup& setup, Shape shape) : EnttTree(setup, shape) {}

  void Step() override {
    Drift(registry_.get<Local>(Root()));
    Descend(registry_.view<Local, Pose>(), Root(), kOrigin);
  }

 protected:
  void Reparent(entt::entity entity, entt::entity parent) {
    Detach(entity);
    Attach(entity, parent);
  }

 private:
  template <class View>
  void Descend(const View& view, entt::entity entity, const Pose& parent) {
    Pose& pose = view.template get<Pose>(entity);
    Place(pose, view.template get<Local>(entity), parent);
    EachChild(entity, [&](entt::entity child) { Descend(view, child, pose); });
  }
};

/// For a tree that never changes: storages in the order of creation, and a pointer to the parent.
class EnttPointers : public EnttTree {
 public:
  EnttPointers(const Setup& setup, Shape shape) : EnttTree(setup, shape) {
    for (const entt::entity entity : handles_) {
      const entt::entity parent = links_.get(entity).parent;
      Adder(entity)(ParentPose{parent != entt::null ? &registry_.get<Pose>(parent) : &kOrigin});
    }
  }

  void Step() override {
    Drift(registry_.get<Local>(Root()));
    EachPacked<Pose, Local, ParentPose>(handles_.size(),
                                        [](Pose& pose, const Local& local, ParentPose parent) {
                                          Place(pose, local, *parent.pose);
                                        });
  }
};

/// For a tree that changes: components never move, and each depth has a list of pointers to them,
/// which `Reparent` keeps up to date.
class EnttLevels : public EnttTree {
 public:
  EnttLevels(const Setup& setup, Shape shape) : EnttTree(setup, shape) {
    // A storage iterates backwards, so this puts the shallowest first in memory.
    registry_.sort<Pose>([&](entt::entity a, entt::entity b) {
      return std::pair(links_.get(a).depth, a) > std::pair(links_.get(b).depth, b);
    });
    registry_.sort<Local, Pose>();
    for (const entt::entity entity : handles_) {
      const Links& links = links_.get(entity);
      slots_.emplace(entity);
      List({&poses_.get(entity), &registry_.get<Local>(entity),
            links.parent != entt::null ? &poses_.get(links.parent) : &kOrigin, entity},
           links.depth);
    }
  }

  void Step() override {
    Drift(registry_.get<Local>(Root()));
    for (const std::vector<Job>& jobs : levels_) {
      for (std::size_t i = 0, count = jobs.size(); i < count; ++i) {
        const Job& later = jobs[std::min(i + kPrefetchRows, count - 1)];
        __builtin_prefetch(later.pose);
        __builtin_prefetch(later.local);
        __builtin_prefetch(later.parent);
        Place(*jobs[i].pose, *jobs[i].local, *jobs[i].parent);
      }
    }
  }

 protected:
  void Reparent(entt::entity entity, entt::entity parent) {
    Detach(entity);
    Attach(entity, parent);
    const Slot slot = slots_.get(entity);
    levels_[slot.depth][slot.index].parent = &poses_.get(parent);
    Relist(entity, slots_.get(parent).depth + 1);
  }

 private:
  struct Job {
    Pose* pose;
    const Local* local;
    const Pose* parent;
    entt::entity entity;
  };
  struct Slot {
    std::uint32_t depth;
    std::uint32_t index;
  };

  void List(const Job& job, std::uint32_t depth) {
    if (levels_.size() <= depth) levels_.resize(depth + 1);
    slots_.get(job.entity) = {depth, static_cast<std::uint32_t>(levels_[depth].size())};
    levels_[depth].push_back(job);
  }

  void Relist(entt::entity entity, std::uint32_t depth) {
    const Slot slot = slots_.get(entity);
    if (slot.depth == depth) return;
    std::vector<Job>& jobs = levels_[slot.depth];
    slots_.get(jobs.back().entity).index = slot.index;
    const Job job = std::exchange(jobs[slot.index], jobs.back());
    jobs.pop_back();
    List(job, depth);
    EachChild(entity, [&](entt::entity child) { Relist(child, depth + 1); });
  }

  entt::storage_for_t<Pose>& poses_ = registry_.storage<Pose>();
  entt::storage<Slot> slots_;
  std::vector<std::vector<Job>> levels_;
};

}  // namespace bench
