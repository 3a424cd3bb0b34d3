#include "generator/emit/printer.h"

#include <algorithm>

#include "warren/text.h"

namespace warren::generator {
namespace {

constexpr std::size_t kColumns = 100;

struct Break {
  /// Of a space; zero for none.
  std::size_t at = 0;
  /// How many brackets are open there.
  int depth = 0;
};

/// Of the breaks that fit, the last of those in the fewest brackets; or else the first of all.
Break FindBreak(std::string_view line, int depth, std::size_t width) {
  Break best;
  int best_cost = 0;
  bool quoted = false;
  for (std::size_t i = 0; i + 1 < line.size() && (best.at == 0 || i < width); ++i) {
    const char c = line[i];
    if (c == '"') quoted = !quoted;
    if (quoted) {
      i += c == '\\' ? 1 : 0;
      continue;
    }
    if (c == '(' || c == '{' || c == '<') ++depth;
    if (c == ')' || c == '}' || c == '>') --depth;
    if (line[i + 1] != ' ' || (c != ',' && c != '=' && c != '|')) continue;
    // What an equals sign introduces is best kept beside it, unless that is a whole statement.
    const int cost = c == '=' && depth > 0 ? 2 * depth + 3 : 2 * depth;
    if (best.at == 0 || cost <= best_cost) {
      best = {i + 1, depth};
      best_cost = cost;
    }
  }
  return best;
}

}  // namespace

void Printer::Close(std::string_view text) {
  indent_ -= 2;
  blank_ = false;
  if (text_.ends_with("{\n")) {
    text_.insert(text_.size() - 1, text);
  } else {
    Write(text);
  }
}

void Printer::Comment(std::string_view text) {
  if (text.empty()) return;
  for (std::string_view line : Split(text, "\n")) {
    // A backslash at the end, or its trigraph, would make the next line a comment too.
    while (line.ends_with('\\') || line.ends_with("?\?/") || line.ends_with(' ')) {
      line.remove_suffix(1);
    }
    WriteUnbroken(indent_, Cat(line.empty() ? "///" : "/// ", line));
  }
}

void Printer::EnterNamespace(std::string_view name) {
  if (name.starts_with("::")) name.remove_prefix(2);
  if (name == namespace_) return;
  Blank();
  if (!namespace_.empty()) Line("}  // namespace ", namespace_);
  namespace_ = name;
  Blank();
  if (!name.empty()) Line("namespace ", name, " {");
  Blank();
}

std::string Printer::Finish() {
  EnterNamespace({});
  return std::move(text_);
}

void Printer::Write(std::string_view line) {
  std::size_t indent = indent_;
  std::size_t hanging = line.starts_with('{') ? 0 : 4;
  int depth = 0;
  while (indent + line.size() > kColumns && !line.starts_with("//") && !line.starts_with('#')) {
    const Break next = FindBreak(line, depth, kColumns - std::min(indent, kColumns));
    if (next.at == 0) break;
    WriteUnbroken(indent, line.substr(0, next.at));
    line.remove_prefix(next.at + 1);
    if (next.depth == 0) hanging = 4;
    depth = next.depth;
    indent = indent_ + hanging + static_cast<std::size_t>(std::clamp(depth, 0, 8));
  }
  WriteUnbroken(indent, line);
}

void Printer::WriteUnbroken(std::size_t indent, std::string_view line) {
  if (blank_) text_ += '\n';
  blank_ = false;
  text_.append(indent, ' ').append(line) += '\n';
}

std::string Quote(std::string_view bytes) {
  const bool is_text = IsValidUtf8(bytes);
  std::string literal = "\"";
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    if (c == '\n') {
      literal += "\\n";
    } else if (c == '"' || c == '\\' || (c == '?' && literal.back() == '?')) {
      literal += {'\\', c};
    } else if (byte < 0x20 || byte == 0x7F || (byte > 0x7F && !is_text)) {
      literal += Cat("\\", byte / 64, byte / 8 % 8, byte % 8);
    } else {
      literal += c;
    }
  }
  return literal + '"';
}

std::string IncludeLine(std::string_view header) {
  return header.starts_with('<') ? Cat("#include ", header) : Cat("#include \"", header, "\"");
}

}  // namespace warren::generator
