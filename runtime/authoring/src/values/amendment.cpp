#include "values/amendment.h"

#include <algorithm>
#include <array>

#include "values/scalar_reader.h"
#include "warren/text.h"

namespace warren::authoring {
namespace {

constexpr std::array<std::string_view, 2> kAmendmentKeys = {"append", "remove"};

// Its place in kAmendmentKeys, or their number.
std::size_t FindAmendmentKey(std::string_view key) {
  std::size_t i = 0;
  while (i < kAmendmentKeys.size() && !EqualIgnoringCase(key, kAmendmentKeys[i])) ++i;
  return i;
}

bool NamesField(const TypeInfo& type, std::string_view key) {
  return std::any_of(type.fields.begin(), type.fields.end(), [&](const FieldInfo& field) {
    return EqualIgnoringCase(field.name, key) ||
           std::count(field.renamed_from.begin(), field.renamed_from.end(), key) != 0;
  });
}

}  // namespace

bool IsAmendment(const YamlNode& node, const TypeInfo* message) {
  return std::any_of(node.Pairs().begin(), node.Pairs().end(), [&](const Pair& pair) {
    const std::string_view key = pair.key.Text();
    if (message != nullptr && NamesField(*message, key)) return false;
    return FindAmendmentKey(key) < kAmendmentKeys.size() ||
           (pair.value.IsList() && !DidYouMean(key, kAmendmentKeys).empty());
  });
}

Amendment ReadAmendment(const YamlNode& map, ValueContext& context) {
  Reporter& reporter = context.reporter;
  std::array<const YamlNode*, 2> keys = {};
  std::array<const YamlNode*, 2> lists = {};
  for (const Pair& pair : map.Pairs()) {
    const std::string_view key = pair.key.Text();
    const std::size_t i = FindAmendmentKey(key);
    if (i == kAmendmentKeys.size()) {
      reporter.Unknown(code::kUnknownField, pair.key,
                       Cat("a list is amended by 'append' and 'remove', not ", Quote(key),
                           reporter.Suggest(key, kAmendmentKeys)));
      continue;
    }
    if (keys[i] != nullptr) {
      reporter.Duplicate(kAmendmentKeys[i], *keys[i], pair.key);
      continue;
    }
    keys[i] = &pair.key;
    context.names.WarnOfCase(key, kAmendmentKeys[i], pair.key);
    if (pair.value.IsList() || pair.value.IsNull()) {
      lists[i] = &pair.value;
    } else {
      reporter.Error(code::kShape, pair.value,
                     Cat(Quote(key), " needs a list, [a, b], but has ", Describe(pair.value)));
    }
  }
  return {lists[0], lists[1]};
}

}  // namespace warren::authoring
