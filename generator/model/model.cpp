#include "generator/model/model.h"

#include <algorithm>

namespace warren::generator {

bool Field::IsRepeated() const {
  return info.shape == FieldShape::kList || info.shape == FieldShape::kArray ||
         info.shape == FieldShape::kMap;
}

const Message* Message::Base() const {
  return !fields.empty() && fields.front().IsBase() ? fields.front().message : nullptr;
}

bool Message::HasHooks() const {
  return (traits &
          (detail::kOnActivateTrait | detail::kOnLoadedTrait | detail::kOnDeactivateTrait)) != 0;
}

bool File::HasHooks() const {
  return std::any_of(ordered.begin(), ordered.end(),
                     [](const Message* message) { return message->HasHooks(); });
}

std::span<const std::string_view> Model::Keep(const std::vector<std::string>& names) {
  if (names.empty()) return {};
  std::vector<std::string_view>& kept = lists_.emplace_back();
  for (const std::string& name : names) kept.push_back(Keep(name));
  return kept;
}

bool IsInteger(FieldKind kind) { return kind >= FieldKind::kInt32 && kind <= FieldKind::kSFixed64; }

bool IsNumber(FieldKind kind) {
  return IsInteger(kind) || kind == FieldKind::kFloat || kind == FieldKind::kDouble;
}

}  // namespace warren::generator
