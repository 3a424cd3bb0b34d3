#pragma once

#include "entt/registry_trial.h"
#include "scenario/forest.h"

namespace bench {

/// EnTT has no hierarchy. This is the linked list of children that its manual suggests.
struct Links {
  entt::entity parent = entt::null;
  entt::entity first = entt::null;
  entt::entity previous = entt::null;
  entt::entity next = entt::null;
  std::uint32_t depth = 0;
};

class EnttTree : public RegistryTrial {
 public:
  std::uint64_t Checksum() override { return TreeChecksum(handles_, Getter()); }

 protected:
  EnttTree(const Setup& setup, Shape shape) {
    for (const Node& node : shape(setup.entities)) {
      handles_.push_back(Create(node, handles_.empty() ? entt::null : handles_[node.parent]));
    }
  }

  entt::entity Create(const Node& node, entt::entity parent) {
    const entt::entity entity = registry_.create();
    Furnish(node, Adder(entity));
    links_.emplace(entity);
    if (parent != entt::null) Attach(entity, parent);
    return entity;
  }

  /// Leaves the depths of the entity's descendants to the caller.
  void Attach(entt::entity entity, entt::entity parent) {
    Links& above = links_.get(parent);
    Links& own = links_.get(entity);
    own = {parent, own.first, entt::null, above.first, above.depth + 1};
    if (above.first != entt::null) links_.get(above.first).previous = entity;
    above.first = entity;
  }

  void Detach(entt::entity entity) {
    const Links& own = links_.get(entity);
    if (own.next != entt::null) links_.get(own.next).previous = own.previous;
    (own.previous != entt::null ? links_.get(own.previous).next : links_.get(own.parent).first) =
        own.next;
  }

  /// `visit` may destroy the child.
  void EachChild(entt::entity parent, const auto& visit) {
    for (entt::entity child = links_.get(parent).first; child != entt::null;) {
      visit(std::exchange(child, links_.get(child).next));
    }
  }

  /// The component of the nearest ancestor that is in `view`, or null.
  template <class T>
  const T* Above(const Links& own, const auto& view) const {
    for (auto entity = own.parent; entity != entt::null; entity = links_.get(entity).parent) {
      if (view.contains(entity)) return &view.template get<T>(entity);
    }
    return nullptr;
  }

  entt::entity Root() const { return handles_[0]; }

  entt::storage_for_t<Links>& links_ = registry_.storage<Links>();
};

}  // namespace bench
