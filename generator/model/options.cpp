#include "generator/model/options.h"

namespace warren::generator {
namespace {

using enum NanopbOption::Type;
constexpr unsigned kForFiles = NanopbOption::kFile;
constexpr unsigned kForMessages = kForFiles | NanopbOption::kMessage;
constexpr unsigned kForFields = kForMessages | NanopbOption::kField;
constexpr unsigned kForEnums = kForMessages | NanopbOption::kEnum;
constexpr unsigned kAnywhere = kForFields | kForEnums;

constexpr NanopbOption kNanopbOptions[] = {
    {"max_size", kInteger, kForFields},
    {"max_length", kInteger, kForFields},
    {"max_count", kInteger, kForFields},
    {"max_count_enum", kText, kForFields},
    {"fixed_count", kBool, kForFields},
    {"has_max_count", kBool, kForFields},
    {"fixed_length", kBool, kForFields},
    {"has_max_size", kBool, kForFields},
    {"int_size", kIntSize, kForFields},
    {"long_names", kBool, kForEnums},
    {"skip_message", kBool, kForMessages},
    {"include", kText, kForFiles},
    {"has_onactivate", kBool, kForMessages},
    {"has_onloaded", kBool, kForMessages},
    {"has_ondeactivate", kBool, kForMessages},
    {"from_header", kText, kForMessages},
    {"is_gamecomponent", kBool, kForMessages},
    {"lua_generate", kBool, kForEnums},
    {"lua_send", kBool, kForMessages},
    {"lua_receive", kBool, kForMessages},
    {"decoder", kText, kAnywhere},
    {"fastpool_chunksize", kInteger, kAnywhere},
    {"type", kIgnored, 0},
    {"packed_struct", kIgnored, 0},
    {"no_unions", kIgnored, 0},
    {"msgid", kIgnored, 0},
    {"packed_enum", kIgnored, 0},
    {"anonymous_oneof", kIgnored, 0},
    {"proto3", kIgnored, 0},
    {"enum_to_string", kIgnored, 0},
    {"mangle_names", kIgnored, 0},
    {"callback_datatype", kIgnored, 0},
    {"callback_function", kIgnored, 0},
    {"descriptorsize", kIgnored, 0},
    {"proto3_singular_msgs", kIgnored, 0},
    {"submsg_callback", kIgnored, 0},
    {"default_has", kIgnored, 0},
    {"package", kIgnored, 0},
    {"exclude", kIgnored, 0},
    {"type_override", kIgnored, 0},
    {"sort_by_tag", kIgnored, 0},
    {"fallback_type", kIgnored, 0},
    {"initializer", kIgnored, 0},
    {"label_override", kIgnored, 0},
    {"enum_validate", kIgnored, 0},
    {"discard_unused_automatic_types", kIgnored, 0},
    {"enum_intsize", kIgnored, 0},
    {"discard_deprecated", kIgnored, 0},
};

// A project's own copy of an options file may give an option another type, so none is assumed.
template <class T>
T ValueOr(const Option& option, T otherwise) {
  const T* value = std::get_if<T>(&option.value);
  return value != nullptr ? *value : otherwise;
}

}  // namespace

std::int64_t Option::Integer() const { return ValueOr<std::int64_t>(*this, 0); }

double Option::Number() const { return ValueOr<double>(*this, 0); }

std::string_view Option::Text() const {
  const std::string* text = std::get_if<std::string>(&value);
  return text != nullptr ? *text : std::string_view();
}

const Option* Options::Find(std::string_view name) const {
  for (auto option = list.rbegin(); option != list.rend(); ++option) {
    if (option->name == name) return &*option;
  }
  return nullptr;
}

const Option* Options::Flag(std::string_view name) const {
  const Option* option = Find(name);
  return option != nullptr && ValueOr(*option, false) ? option : nullptr;
}

std::vector<const Option*> Options::All(std::string_view name) const {
  std::vector<const Option*> values;
  for (const Option& option : list) {
    if (option.name == name) values.push_back(&option);
  }
  return values;
}

std::span<const NanopbOption> NanopbOptions() { return kNanopbOptions; }

const NanopbOption* FindNanopbOption(std::string_view name) {
  for (const NanopbOption& option : kNanopbOptions) {
    if (option.name == name) return &option;
  }
  return nullptr;
}

}  // namespace warren::generator
