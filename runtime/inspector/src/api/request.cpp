#include "api/request.h"

#include <cmath>

#include "codes.h"
#include "warren/introspection.h"
#include "warren/schema.h"
#include "warren/text.h"

namespace warren::inspector {

using Kind = Json::Kind;

void Request::Expect(bool met, std::string_view name, std::string_view what) {
  if (!met && faults_) faults_.Add(Error(Code::kMalformed, "'", name, "' must be ", what));
}

bool Request::Has(std::string_view name) const { return arguments_.Find(name) != nullptr; }

const Json& Request::Any(std::string_view name) {
  const Json* value = arguments_.Find(name);
  Expect(value != nullptr, name, "given");
  return value != nullptr ? *value : arguments_;
}

std::string_view Request::Text(std::string_view name) {
  const Json& value = Any(name);
  Expect(value.Is(Kind::kString), name, "a string");
  return value.Text();
}

bool Request::Flag(std::string_view name) {
  const Json& value = Any(name);
  Expect(value.Is(Kind::kBool), name, "true or false");
  return value.Text() == "true";
}

std::size_t Request::Count(std::string_view name, std::size_t otherwise) {
  if (!Has(name)) return otherwise;
  const auto count = ParseInteger<std::uint32_t>(Any(name).Text());
  Expect(count.has_value(), name, "a whole number, from 0");
  return count.value_or(0);
}

std::span<const Json> Request::List(std::string_view name) {
  if (!Has(name)) return {};
  Expect(Any(name).Is(Kind::kArray), name, "an array");
  return Any(name).Items();
}

std::vector<float> Request::Floats(std::string_view name, std::size_t count) {
  std::vector<float> numbers;
  for (const Json& item : List(name)) {
    const std::optional<float> number = ParseReal<float>(item.Text());
    if (number && std::isfinite(*number)) numbers.push_back(*number);
  }
  const bool fits = !Has(name) || (numbers.size() == count && List(name).size() == count);
  Expect(fits, name, Cat("an array of ", count, " finite numbers"));
  return fits ? numbers : std::vector<float>();
}

Entity Request::GetEntity(std::string_view name) {
  const std::string& id = Any(name).Text();
  const std::optional<Entity> entity = ParseEntity(id);
  Expect(entity.has_value(), name, "an entity's id");
  if (entity && world.Exists(*entity)) return *entity;
  if (faults_) faults_.Add(Error(Code::kGone, "the entity ", id, " does not exist"));
  return {};
}

const TypeInfo* Request::Type(std::string_view name, TypeKind kind) {
  const Result<const TypeInfo*> type = world.GetSchema().Resolve(Text(name), kind);
  if (faults_) faults_.Add(type);
  return type ? *type : nullptr;
}

}  // namespace warren::inspector
