#include "entities/skipped_files.h"

#include <algorithm>
#include <optional>

#include "entities/keywords.h"
#include "warren/platform/files.h"
#include "warren/template_inputs.h"

namespace warren::authoring {
namespace {

// Cheap for a folder full of art. More is read only of a file that is comments so far.
constexpr std::size_t kHeadBytes = 4096;
constexpr std::size_t kLongestName = 512;
constexpr std::size_t kMostHeadBytes = std::size_t{16} << 20U;

// Empty if the text starts with something else, and nothing if it ends too soon to tell.
std::optional<std::string_view> FirstKey(std::string_view text) {
  const auto skip_to = [&](std::size_t at) { text.remove_prefix(std::min(at, text.size())); };
  for (;;) {
    skip_to(text.find_first_not_of(" \t\n-[{\"'"));
    if (text.starts_with("/*")) {
      skip_to(std::min(text.find("*/"), text.size()) + 2);
    } else if (text.starts_with('#') || text.starts_with('%') || text.starts_with("//")) {
      skip_to(text.find('\n'));
    } else {
      break;
    }
  }
  const std::string_view key = text.substr(0, text.find_first_of("\"': \n"));
  skip_to(text.find_first_not_of("\"' ", key.size()));
  if (text.empty() && key.size() < kLongestName) return std::nullopt;
  return text.starts_with(':') ? key : std::string_view();
}

bool IsKeyOfEntity(std::string_view key, const Schema& schema) {
  const auto is_key = [&](std::string_view word) { return EqualIgnoringCase(word, key); };
  return std::any_of(keyword::kAll.begin(), keyword::kAll.end(), is_key) ||
         !schema.Candidates(key, TypeKind::kComponent).empty();
}

bool StartsAsTemplate(const std::string& path, const Schema& schema) {
  for (std::size_t size = kHeadBytes; size <= kMostHeadBytes; size *= 8) {
    const std::string head = platform::ReadFileStart(path, size);
    const SourceFile file(path, head);
    if (const auto key = FirstKey(file.Text())) return IsKeyOfEntity(*key, schema);
    if (head.size() < size) break;
  }
  return false;
}

}  // namespace

void WarnIfLikeTemplate(const std::string& path, const Schema& schema, Reporter& reporter) {
  if (!StartsAsTemplate(path, schema)) return;
  reporter.FileWarning(
      code::kSkipped, path,
      Cat("this looks like a template, but is skipped; end its name with ",
          QuoteChoices({std::begin(kTemplateExtensions), std::end(kTemplateExtensions)}),
          ", or move it out of the folder"));
}

}  // namespace warren::authoring
