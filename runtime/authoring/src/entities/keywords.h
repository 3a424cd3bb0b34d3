#pragma once

#include <array>
#include <string_view>

// The keys of an entity that are not components.
namespace warren::authoring::keyword {

inline constexpr std::string_view kInherits = "Inherits";
inline constexpr std::string_view kChildren = "Children";
inline constexpr std::string_view kOverrides = "Overrides";
inline constexpr std::string_view kEntityWithId = "EntityWithID";
inline constexpr std::string_view kEvents = "InitializerEvents";
inline constexpr std::string_view kRemoveComponents = "RemoveComponents";
inline constexpr std::string_view kRemoveChildren = "RemoveChildren";
inline constexpr std::string_view kRenamedFrom = "RenamedFrom";
inline constexpr std::string_view kMerge = "~Merge";
inline constexpr std::string_view kName = "name";
inline constexpr std::string_view kParent = "parent";
/// Each is short for the field of that name in `warren.Persistence`.
inline constexpr std::string_view kPersisted = "persisted";
inline constexpr std::string_view kAlwaysRelevant = "alwaysRelevant";
/// Tells an editor which JSON Schema to use, and means nothing here.
inline constexpr std::string_view kJsonSchema = "$schema";

inline constexpr std::array kAll = {kInherits,  kChildren,         kOverrides,      kEntityWithId,
                                    kEvents,    kRemoveComponents, kRemoveChildren, kMerge,
                                    kName,      kParent,           kJsonSchema,     kRenamedFrom,
                                    kPersisted, kAlwaysRelevant};

/// The only key inside `~Merge`.
inline constexpr std::string_view kMergeTarget = "entityWithID";

}  // namespace warren::authoring::keyword
