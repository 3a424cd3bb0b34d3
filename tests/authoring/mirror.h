#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "authoring/workshop.h"
#include "warren/incremental_compiler.h"

namespace warren::test {

/// A project whose changes an incremental compiler follows.
class Mirror {
 public:
  /// Names are as for `Workshop::Path`.
  void Write(const std::string& name, const std::string& text) {
    if (!std::filesystem::exists(std::filesystem::path(shop.Path(name)).parent_path()))
      NameFolders();
    changed.insert(shop.Write(name, text));
  }
  void Remove(const std::string& name) {
    NameAllIn(name);
    std::filesystem::remove_all(shop.Path(name));
  }
  /// Does nothing where the file system refuses.
  void Rename(const std::string& from, const std::string& to) {
    NameAllIn(from);
    std::error_code refused;
    std::filesystem::rename(shop.Path(from), shop.Path(to), refused);
    NameAllIn(to);
  }

  /// Checks the sum of the updates against a fresh compilation, and returns what this one compiled
  /// or removed.
  std::set<std::string> Update() {
    std::set<std::string> names = UpdateOnly();
    const Compilation fresh = CompileTemplates(GarageSchema(), shop.options);
    EXPECT_EQ(compiler->Faults().ToString(), fresh.status.ToString());
    EXPECT_EQ(templates_.size(), fresh.templates.size());
    for (const Template& each : fresh.templates) {
      const auto found = templates_.find(each.name);
      EXPECT_TRUE(found != templates_.end() && found->second == each) << each.name;
    }
    return names;
  }
  std::set<std::string> UpdateOnly() {
    if (!compiler) compiler.emplace(GarageSchema(), shop.options);
    Recompilation update = compiler->Update(std::exchange(changed, {}));
    for (const std::string& name : update.removed) templates_.erase(name);
    for (Template& each : update.templates) {
      update.removed.insert(each.name);
      templates_[each.name] = each;
    }
    files_read = update.files_read.size();
    return update.removed;
  }

  Workshop shop;
  std::optional<IncrementalCompiler> compiler;
  std::set<std::string> changed;
  std::size_t files_read = 0;

 private:
  void NameFolders() {
    const TemplateOptions& options = shop.options;
    for (const auto& folders :
         {options.template_folders, options.dependency_folders, options.model_folders}) {
      changed.insert(folders.begin(), folders.end());
    }
  }
  void NameAllIn(const std::string& name) {
    changed.insert(shop.Path(name));
    if (!std::filesystem::is_directory(shop.Path(name))) return;
    NameFolders();
    for (const auto& entry : std::filesystem::recursive_directory_iterator(shop.Path(name)))
      changed.insert(entry.path().string());
  }

  std::map<std::string, Template> templates_;
};

/// A glTF model with one joint.
inline std::string ModelWith(const std::string& joint) {
  return R"({"asset": {"version": "2.0"}, "skins": [{"joints": [0]}], "nodes": [{"name": ")" +
         joint + "\"}]}";
}

}  // namespace warren::test
