#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

// Paths of entities' names, such as `turret/barrel`. A name may itself hold slashes, so each step
// takes the child with the longest name that the path starts with.
namespace warren::detail {

/// The longest start of `path` that is several whole segments, of at most `longest` bytes, and that
/// `is_name` accepts. Without one, its first segment.
template <class IsName>
std::string_view FirstName(std::string_view path, std::size_t longest, IsName is_name) {
  const std::size_t first = path.find('/');
  for (std::size_t end = std::min<std::size_t>(path.size(), longest); end > first; --end) {
    const std::string_view name = path.substr(0, end);
    if ((end == path.size() || path[end] == '/') && is_name(name)) return name;
  }
  return path.substr(0, first);
}

/// What follows `name`, which the path starts with, and its slash.
inline std::string_view AfterName(std::string_view path, std::string_view name) {
  return path.substr(std::min<std::size_t>(path.size(), name.size() + 1));
}

/// Takes one step among the siblings from `child` on, and removes it from `path`. 0 is no sibling.
template <class Id, class Next, class NameOf>
Id TakeChild(std::string_view& path, Id child, Next next, NameOf name_of) {
  Id best = 0;
  std::string_view taken;
  for (; child != 0 && taken.size() < path.size(); child = next(child)) {
    const auto& name = name_of(child);
    if ((best == 0 || name.size() > taken.size()) && path.starts_with(name) &&
        (name.size() == path.size() || path[name.size()] == '/')) {
      best = child;
      taken = path.substr(0, name.size());
    }
  }
  path = AfterName(path, taken);
  return best;
}

}  // namespace warren::detail
