#pragma once

#include <vector>

#include "harness/trial.h"
#include "scenario/digest.h"

// W18 and W19, for any contestant. Its `Store` is a world that is made from a `Setup` and a `Job`,
// and has:
//   Handle
//   Create(Mass)                an entity with a `Tally` too, and no link
//   Create(Mass, Handle)        one with a link, and no `Tally`
//   Link(Handle, Handle)        gives the first a link
//   Relink(Handle, Handle)      changes the link that it has
//   Destroy(Handle)             links to it find nothing from then on
//   Run()                       does the job
//   TallyOf(Handle)
namespace bench {

enum class Job : bool {
  /// Each entity adds the mass of its target to its own tally.
  kFollow,
  /// Each tally becomes the sum of the masses of those that link to its entity.
  kSum,
};

template <class Store>
class LinkedTrial : public Trial {
 public:
  std::uint64_t Checksum() override {
    Witness(1);
    return digest_.Value();
  }

 protected:
  using Handle = typename Store::Handle;

  LinkedTrial(const Setup& setup, Job job, std::size_t targets) : store_(setup, job) {
    while (targets_.size() < targets) targets_.push_back(store_.Create(AnyMass()));
  }

  Mass AnyMass() { return {static_cast<std::uint32_t>(dice_.Roll(1000))}; }
  Handle& AnyOf(std::vector<Handle>& handles) { return handles[dice_.Roll(handles.size())]; }
  void Witness(std::size_t stride) {
    for (std::size_t i = 0; i < targets_.size(); i += stride)
      digest_.AddNumbers(store_.TallyOf(targets_[i]));
  }

  Store store_;
  std::vector<Handle> targets_;

 private:
  Dice dice_;
  Digest digest_;
};

template <class Store>
class FollowLinks : public LinkedTrial<Store> {
 public:
  explicit FollowLinks(const Setup& setup)
      : LinkedTrial<Store>(setup, Job::kFollow, setup.entities) {
    for (const auto each : this->targets_) this->store_.Link(each, this->AnyOf(this->targets_));
  }

  void Step() override { this->store_.Run(); }
};

/// There is a target for every ten entities with a link. A hundredth of both kinds is replaced.
template <class Store>
class SumReferrers : public LinkedTrial<Store> {
 public:
  explicit SumReferrers(const Setup& setup)
      : LinkedTrial<Store>(setup, Job::kSum, setup.entities / 10) {
    while (holders_.size() < setup.entities) holders_.push_back(NewHolder());
  }

  void Step() override {
    Store& store = this->store_;
    for (std::size_t i = 0; i < holders_.size() / 10; ++i) {
      const auto holder = this->AnyOf(holders_);
      store.Relink(holder, this->AnyOf(this->targets_));
    }
    for (std::size_t i = 0; i < holders_.size() / 100; ++i) {
      auto& holder = this->AnyOf(holders_);
      store.Destroy(holder);
      holder = NewHolder();
      if (i % 10 != 0) continue;
      auto& target = this->AnyOf(this->targets_);
      store.Destroy(target);
      target = store.Create(this->AnyMass());
    }
    store.Run();
    this->Witness(1000);
  }

 private:
  typename Store::Handle NewHolder() {
    const Mass mass = this->AnyMass();
    return this->store_.Create(mass, this->AnyOf(this->targets_));
  }

  std::vector<typename Store::Handle> holders_;
};

template <class Store>
Roster LinkedEntries(std::string_view contestant) {
  return {{"W18", contestant, Make<FollowLinks<Store>>},
          {"W19", contestant, Make<SumReferrers<Store>>}};
}

}  // namespace bench
