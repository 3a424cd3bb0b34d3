#pragma once

#include <cstddef>
#include <cstdint>

#include "warren/detail/binder.h"
#include "warren/detail/found_list.h"
#include "warren/detail/index_iterator.h"
#include "warren/lookups.h"

namespace warren {

template <class T>
class Lookup;

namespace detail {
/// The seconds from now until a world time, or 0.
float SecondsUntil(const Outbox& outbox, double time);
template <class T>
struct QueryTerm;
}  // namespace detail

/// One entity's instances of a `multi` component, oldest first. An index out of range aborts.
template <class T>
class Instances {
  static_assert(detail::HasTrait<T>(detail::kMultiTrait),
                "warren: this component is not multi; set (warren.message).multi = true");

 public:
  std::size_t size() const {
    if (cell_ == nullptr) return 0;
    return inherited_ && List().visible == 0 ? List().size : List().visible;
  }
  bool empty() const { return size() == 0; }
  const T& operator[](std::size_t index) const { return *At(index); }
  detail::IndexIterator<Instances, T> begin() const { return {this, 0}; }
  detail::IndexIterator<Instances, T> end() const { return {this, size()}; }

 protected:
  /// An `inherited` list stays whole until the sync point after its last instance is ignored.
  constexpr explicit Instances(void* cell, bool inherited = false)
      : cell_(cell), inherited_(inherited) {}

  detail::MultiList& List() const { return *static_cast<detail::MultiList*>(cell_); }
  std::size_t Checked(std::size_t index) const {
    if (index >= size()) detail::AbortOnMisuse(TypeOf<T>(), "has no instance at that index");
    return index;
  }
  T* At(std::size_t index) const {
    const std::size_t offset = Checked(index) * detail::StoredSize<T>();
    return reinterpret_cast<T*>(List().data + offset);
  }

 private:
  friend class World;
  friend class Lookup<T>;
  template <class>
  friend struct detail::QueryTerm;

  void* cell_;
  bool inherited_;
};

/// A term for all the instances of a `multi` component. It may be empty: add `Required<T>` to the
/// inputs to run only where there is one. Indices do not shift during a call.
template <class T, class From = FromSelf>
class Many : public Instances<T> {
 public:
  static constexpr detail::TermSpec kSpec = detail::ComponentTerm<T, From>(detail::Role::kOptional);

  template <detail::Binder B>
  constexpr Many(const B& binder)
      : Instances<T>(binder.template Bind<Many>(), kSpec.source != detail::Source::kSelf),
        marks_(binder.marks),
        outbox_(binder.GetOutbox()) {}
  Many(const Many&) = delete;
  Many& operator=(const Many&) = delete;

  /// One instance, for writing. Records the change.
  T& Modify(std::size_t index) {
    *marks_ |= detail::kModified;
    return *this->At(index);
  }

  const RuntimeData<T>& GetRuntimeData(std::size_t index) const {
    return detail::RuntimeDataOf(this->At(index));
  }
  RuntimeData<T>& GetRuntimeData(std::size_t index) {
    return detail::RuntimeDataOf(this->At(index));
  }

  /// As `World::RemainingLifetime`.
  float RemainingLifetime(std::size_t index) const {
    const std::size_t checked = this->Checked(index);
    return detail::SecondsUntil(*outbox_, this->List().states[checked].expiry);
  }

  /// Removes one instance at the end of the update.
  void Erase(std::size_t index) {
    State(index).expiry = detail::kRetired;
    *marks_ |= detail::kErased;
  }
  /// As `Erase`, and hides the instance from later systems and handlers, its descendants' too.
  void Ignore(std::size_t index) {
    State(index) = {.expiry = detail::kRetired, .ignored = true};
    *marks_ |= detail::kIgnored | detail::kModified;
  }

 private:
  detail::InstanceState& State(std::size_t index) {
    const std::size_t checked = this->Checked(index);
    return this->List().states[checked];
  }

  std::uint32_t* marks_;
  const detail::Outbox* outbox_;
};

/// With `FromLink`, `FromReferrers` or `FromChildren`: the `T` of each entity that the lookup leads
/// to, or each instance if it is `multi`. When it is the component of the referrers' link, only the
/// instances that point here count. An index out of range aborts.
template <class T, detail::Relation From>
class Many<T, From> {
 public:
  static constexpr detail::TermSpec kSpec = detail::ComponentTerm<T, From>(detail::Role::kMany);

  template <detail::Binder B>
  constexpr Many(const B& binder)
      : found_(binder.template Bind<Many>(), binder.GetOutbox(), binder.CurrentEntity()) {}

  std::size_t size() const { return found_.All().size(); }
  bool empty() const { return !found_.Any(); }
  const T& operator[](std::size_t index) const { return *static_cast<const T*>(At(index).value); }
  /// The target, the referrer or the child that an element came from.
  Entity EntityAt(std::size_t index) const { return At(index).entity; }
  detail::FoundIterator<T> begin() const { return detail::FoundIterator<T>(found_.All().data()); }
  detail::FoundIterator<T> end() const {
    return detail::FoundIterator<T>(found_.All().data() + size());
  }

 private:
  const detail::Found& At(std::size_t index) const {
    if (index >= size()) detail::AbortOnMisuse(TypeOf<T>(), "has no instance at that index");
    return found_.All()[index];
  }

  detail::FoundList found_;
};

}  // namespace warren
