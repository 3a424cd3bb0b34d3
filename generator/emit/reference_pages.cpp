#include "generator/emit/reference_pages.h"

#include <algorithm>

#include "generator/emit/schema_text.h"
#include "generator/model/strings.h"

namespace warren::generator {
namespace {

struct Phrase {
  std::string_view english;
  std::string_view japanese;
};

constexpr Phrase kTitle = {"Schema reference", "スキーマリファレンス"};
constexpr Phrase kKinds[] = {
    {"Struct", "構造体"}, {"Component", "コンポーネント"}, {"Event", "イベント"}};
constexpr Phrase kKindLists[] = {
    {"Structs", "構造体"}, {"Components", "コンポーネント"}, {"Events", "イベント"}};
constexpr Phrase kEnum = {"Enum", "列挙型"};
constexpr Phrase kFlags = {"Flags", "フラグ"};
constexpr Phrase kEnums = {"Enums", "列挙型"};
constexpr Phrase kName = {"Name", "名前"};
constexpr Phrase kNumber = {"Number", "番号"};
constexpr Phrase kType = {"Type", "型"};
constexpr Phrase kDefault = {"Default", "既定値"};
constexpr Phrase kOptions = {"Options", "オプション"};
constexpr Phrase kDescription = {"Description", "説明"};
constexpr Phrase kExtends = {"Extends", "継承元"};
constexpr Phrase kNeeds = {"Needs", "必要なコンポーネント"};

std::string Code(std::string_view text) {
  if (text.empty()) return {};
  return text.find('`') == std::string_view::npos ? Cat("`", text, "`") : Cat("`` ", text, " ``");
}

std::string Row(const std::vector<std::string>& cells) {
  std::string row = "|";
  for (const std::string& cell : cells) {
    row += ' ';
    for (const char c : cell) row += c == '|' ? "\\|" : std::string(1, c == '\n' ? ' ' : c);
    row += " |";
  }
  return row + "\n";
}

/// A link to a type's heading, from a page that is `depth` folders down.
template <class T>
std::string Link(const T& type, std::size_t depth) {
  std::string target;
  for (std::size_t i = 0; i < depth; ++i) target += "../";
  for (const char c : type.file->name) target += c == ' ' ? "%20" : std::string(1, c);
  target += ".md#";
  for (const char c : type.info.full_name) {
    if (c != '.') target += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return Cat("[", type.info.full_name, "](", target, ")");
}

std::string TypeCell(const Field& field, std::size_t depth) {
  if (field.info.shape == FieldShape::kMap) {
    const std::vector<Field>& halves = field.message->fields;
    return Cat("map&lt;", TypeCell(halves[0], depth), ", ", TypeCell(halves[1], depth), "&gt;");
  }
  return Cat(field.IsRepeated()                          ? "repeated "
             : field.info.shape == FieldShape::kOptional ? "optional "
                                                         : "",
             field.message != nullptr       ? Link(*field.message, depth)
             : field.enumeration != nullptr ? Link(*field.enumeration, depth)
                                            : std::string(KindName(field.info.kind)));
}

std::string CodeList(std::vector<std::string> items) {
  for (std::string& item : items) item = Code(item);
  return Join(items, ", ");
}

class Writer {
 public:
  explicit Writer(Language language) : japanese_(language == Language::kJapanese) {}

  std::string Page(const File& file) const {
    const auto depth =
        static_cast<std::size_t>(std::count(file.name.begin(), file.name.end(), '/'));
    std::string page = Cat("# ", file.name, "\n", Paragraph(Text(file.doc)));
    for (const Message& message : file.messages) {
      if (!message.skipped && message.entry_of == nullptr) page += Section(message, depth);
    }
    for (const Enum& enumeration : file.enums) page += Section(enumeration);
    return page;
  }

  std::string Index(const Model& model) const {
    std::map<TypeKind, std::map<std::string_view, std::string>> types;
    std::map<std::string_view, std::string> enums;
    const auto row = [this](const auto& type) {
      const std::string text = Text(type.info.doc);
      return Row({Link(type, 0), text.substr(0, text.find("\n\n"))});
    };
    for (const File& file : model.files) {
      for (const Message* type : file.ordered) {
        if (type->entry_of == nullptr) types[type->info.kind][type->info.full_name] = row(*type);
      }
      for (const Enum& type : file.enums) enums[type.info.full_name] = row(type);
    }
    std::string page = Cat("# ", Say(kTitle), "\n");
    const auto list = [&](const Phrase& title, const auto& rows) {
      if (!rows.empty()) page += Cat("\n## ", Say(title), "\n", Head({kName, kDescription}));
      for (const auto& [name, text] : rows) page += text;
    };
    for (const TypeKind kind : {TypeKind::kComponent, TypeKind::kEvent, TypeKind::kStruct}) {
      list(kKindLists[static_cast<std::size_t>(kind)], types[kind]);
    }
    list(kEnums, enums);
    return page;
  }

 private:
  std::string_view Say(const Phrase& phrase) const {
    return japanese_ ? phrase.japanese : phrase.english;
  }

  std::string Text(const Documentation& doc) const {
    const bool use_japanese = japanese_ ? !doc.japanese.empty() : doc.english.empty();
    // A comment's `<T>` is not HTML, and Markdown leaves it alone only inside backticks.
    std::string text;
    bool in_code = false;
    for (const char c : use_japanese ? doc.japanese : doc.english) {
      if (c == '`') in_code = !in_code;
      text += c == '<' && !in_code ? "&lt;" : std::string(1, c);
    }
    return text;
  }

  static std::string Paragraph(const std::string& text) {
    return text.empty() ? "" : Cat("\n", text, "\n");
  }

  std::string Head(std::initializer_list<Phrase> columns) const {
    std::vector<std::string> names;
    for (const Phrase& column : columns) names.emplace_back(Say(column));
    return Cat("\n", Row(names), Row(std::vector<std::string>(names.size(), "---")));
  }

  std::string Section(const Message& message, std::size_t depth) const {
    const TypeInfo& info = message.info;
    std::string text =
        Cat("\n## ", info.full_name, "\n\n*", Say(kKinds[static_cast<std::size_t>(info.kind)]),
            "*\n", Paragraph(Text(info.doc)));
    std::vector<std::string> facts;
    const auto fact = [&](const Phrase& label, const std::string& value) {
      if (!value.empty()) facts.push_back(Cat("- ", Say(label), ": ", value));
    };
    std::vector<std::string> needs;
    for (const Message* needed : message.needs) needs.push_back(Link(*needed, depth));
    if (message.Base() != nullptr) fact(kExtends, Link(*message.Base(), depth));
    fact(kNeeds, Join(needs, ", "));
    fact(kOptions, CodeList(OptionsText(message)));
    text += Paragraph(Join(facts, "\n"));

    std::string rows;
    for (const Field& field : message.fields) {
      if (field.IsBase()) continue;
      rows += Row({Code(field.info.name), Cat(field.info.number), TypeCell(field, depth),
                   Code(DefaultText(field)), CodeList(OptionsText(field)), Text(field.info.doc)});
    }
    if (rows.empty()) return text;
    return text + Head({kName, kNumber, kType, kDefault, kOptions, kDescription}) + rows;
  }

  std::string Section(const Enum& enumeration) const {
    const EnumInfo& info = enumeration.info;
    std::string text = Cat("\n## ", info.full_name, "\n\n*", Say(info.flags ? kFlags : kEnum),
                           "*\n", Paragraph(Text(info.doc)), Head({kName, kNumber, kDescription}));
    for (const EnumValue& value : enumeration.values) {
      text += Row({Code(value.info.name), Cat(value.info.number), Text(value.info.doc)});
    }
    return text;
  }

  bool japanese_;
};

}  // namespace

std::map<std::string, std::string> EmitReferencePages(const Model& model, Language language) {
  const Writer writer(language);
  std::map<std::string, std::string> pages = {{"README.md", writer.Index(model)}};
  for (const File& file : model.files) pages[file.name + ".md"] = writer.Page(file);
  return pages;
}

}  // namespace warren::generator
