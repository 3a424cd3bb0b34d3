#pragma once

#include <memory>
#include <memory_resource>
#include <optional>
#include <string>

#include "reporter.h"
#include "warren/authoring.h"
#include "yaml/yaml_node.h"

namespace warren::authoring {

/// A parsed YAML or JSON file. It owns its text and its nodes.
class Document {
 public:
  /// Reads and parses the file, reporting what is wrong with it. `unsaved` stands for its bytes.
  Document(const std::string& path, const TemplateLimits& limits, Reporter& reporter,
           const std::string* unsaved = nullptr);

  /// Null when the file could not be parsed. An empty file has a null node.
  const YamlNode* Root() const { return root_ ? &*root_ : nullptr; }
  /// Empty if the file could not be read.
  std::string_view Text() const { return file_ ? file_->Text() : std::string_view(); }

 private:
  std::optional<SourceFile> file_;
  std::pmr::monotonic_buffer_resource arena_;
  std::optional<YamlNode> root_;
};

}  // namespace warren::authoring
