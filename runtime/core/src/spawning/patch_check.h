#pragma once

#include <string_view>

#include "store/component_store.h"
#include "warren/template.h"

namespace warren::detail {

class Editor;

/// Checks a patch's shape and types against a world. Its values are checked when they are applied.
Status CheckPatch(const Editor& editor, const Patch& patch,
                  std::span<const std::string> type_names);

/// The store of a component in a checked patch, which may use an earlier name.
const ComponentStore& StoreOf(const Editor& editor, const ComponentPatch& component);

Diagnostic DanglingNodeReference(const TypeInfo& type);

/// An `Identifier` with this name, for a new node that has a name but no patch that writes it.
Result<Value> MakeIdentifier(const TypeInfo& type, std::string_view name);
bool NeedsIdentifier(const Editor& editor, const NodePatch& node);

/// Says, in each diagnostic, which template it is about.
Status InTemplate(std::string_view name, const Status& status);

}  // namespace warren::detail
