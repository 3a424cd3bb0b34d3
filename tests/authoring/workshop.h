#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "warren/authoring.h"

namespace warren::test {

/// A file or folder under tests/authoring.
std::string AuthoringData(std::string_view relative);

/// A file or folder of the shared corpus, or empty when that is absent.
std::string CorpusPath(std::string_view relative);

/// The types of tests/authoring/proto, and the built-in ones.
const Schema& GarageSchema();

/// A temporary project, which is deleted with this object.
class Workshop {
 public:
  Workshop();
  Workshop(const Workshop&) = delete;
  Workshop& operator=(const Workshop&) = delete;
  ~Workshop();

  /// A file of the template folder; or, after `@`, one beside that folder.
  std::string Path(std::string_view name) const;
  /// Returns the path. `@defaults.yml` becomes the defaults file.
  std::string Write(std::string_view name, std::string_view bytes);

  /// Compiles one file against `GarageSchema`.
  Compilation Compile(std::string_view name) const;

  TemplateOptions options;

 private:
  std::filesystem::path root_;
};

}  // namespace warren::test
