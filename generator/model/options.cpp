#include "generator/model/options.h"

namespace warren::generator {
namespace {

constexpr unsigned kForFiles = NanopbOption::kFile;
constexpr unsigned kForMessages = kForFiles | NanopbOption::kMessage;
constexpr unsigned kForFields = kForMessages | NanopbOption::kField;
constexpr unsigned kForEnums = kForMessages | NanopbOption::kEnum;
constexpr unsigned kAnywhere = kForFields | kForEnums;

constexpr NanopbOption kNanopbOptions[] = {
    {"max_size", kForFields},
    {"max_length", kForFields},
    {"max_count", kForFields},
    {"max_count_enum", kForFields},
    {"fixed_count", kForFields},
    {"has_max_count", kForFields},
    {"fixed_length", kForFields},
    {"has_max_size", kForFields},
    {"int_size", kForFields},
    {"long_names", kForEnums},
    {"skip_message", kForMessages},
    {"include", kForFiles},
    {"has_onactivate", kForMessages},
    {"has_onloaded", kForMessages},
    {"has_ondeactivate", kForMessages},
    {"from_header", kForMessages},
    {"is_gamecomponent", kForMessages},
    {"lua_generate", kForEnums},
    {"lua_send", kForMessages},
    {"lua_receive", kForMessages},
    {"decoder", kAnywhere},
    {"fastpool_chunksize", kAnywhere},
    {"type", 0},
    {"packed_struct", 0},
    {"no_unions", 0},
    {"msgid", 0},
    {"packed_enum", 0},
    {"anonymous_oneof", 0},
    {"proto3", 0},
    {"enum_to_string", 0},
    {"mangle_names", 0},
    {"callback_datatype", 0},
    {"callback_function", 0},
    {"descriptorsize", 0},
    {"proto3_singular_msgs", 0},
    {"submsg_callback", 0},
    {"default_has", 0},
    {"package", 0},
    {"exclude", 0},
    {"type_override", 0},
    {"sort_by_tag", 0},
    {"fallback_type", 0},
    {"initializer", 0},
    {"label_override", 0},
    {"enum_validate", 0},
    {"discard_unused_automatic_types", 0},
    {"enum_intsize", 0},
    {"discard_deprecated", 0},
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
