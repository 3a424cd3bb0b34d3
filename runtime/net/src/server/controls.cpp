#include "server/controls.h"

#include <string>

#include "server/ownership.h"
#include "wire/records.h"

namespace warren::net {

Controls::Controls(World& world, const TypeTable& types) : world_(world) {
  for (TypeIndex i = 0; i < types.Size(); ++i) {
    const TypeInfo* type = types.At(i);
    if (!type->input) continue;
    holders_.emplace_back(type, *world.CreateQuery(QueryFilter().Include(type->full_name)));
  }
}

void Controls::Hold(Entity entity, ConstView input) {
  if (world_.Get(entity, *input.type).data == nullptr) return;
  held_.emplace(entity.Bits(), input.type);
  Write(entity, input);
}

void Controls::ReleaseOthers() {
  std::set<Key> idle = std::exchange(held_before_, std::exchange(held_, {}));
  for (const auto& [type, query] : holders_) {
    for (const Entity entity : query.Entities()) {
      if (OwnerOf(world_, entity) != 0) idle.emplace(entity.Bits(), type);
    }
  }
  for (const Key& key : idle) {
    if (!held_before_.contains(key)) Release(Entity::FromBits(key.first), *key.second);
  }
}

void Controls::Write(Entity entity, ConstView input) {
  if (Equal(world_.Get(entity, *input.type), input)) return;
  Assign(world_.Modify(entity, *input.type), input);
}

void Controls::Release(Entity entity, const TypeInfo& type) {
  const ConstView present = world_.Get(entity, type);
  if (present.data == nullptr || Equal(present, {type, type.layout.defaults(type)})) return;
  std::string kept;
  SplitPatch(PatchFromDefaults(present), [&](std::uint32_t number, std::string_view record) {
    if (FindField(type, number)->state) kept += record;
  });
  Value rest(type);
  if (!ApplyReceived(kept, rest, {})) Write(entity, rest);
}

}  // namespace warren::net
