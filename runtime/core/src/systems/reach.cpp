#include "warren/reach.h"

#include "base/errors.h"
#include "base/type_names.h"
#include "systems/tree_access.h"

namespace warren {

void detail::AbortOnMissingService(const char* signature) noexcept {
  Abort(Cat("warren: the world has no service ", ClassNameOf(signature),
            "; lend one with SetService, or test Exists() first"));
}

const detail::TreeAccess& EntityTree::Access() const {
  return *static_cast<const detail::TreeAccess*>(access_);
}

Entity EntityTree::Root() const { return Access().world.Root(); }

bool EntityTree::Exists(Entity entity) const { return Access().world.Exists(entity); }

Entity EntityTree::Parent(Entity entity) const { return Access().world.Parent(entity); }

ChildRange EntityTree::Children(Entity entity) const { return Access().world.Children(entity); }

Entity EntityTree::Find(Entity from, std::string_view path) const {
  return Access().names.Follow(from, path, Access().search);
}

Entity EntityTree::FindNamed(std::string_view lasting_name) const {
  return Access().lasting.Bound(detail::Awaiting(lasting_name));
}

}  // namespace warren
