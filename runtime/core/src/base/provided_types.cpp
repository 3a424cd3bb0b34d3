// The tables of the two components that the world provides.

#include "warren/detail/lifetime_ops.h"
#include "warren/entity_id.h"

namespace warren::detail {
namespace {

constexpr FieldInfo kEntityIdFields[] = {
    {.name = "id", .number = 1, .kind = FieldKind::kEntity, .layout = {.stride = sizeof(Entity)}}};

}  // namespace

constinit const TypeInfo Reflect<EntityID>::kInfo = {.full_name = "warren.EntityID",
                                                     .name = "EntityID",
                                                     .id = kId,
                                                     .kind = TypeKind::kComponent,
                                                     .fields = kEntityIdFields,
                                                     .built_in = true,
                                                     .layout = {.size = sizeof(EntityID),
                                                                .alignment = alignof(EntityID),
                                                                .defaults = DefaultsOf<EntityID>}};

// Stored as a tag: each task binds the term to a manager of its own.
constinit const TypeInfo Reflect<EventManagerHandle>::kInfo = {
    .full_name = "warren.EventManagerHandle",
    .name = "EventManagerHandle",
    .id = kId,
    .kind = TypeKind::kComponent,
    .built_in = true,
    .layout = {
        .size = 1, .alignment = 1, .empty = true, .defaults = DefaultsOf<EventManagerHandle>}};

}  // namespace warren::detail
