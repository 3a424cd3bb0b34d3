#pragma once

#include <set>
#include <string>
#include <string_view>

// What compiled templates depend on, for those who must know when to compile them again.
namespace warren {

inline constexpr std::string_view kTemplateExtensions[] = {".yml", ".yaml", ".json", ".prefab"};

/// The existing files that an importer's shell command names: its programs, scripts and settings.
/// With a script come those of its language in its folder, which it may import.
std::set<std::string> FilesOfImporter(std::string_view command);

}  // namespace warren
