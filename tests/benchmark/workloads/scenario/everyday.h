#pragma once

#include <optional>
#include <span>
#include <vector>

#include "harness/heap.h"
#include "harness/trial.h"
#include "scenario/digest.h"

// W12 to W14, for any contestant. Its `Store` is a world that is made from a `Setup`, and has:
//   Handle
//   Create(span<Handle>)        makes entities one at a time, as `FurnishNewcomer` says
//   Destroy(span<const Handle>)
//   Mark(span<const Handle>)    adds a `Highlight` to each, whose value is its place in the span
//   Unmark(span<const Handle>)
//   Exists(Handle)
//   Find<T>(Handle)             the component of an entity that exists, or null
namespace bench {

/// Calls `add` with each of three components.
void FurnishNewcomer(std::size_t entity, const auto& add) {
  const auto number = static_cast<std::int32_t>(entity);
  add(Position{{static_cast<float>(number), 1, 2}});
  add(Velocity{{3, static_cast<float>(number), 4}});
  add(Health{number, 5});
}

template <class Store>
class EverydayTrial : public Trial {
 public:
  bool NeedsPreparing() const override { return true; }
  std::uint64_t Checksum() override {
    Witness(1);
    return digest_.Value();
  }
  std::size_t HandleBytes() const override { return handles_.capacity() * sizeof(handles_[0]); }

 protected:
  explicit EverydayTrial(const Setup& setup)
      : store_(std::in_place, setup), handles_(setup.entities) {
    store_->Create(handles_);
  }

  /// Adds every `stride`th entity to the checksum. By default those are too few to affect the
  /// processor's caches, and enough to show a step that did nothing.
  void Witness(std::size_t stride = 1000) {
    for (std::size_t i = 0; i < handles_.size(); i += stride) {
      const bool exists = store_->Exists(handles_[i]);
      digest_.AddNumbers(exists);
      if (!exists) continue;
      digest_.AddEntity<Position, Velocity, Health, Highlight>(
          [&]<class T>(std::type_identity<T>) { return store_->template Find<T>(handles_[i]); });
    }
  }

  void Shuffle() {
    for (std::size_t left = handles_.size(); left > 1; --left) {
      std::swap(handles_[left - 1], handles_[dice_.Roll(left)]);
    }
  }

  std::optional<Store> store_;
  std::vector<typename Store::Handle> handles_;

 private:
  Dice dice_;
  Digest digest_;
};

/// Fills a new world. Its memory is new too, whatever the contestant before has left in the heap.
template <class Store>
class Fill : public EverydayTrial<Store> {
 public:
  explicit Fill(const Setup& setup) : EverydayTrial<Store>(setup), setup_(setup) {}

  void Prepare() override {
    this->Witness();
    this->store_.reset();
    ReleaseFreePages();
    this->store_.emplace(setup_);
  }
  void Step() override { this->store_->Create(this->handles_); }

 private:
  Setup setup_;
};

/// Fills a world that has been filled and emptied.
template <class Store>
class Refill : public EverydayTrial<Store> {
 public:
  explicit Refill(const Setup& setup) : EverydayTrial<Store>(setup) {}

  void Prepare() override {
    this->Witness();
    this->store_->Destroy(this->handles_);
  }
  void Step() override { this->store_->Create(this->handles_); }
};

/// Takes a new order in each step, or tables would soon be sorted in it.
template <class Store>
class AddAndRemove : public EverydayTrial<Store> {
 public:
  explicit AddAndRemove(const Setup& setup) : EverydayTrial<Store>(setup) {}

  void Prepare() override { this->Shuffle(); }
  void Step() override {
    this->store_->Mark(this->handles_);
    this->Witness();
    this->store_->Unmark(this->handles_);
  }
};

template <class Store>
class Cull : public EverydayTrial<Store> {
 public:
  explicit Cull(const Setup& setup) : EverydayTrial<Store>(setup) {
    this->store_->Destroy(this->handles_);
  }

  void Prepare() override {
    this->Witness();
    this->store_->Create(this->handles_);
    this->Shuffle();
    this->Witness();
  }
  void Step() override { this->store_->Destroy(this->handles_); }
};

template <class Store>
Roster EverydayEntries(std::string_view contestant) {
  return {{"W12", contestant, Make<Fill<Store>>},
          {"refill", contestant, Make<Refill<Store>>},
          {"W13", contestant, Make<AddAndRemove<Store>>},
          {"W14", contestant, Make<Cull<Store>>}};
}

}  // namespace bench
