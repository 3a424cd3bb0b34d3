#include "generator/emit/schema_text.h"

#include "generator/emit/printer.h"
#include "warren/text.h"

namespace warren::generator {
namespace {

std::string ValuesText(const Field& field, const std::vector<Constant>& values);

std::string ZeroText(const Field& field) {
  if (field.IsText()) return "\"\"";
  if (field.info.kind == FieldKind::kBool) return "false";
  if (field.enumeration != nullptr) return std::string(field.enumeration->values.front().info.name);
  return IsNumber(field.info.kind) ? "0" : "{}";
}

std::string MessageText(const Message& message, const Constant& value) {
  std::vector<std::string> parts;
  for (const Field& field : message.fields) {
    const std::size_t before = parts.size();
    for (const FieldValues& set : value.fields) {
      if (set.field != &field) continue;
      parts.push_back(Cat(message.entry_of != nullptr ? "" : Cat(field.info.name, ": "),
                          ValuesText(field, set.values)));
    }
    if (message.entry_of != nullptr && parts.size() == before) parts.push_back(ZeroText(field));
  }
  return message.entry_of != nullptr ? Join(parts, ": ") : Cat("{", Join(parts, ", "), "}");
}

std::string ValueText(const Field& field, const Constant& value) {
  const Scalar& scalar = value.scalar;
  if (field.message != nullptr) return MessageText(*field.message, value);
  if (const auto* text = std::get_if<std::string>(&scalar)) return Quote(*text);
  if (const auto* truth = std::get_if<bool>(&scalar)) return *truth ? "true" : "false";
  if (const auto* natural = std::get_if<std::uint64_t>(&scalar)) return Cat(*natural);
  if (const auto* real = std::get_if<double>(&scalar)) {
    return field.info.kind == FieldKind::kFloat ? FormatNumber(static_cast<float>(*real))
                                                : FormatNumber(*real);
  }
  const std::int64_t integer = std::get<std::int64_t>(scalar);
  if (field.enumeration == nullptr) return Cat(integer);
  for (const EnumValue& known : field.enumeration->values) {
    if (known.info.number == integer) return std::string(known.info.name);
  }
  return Cat(integer);
}

std::string ValuesText(const Field& field, const std::vector<Constant>& values) {
  std::vector<std::string> parts;
  parts.reserve(values.size());
  for (const Constant& value : values) parts.push_back(ValueText(field, value));
  if (field.info.shape == FieldShape::kMap) return Cat("{", Join(parts, ", "), "}");
  return field.IsRepeated() ? Cat("[", Join(parts, ", "), "]") : parts.front();
}

class OptionList {
 public:
  void Flag(std::string_view name, bool set) {
    if (set) list_.emplace_back(name);
  }
  void Value(std::string_view name, const std::string& value, bool set) {
    Flag(Cat(name, " = ", value), set);
  }
  std::vector<std::string> Finish(std::span<const std::string_view> earlier_names) {
    for (const std::string_view name : earlier_names) Value("renamed_from", Cat(name), true);
    return std::move(list_);
  }

 private:
  std::vector<std::string> list_;
};

}  // namespace

std::string DefaultText(const Field& field) {
  if (!field.initial.empty()) return ValuesText(field, field.initial);
  const bool has_zero = field.message == nullptr && field.info.kind != FieldKind::kEntity;
  return has_zero && !field.IsRepeated() ? ZeroText(field) : "";
}

std::vector<std::string> OptionsText(const Field& field) {
  const FieldInfo& info = field.info;
  OptionList options;
  options.Flag(Cat("oneof ", info.oneof), !info.oneof.empty());
  options.Value("max_count", Cat(info.max_count), info.max_count != 0);
  options.Flag("fixed_count", info.shape == FieldShape::kArray);
  options.Value("max_size", Cat(info.max_size), info.max_size != 0);
  options.Flag("fixed_length", info.fixed_length);
  options.Value("int_size", Cat("IS_", info.bits),
                info.bits != 0 && !KindName(info.kind).ends_with(Cat(info.bits)));
  options.Value("min", FormatNumber(info.min), info.has_min);
  options.Value("max", FormatNumber(info.max), info.has_max);
  options.Value("precision", FormatNumber(info.precision), info.precision != 0);
  options.Flag("owner_only", info.owner_only);
  options.Flag("transient", info.transient);
  options.Flag("state", info.state);
  options.Flag("model", info.model);
  options.Value("link", std::string(kLinkRuleNames[static_cast<std::size_t>(info.link)]),
                info.link != LinkRule::kNone);
  return options.Finish(info.renamed_from);
}

std::vector<std::string> OptionsText(const Message& message) {
  const TypeInfo& info = message.info;
  OptionList options;
  options.Flag("multi", info.multi);
  options.Flag("sparse", info.sparse);
  options.Flag("transient", info.transient);
  options.Flag("indivisible", info.indivisible);
  options.Flag("replicate", info.replicate);
  options.Flag("from_client", info.from_client);
  options.Flag("owner_only", info.owner_only);
  options.Flag("input", info.input);
  options.Flag("lua_generate", info.lua_generate);
  options.Flag("lua_send", info.lua_send);
  options.Flag("lua_receive", info.lua_receive);
  options.Flag("has_onactivate", (message.traits & detail::kOnActivateTrait) != 0);
  options.Flag("has_onloaded", (message.traits & detail::kOnLoadedTrait) != 0);
  options.Flag("has_ondeactivate", (message.traits & detail::kOnDeactivateTrait) != 0);
  options.Value("from_header", message.from_header, !message.from_header.empty());
  return options.Finish(info.renamed_from);
}

}  // namespace warren::generator
