#pragma once

#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "entities/template_file.h"

namespace warren::authoring {

/// Template files by a name. Those that share one are in order of template folder and then of path,
/// whatever the order that they were added in.
class NameIndex {
  using Entry = std::pair<std::string, TemplateFile*>;
  struct Order {
    using is_transparent = void;
    bool operator()(const Entry& a, const Entry& b) const {
      return std::tie(a.first, a.second->folder, a.second->path) <
             std::tie(b.first, b.second->folder, b.second->path);
    }
    bool operator()(const Entry& a, std::string_view b) const { return a.first < b; }
    bool operator()(std::string_view a, const Entry& b) const { return a < b.first; }
  };
  using Entries = std::set<Entry, Order>;

 public:
  struct Range {
    Entries::const_iterator begin() const { return first; }
    Entries::const_iterator end() const { return last; }

    Entries::const_iterator first;
    Entries::const_iterator last;
  };

  void Add(const std::string& name, TemplateFile& file) { entries_.emplace(name, &file); }
  void Remove(const std::string& name, TemplateFile& file) { entries_.erase({name, &file}); }

  Range All() const { return {entries_.begin(), entries_.end()}; }
  Range All(std::string_view name) const {
    return {entries_.lower_bound(name), entries_.upper_bound(name)};
  }
  /// Null if there is none.
  TemplateFile* First(std::string_view name) const {
    const auto found = entries_.lower_bound(name);
    return found != entries_.end() && found->first == name ? found->second : nullptr;
  }

 private:
  Entries entries_;
};

}  // namespace warren::authoring
