#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "entities/draft.h"
#include "entities/entity_spec.h"
#include "yaml/document.h"

namespace warren::authoring {

/// One file of a template folder, and what has been worked out about it so far.
struct TemplateFile {
  enum class Stage : std::uint8_t { kListed, kReading, kRead };

  std::string name = {};
  std::string path = {};
  /// 0 for the module's own templates; otherwise its dependency folder's place, from 1.
  std::size_t tier = 0;
  /// The place of its template folder among all of them; nothing if it is in none.
  std::optional<std::size_t> folder = {};
  /// Its `name` key, when it was last read.
  std::string alias = {};

  // The rest lasts for one compilation.
  std::unique_ptr<Document> document = {};
  Stage stage = Stage::kListed;
  std::vector<EntitySpec> entries = {};
  /// Every base that it or one of its nested entities names.
  std::vector<EntitySpec::Base*> bases = {};
  /// Whether it or one of its bases has an error.
  bool failed = false;
  /// Whether part of its tree is missing after an error, so that a name may fail to match.
  bool incomplete = false;
  /// Whether it or one of its bases went past a limit, so that building on it is pointless.
  bool oversized = false;

  /// Its place in an order that puts bases before heirs.
  std::size_t order = 0;
  /// How many templates have still to start from `draft`.
  std::size_t heirs = 0;
  /// Whether a nested entity inherits it, so that `draft` is kept to the end.
  bool pinned = false;
  /// Its finished entity. Inheriting gives the same result without it, only more slowly.
  DraftPtr draft = {};
  /// The name of that entity, if it has one.
  std::optional<std::string_view> entity_name = {};
  /// Marks it during a search of the inheritance graph.
  std::size_t visit = 0;
};

/// A list of inherited templates, latest first, whose tail is shared with the bases'.
struct Lineage {
  TemplateFile* file;
  const Lineage* earlier;
  /// The greatest `order` from here on.
  std::size_t last_order;
};

}  // namespace warren::authoring
