#include "tools/warren/layouts/layout_probe.h"

#include <map>
#include <utility>
#include <vector>

#include "generator/emit/cpp_types.h"
#include "generator/emit/emit.h"
#include "generator/emit/printer.h"
#include "tools/warren/layouts/debug_info.h"

namespace warren::command {
namespace {

using generator::Message;

constexpr std::string_view kProbe = "WarrenLayoutProbe";

std::vector<const Message*> MessagesOf(const generator::Model& model) {
  std::vector<const Message*> messages;
  for (const generator::File& file : model.files) {
    if (!file.requested) continue;
    for (const Message* message : file.ordered) {
      if (message->entry_of == nullptr) messages.push_back(message);
    }
  }
  return messages;
}

bool IsRecord(Tag tag) {
  return tag == Tag::kStruct || tag == Tag::kClass || tag == Tag::kUnion ||
         tag == Tag::kEnumeration;
}

/// Writes the layouts of the types that it is given, and of all that they reach.
class LayoutWriter {
 public:
  explicit LayoutWriter(const DebugInfo& entries) : entries_(entries) {}

  /// Null for `void`.
  const DebugEntry* Follow(const DebugEntry& entry, Attribute attribute = Attribute::kType) const {
    const auto found = entries_.find(entry.Number(attribute));
    return found != entries_.end() ? &found->second : nullptr;
  }

  /// The type's name, without aliases and qualifiers. Each record in it is written by `Finish`,
  /// under the `owner` that mentions it first. An unnamed one is called after its `use`.
  std::string Mention(const DebugEntry* type, const std::string& owner, const std::string& use) {
    if (type == nullptr) return "void";
    if (IsRecord(type->tag)) {
      const auto [known, added] = names_.try_emplace(type);
      if (!added) return known->second;
      waiting_.emplace_back(type, owner);
      return known->second = type->name.empty() && !type->Has(Attribute::kSpecification)
                                 ? use
                                 : QualifiedName(*type);
    }
    if (!type->Has(Attribute::kType) && type->tag != Tag::kTypedef && !type->name.empty()) {
      return std::string(type->name);
    }
    return Mention(Follow(*type), owner, use) + Suffix(*type, owner, use);
  }

  void Heading(std::string_view owner, std::string_view record) {
    text_ += Cat("\t", owner, "\t", record, "\n");
  }
  void Fact(std::string_view subject, std::string_view value) {
    text_ += Cat(subject, "\t", value, "\n");
  }

  std::string Finish() {
    // Writing one record adds others, so this cannot be a loop over a range.
    for (std::size_t next = 0; next < waiting_.size();) {
      const auto [record, owner] = waiting_[next++];
      if (record->Has(Attribute::kDeclaration)) continue;
      const std::size_t before = text_.size();
      WriteRecord(*record, owner);
      // The name of a standard type says all that matters, and its holder has its size.
      if (names_[record].starts_with("std::")) text_.resize(before);
    }
    return text_;
  }

 private:
  std::string QualifiedName(const DebugEntry& type) const {
    const DebugEntry* declared = Follow(type, Attribute::kSpecification);
    const DebugEntry* scope = declared != nullptr ? declared : &type;
    std::string name(scope->name);
    while ((scope = scope->parent) != nullptr) {
      if (scope->tag == Tag::kNamespace || IsRecord(scope->tag)) {
        name = Cat(scope->name, "::", name);
      }
    }
    return name;
  }

  std::string Suffix(const DebugEntry& type, const std::string& owner, const std::string& use) {
    if (type.tag == Tag::kPointer) return "*";
    if (type.tag == Tag::kMemberPointer) return "::*";
    if (type.tag == Tag::kReference || type.tag == Tag::kRvalueReference) return "&";
    std::string extents;
    std::vector<std::string> parameters;
    for (const DebugEntry* part : type.children) {
      if (part->tag == Tag::kParameter) parameters.push_back(Mention(Follow(*part), owner, use));
      if (part->tag != Tag::kExtent) continue;
      const bool bounded = part->Has(Attribute::kUpperBound);
      extents += Cat(
          "[", bounded ? part->Number(Attribute::kUpperBound) + 1 : part->Number(Attribute::kCount),
          "]");
    }
    return type.tag == Tag::kFunctionType ? Cat("(", generator::Join(parameters, ", "), ")")
                                          : extents;
  }

  static std::string PlaceOf(const DebugEntry& member) {
    // Compilers count a bit-field's place from its word, or from the start of the record.
    const std::uint64_t bits = member.Number(Attribute::kDataBitOffset);
    std::string place = Cat(" at byte ", member.Number(Attribute::kMemberOffset) + bits / 8);
    if (!member.Has(Attribute::kBitSize)) return place;
    return Cat(place, ", ", member.Number(Attribute::kBitSize), " bits from bit ",
               member.Number(Attribute::kBitOffset) + bits % 8);
  }

