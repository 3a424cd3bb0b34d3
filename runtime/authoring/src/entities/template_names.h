#pragma once

#include <set>
#include <string>
#include <string_view>

#include "yaml/document.h"

// The parts of a template's names.
namespace warren::authoring {

bool IsTemplateFile(std::string_view name);
/// Takes off only a template's extension, or `.vent`.
std::string_view WithoutExtension(std::string_view name);
/// What follows the last `separator`, or all of it.
std::string_view After(char separator, std::string_view name);
/// With its slash. Empty for a template that is in no subfolder.
std::string_view TopFolder(std::string_view name);
/// `module:`, in the one spelling that all of a module's share.
std::string ModuleKey(std::string_view name);
/// The value of the `name` key, or null.
const YamlNode* FindAlias(const Document& document);
/// The names that the file gives to a `LastingName`, anywhere.
std::set<std::string> FindLastingNames(const Document& document);

}  // namespace warren::authoring
