#include "generator/model/documentation.h"

#include <algorithm>

#include "generator/model/strings.h"
#include "warren/text.h"

namespace warren::generator {
namespace {

std::string Tidy(std::string_view text, bool is_comment) {
  std::vector<std::string> lines;
  for (std::string_view line : Split(text, "\n")) {
    // What `///`, `/** */` and ruled lines leave at the start.
    if (is_comment) line.remove_prefix(std::min(line.find_first_not_of("/*!<"), line.size()));
    std::string& tidy = lines.emplace_back(Trim(line));
    const bool valid = IsValidUtf8(tidy);
    for (char& c : tidy) {
      const auto byte = static_cast<unsigned char>(c);
      if (byte < 0x20) c = ' ';
      if (byte >= 0x80 && !valid) c = '?';
    }
  }
  return std::string(Trim(Join(lines, "\n")));
}

}  // namespace

Documentation DocumentationOf(Model& model, const Declaration& declaration) {
  Documentation doc;
  if (const Option* english = declaration.options.Find("doc_en")) {
    doc.english = model.Keep(Tidy(english->Text(), false));
  } else if (!declaration.comment.empty()) {
    doc.english = model.Keep(Tidy(declaration.comment, true));
  }
  if (const Option* japanese = declaration.options.Find("doc_jp")) {
    doc.japanese = model.Keep(Tidy(japanese->Text(), false));
  }
  return doc;
}

}  // namespace warren::generator
