#pragma once

#include <cstdint>

#include "warren/detail/binder.h"
#include "warren/function_ref.h"
#include "warren/lookups.h"
#include "warren/many.h"

// The members of a system's `Inputs` and `Outputs` that reach one component. They, and whatever
// they return, are valid during one call only. Inputs are const, so only outputs can write.
namespace warren {

template <class T, class From>
class Optional;

/// A component without which the system does not run. For a `multi` one, its first instance.
template <class T, class From = FromSelf>
class Required {
 public:
  static constexpr detail::TermSpec kSpec = detail::SingleTerm<T, From>(detail::Role::kRequired);

  template <detail::Binder B>
  constexpr Required(const B& binder) : Required(binder.template Bind<Required>(), binder.marks) {}
  // A copy of an input would not be const.
  Required(const Required&) = delete;
  Required& operator=(const Required&) = delete;

  const T* operator->() const { return Value(); }
  const T& operator*() const { return *Value(); }

  /// The component for writing. Records the change.
  T& Modify() {
    *marks_ |= detail::kModified;
    return *Value();
  }

  const RuntimeData<T>& GetRuntimeData() const { return detail::RuntimeDataOf(Value()); }
  RuntimeData<T>& GetRuntimeData() { return detail::RuntimeDataOf(Value()); }

  /// Removes the component at the end of the update.
  void Erase() { Retire(detail::kErased); }
  /// As `Erase`, and hides it from the entity's later systems and handlers at once, and from its
  /// descendants at the next sync point.
  void Ignore() { Retire(detail::kIgnored); }

  /// This term, so that code can treat required and optional terms alike.
  const Required& Force() const { return *this; }
  Required& Force() { return *this; }

 protected:
  constexpr Required(void* cell, std::uint32_t* marks) : cell_(cell), marks_(marks) {}

 private:
  friend class Optional<T, From>;

  T* Value() const { return detail::ValueInCell<T>(cell_); }
  void Retire(detail::Mark mark) {
    static_assert(!detail::HasTrait<T>(detail::kMultiTrait),
                  "warren: erase or ignore an instance of a multi component through Many<T>");
    *marks_ |= mark;
  }

  void* cell_;
  std::uint32_t* marks_;
};

/// A component that the system runs with or without.
template <class T, class From = FromSelf>
class Optional {
 public:
  static constexpr detail::TermSpec kSpec = detail::SingleTerm<T, From>(detail::Role::kOptional);

  template <detail::Binder B>
  constexpr Optional(const B& binder) : term_(binder.template Bind<Optional>(), binder.marks) {}

  bool Exists() const { return term_.cell_ != nullptr; }

  /// The component, as a required term. Aborts with a message unless it `Exists`.
  const Required<T, From>& Force() const {
    Check();
    return term_;
  }
  Required<T, From>& Force() {
    Check();
    return term_;
  }

 private:
  void Check() const {
    if (!Exists()) detail::AbortOnMisuse(TypeOf<T>(), "is absent; test Exists() before Force()");
  }

  Required<T, From> term_;
};

/// A required input that skips the entities for which nothing has changed since this function of
/// the system last ran. With several, a change to any of them counts. In an event handler it is the
/// same as `Required`.
template <class T, class From = FromSelf>
class Changed : public Required<T, From> {
 public:
  static constexpr detail::TermSpec kSpec =
      detail::ComponentTerm<T, From>(detail::Role::kRequired, true);

  template <detail::Binder B>
  constexpr Changed(const B& binder)
      : Required<T, From>(binder.template Bind<Changed>(), binder.marks) {}
};

/// A required output that depends on the system's inputs alone. The system skips each entity for
/// which no input has changed, and nothing else has written the output; for the others, the output
/// counts as modified. In an event handler it is the same as `Required`.
template <class T>
class Computed : public Required<T> {
 public:
  static constexpr detail::TermSpec kSpec = [] {
    detail::TermSpec spec = Required<T>::kSpec;
    spec.computed = true;
    return spec;
  }();

  template <detail::Binder B>
  constexpr Computed(const B& binder)
      : Required<T>(binder.template Bind<Computed>(), binder.marks) {}
};

namespace detail {
/// The cell of an enabled component, or null.
void* LookUp(const void* store, Entity entity);
void NoteWritten(Outbox& outbox, const void* store, Entity entity);
void LookUpChildren(const void* store, Entity parent, FunctionRef<void(Entity, void*)> visit);
}  // namespace detail

/// Reads `T` on any entity. As an output it also writes, and the system then runs on one thread.
template <class T>
class Lookup {
 public:
  static constexpr detail::TermSpec kSpec = {.role = detail::Role::kLookup,
                                             .type = detail::ComponentInfo<T>(),
                                             .stored_size = detail::StoredSize<T>()};

  template <detail::Binder B>
  constexpr Lookup(const B& binder)
      : store_(binder.template Bind<Lookup>()),
        outbox_(binder.IsOutput() ? binder.GetOutbox() : nullptr) {}

  /// Null when the handle is null or stale, or the entity has no enabled `T`.
  const T* Get(Entity entity) const {
    void* cell = detail::LookUp(store_, entity);
    return cell != nullptr ? detail::ValueInCell<T>(cell) : nullptr;
  }

  /// Every instance of a `multi` component. It is empty where `Get` is null.
  Instances<T> GetAll(Entity entity) const { return Instances<T>(detail::LookUp(store_, entity)); }

  /// The component for writing; or null, as for `Get`, or when it has no such instance. Records the
  /// change.
  T* Modify(Entity entity, std::size_t instance = 0) {
    static_assert(!detail::kIsProvided<T>, "warren: the world provides this component itself");
    if (outbox_ == nullptr)
      detail::AbortOnMisuse(TypeOf<T>(), "is an input, so it cannot be modified");
    void* cell = detail::LookUp(store_, entity);
    const bool multi = detail::HasTrait<T>(detail::kMultiTrait);
    if (cell == nullptr || instance >= (multi ? static_cast<detail::MultiList*>(cell)->visible : 1))
      return nullptr;
    detail::NoteWritten(*outbox_, store_, entity);
    auto* first = reinterpret_cast<std::byte*>(detail::ValueInCell<T>(cell));
    return reinterpret_cast<T*>(first + instance * detail::StoredSize<T>());
  }

  /// Calls `visit(Entity, const T&)` for each child of `parent` that has an enabled `T`, in order.
  template <class Visit>
  void ForEachChild(Entity parent, Visit&& visit) const {
    detail::LookUpChildren(store_, parent, [&](Entity child, void* cell) {
      visit(child, static_cast<const T&>(*detail::ValueInCell<T>(cell)));
    });
  }

 private:
  const void* store_;
  /// Null for an input, which a copy could otherwise write through.
  detail::Outbox* outbox_;
};

}  // namespace warren