  void WriteRecord(const DebugEntry& record, const std::string& owner) {
    const std::string name = names_[&record];
    Heading(owner, name);
    std::size_t unnamed = 0;
    std::size_t virtuals = 0;
    for (const DebugEntry* part : record.children) {
      const bool field = part->tag == Tag::kMember && !part->Has(Attribute::kDeclaration);
      if (field || part->tag == Tag::kBase) {
        const std::string label = part->name.empty() ? Cat("#", ++unnamed) : Cat(part->name);
        Fact(field ? Cat("the member '", label, "'") : Cat("the base ", label),
             Mention(Follow(*part), owner, Cat(name, "::", label)) + PlaceOf(*part));
      } else if (part->tag == Tag::kEnumerator) {
        Fact(Cat("the value '", part->name, "'"),
             std::to_string(static_cast<std::int64_t>(part->Number(Attribute::kConstant))));
      } else if (part->tag == Tag::kFunction && part->Has(Attribute::kVirtuality)) {
        Fact(Cat("the virtual function #", ++virtuals), Signature(*part, owner, name));
      } else {
        MentionArguments(*part, owner, name);
      }
    }
    Fact("the size", Cat(record.Number(Attribute::kByteSize), " bytes"));
    if (record.Has(Attribute::kAlignment)) {
      Fact("the declared alignment", Cat(record.Number(Attribute::kAlignment), " bytes"));
    }
  }

  std::string Signature(const DebugEntry& function, const std::string& owner,
                        const std::string& use) {
    std::vector<std::string> parameters;
    for (const DebugEntry* part : function.children) {
      if (part->tag == Tag::kParameter) parameters.push_back(Mention(Follow(*part), owner, use));
    }
    return Cat(Mention(Follow(function), owner, use), " ", function.name, "(",
               generator::Join(parameters, ", "), ")");
  }

  /// A container may keep its elements in raw bytes, so only its arguments lead to them.
  void MentionArguments(const DebugEntry& part, const std::string& owner, const std::string& use) {
    if (part.tag == Tag::kTemplateType) Mention(Follow(part), owner, Cat(use, "::", part.name));
    if (part.tag != Tag::kTemplatePack) return;
    for (const DebugEntry* argument : part.children) MentionArguments(*argument, owner, use);
  }

  const DebugInfo& entries_;
  std::map<const DebugEntry*, std::string> names_;
  std::vector<std::pair<const DebugEntry*, std::string>> waiting_;
  std::string text_;
};

/// What generated code relies on besides the struct.
void WriteOptions(const Message& message, bool has_runtime_data, LayoutWriter& out) {
  const TypeInfo& type = message.info;
  out.Heading(type.full_name, Cat("the schema of ", type.full_name));
  const char* other_kind = type.kind == TypeKind::kEvent ? "event" : "struct";
  out.Fact("the kind", Cat(type.multi ? "multi " : "", type.sparse ? "sparse " : "",
                           type.kind == TypeKind::kComponent ? "component" : other_kind));
  if (has_runtime_data) out.Fact("RuntimeData", "declared");
  for (const generator::Field& field : message.fields) {
    if (field.info.shape != FieldShape::kOneof) continue;
    out.Fact(Cat("the number of '", field.info.name, "'"), Cat(field.info.number));
  }
}

}  // namespace

std::string EmitLayoutProbe(const generator::Model& model) {
  generator::Printer out;
  out.Line(generator::Banner("a module's schemas"));
  out.Line(generator::IncludeLine("warren/warren.h"));
  for (const generator::File& file : model.files) {
    if (file.requested) out.Line(generator::IncludeLine(generator::HeaderName(file)));
  }
  out.Blank();
  out.Line("template <class T>");
  out.Line("using WarrenDataOrChar = std::conditional_t<warren::detail::HasRuntimeData<T>(), ",
           "warren::RuntimeData<T>, char>;");
  out.Blank();
  out.Open("struct ", kProbe, " {");
  std::size_t index = 0;
  for (const Message* message : MessagesOf(model)) {
    const std::string type = generator::TypeOf(*message);
    out.Line(type, " value_", index, ";");
    out.Line("WarrenDataOrChar<", type, "> data_", index, ";");
    ++index;
  }
  out.Line("warren::detail::SystemEntry entry;");
  out.Line("warren::World world;");
  out.Line("warren::Commands commands;");
  out.Line("warren::EventManager events;");
  out.Close("};");
  out.Line(kProbe, "* warren_layout_probe;");
  return out.Finish();
}

std::optional<std::string> DescribeLayouts(const generator::Model& model,
                                           const std::string& object) {
  const std::optional<DebugInfo> entries = ReadDebugInfo(object);
  if (!entries) return std::nullopt;
  std::vector<const DebugEntry*> members;
  for (const auto& [offset, entry] : *entries) {
    if (entry.tag == Tag::kMember && entry.parent->name == kProbe) members.push_back(&entry);
  }
  const std::vector<const Message*> messages = MessagesOf(model);
  if (members.size() <= 2 * messages.size()) return std::nullopt;

  LayoutWriter out(*entries);
  auto member = members.begin();
  const auto mention_next = [&](const std::string& owner) {
    return out.Mention(out.Follow(**member++), owner, owner);
  };
  for (const Message* message : messages) {
    const std::string name(message->info.full_name);
    mention_next(name);
    WriteOptions(*message, mention_next(Cat("RuntimeData<", name, ">")) != "char", out);
  }
  while (member != members.end()) mention_next("Warren's own types");
  return out.Finish();
}

}  // namespace warren::command
