#include "output/save_matching.h"

#include <map>
#include <string>
#include <unordered_map>
#include <utility>

namespace warren::authoring {
namespace {

/// The entities of one name and template that no path has matched.
struct Strays {
  std::size_t in_first = 0;
  std::vector<std::uint32_t> in_second;
};

std::pair<std::string, std::string_view> StrayKey(const SaveReading& save, std::uint32_t entity) {
  return {save.SegmentOf(entity), save.TemplateOf(entity)};
}

}  // namespace

std::vector<std::uint32_t> MatchEntities(const SaveReading& first, const SaveReading& second) {
  std::unordered_map<std::string_view, std::uint32_t> unmatched;
  for (std::uint32_t entity = 1; entity <= second.Image().Count(); ++entity) {
    unmatched.emplace(second.PathOf(entity), entity);
  }
  const auto take = [&](std::string_view path) -> std::uint32_t {
    const auto match = unmatched.extract(path);
    return match ? match.mapped() : 0;
  };
  std::vector<std::uint32_t> matches(first.Image().parents.size());
  std::map<std::pair<std::string, std::string_view>, Strays> strays;
  for (std::uint32_t entity = 1; entity < matches.size(); ++entity) {
    matches[entity] = take(first.PathOf(entity));
    if (matches[entity] == 0) ++strays[StrayKey(first, entity)].in_first;
  }
  for (const auto& [path, entity] : unmatched) {
    strays[StrayKey(second, entity)].in_second.push_back(entity);
  }
  // These have nothing to be known by.
  strays[{"_", ""}] = {};

  // A parent is numbered before its children.
  for (std::uint32_t entity = 1; entity < matches.size(); ++entity) {
    if (matches[entity] != 0) continue;
    if (const std::uint32_t parent = matches[first.Image().parents[entity]]; parent != 0) {
      const std::string& path = first.PathOf(entity);
      matches[entity] = take(second.PathOf(parent) + path.substr(path.rfind('/')));
    }
    const Strays& alike = strays[StrayKey(first, entity)];
    if (matches[entity] == 0 && alike.in_first == 1 && alike.in_second.size() == 1) {
      matches[entity] = take(second.PathOf(alike.in_second.front()));
    }
  }
  return matches;
}

}  // namespace warren::authoring
