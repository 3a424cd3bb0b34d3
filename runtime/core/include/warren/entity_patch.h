#pragma once

#include <string>
#include <string_view>

#include "warren/detail/term_spec.h"
#include "warren/field_access.h"
#include "warren/template.h"

namespace warren {

/// Builds a patch to one entity and its subtree in C++: spawn parameters, a merge, or a whole
/// template. Entity references in its values are live handles.
class EntityPatch : public Patch {
 public:
  /// Starts with `Set` of each component.
  template <class... Components>
  requires(detail::kIsMessage<Components>&&...) explicit EntityPatch(
      const Components&... components) {
    nodes.push_back({.target = NodeTarget::kSelf});
    (Set(components), ...);
  }

  /// Writes every field of a component, adding it if absent. For a `multi` component, each call
  /// gives one instance of the list that replaces the entity's.
  template <class T>
  EntityPatch& Set(const T& component) {
    return Edit(Writable<T>(), Diff({}, component));
  }

  /// Writes only the fields in which `to` differs from `from`, adding the component if absent.
  template <class T>
  EntityPatch& Change(const T& from, const T& to) {
    return Edit(Writable<T>(), Diff(from, to));
  }

  template <class T>
  EntityPatch& Remove() {
    return Remove(Writable<T>());
  }

  /// Queues an event to the entity once the patch has been applied.
  template <class E>
  EntityPatch& Send(const E& event) {
    nodes.front().events.push_back({detail::EventInfo<E>().id, Diff({}, event)});
    return *this;
  }

  /// Adds a last child, with an `Identifier` unless `name` is empty.
  EntityPatch& AddChild(std::string_view name, const EntityPatch& child);

  /// Patches every descendant of that name, or at that path (`left/barrel`). One must exist.
  EntityPatch& Override(std::string_view name_or_path, const EntityPatch& descendant);

  /// A template that spawns this entity, for `World::AddTemplate`. It cannot hold an `Override`.
  Template ToTemplate(std::string name) const;

 private:
  template <class T>
  static const TypeInfo& Writable() {
    static_assert(!detail::kIsProvided<T>, "warren: the world provides this component itself");
    return *detail::ComponentInfo<T>();
  }

  EntityPatch& Edit(const TypeInfo& type, ValuePatch value);
  EntityPatch& Remove(const TypeInfo& type);
  EntityPatch& Nest(NodeTarget target, std::string_view name, const EntityPatch& nested);
};

}  // namespace warren
