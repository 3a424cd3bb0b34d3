#include "values/value_json.h"

#include <cmath>

#include "codes.h"
#include "warren/introspection.h"
#include "warren/text.h"

namespace warren::inspector {
namespace {

using Kind = Json::Kind;

std::optional<Scalar> ParseText(const Json& json) {
  if (json.Is(Kind::kString)) return json.Text();
  const Json* hex = json.Find("hex");
  if (hex == nullptr || !hex->Is(Kind::kString) || hex->Text().size() % 2 != 0) return {};
  std::string bytes;
  for (std::size_t i = 0; i < hex->Text().size(); i += 2) {
    const auto byte = ParseInteger<std::uint8_t>(std::string_view{hex->Text()}.substr(i, 2), 16);
    if (!byte) return {};
    bytes += static_cast<char>(*byte);
  }
  return bytes;
}

std::optional<Scalar> ParseWhole(std::string_view text) {
  if (const auto integer = ParseInteger<std::int64_t>(text)) return *integer;
  if (const auto natural = ParseInteger<std::uint64_t>(text)) return *natural;
  // Past this, a double may not be the integer that was written.
  constexpr double kExact = 0x1p53;
  if (const auto real = ParseReal<double>(text); real && std::abs(*real) < kExact) return *real;
  return {};
}

std::optional<Scalar> ParseFraction(FieldKind kind, std::string_view text) {
  // Rounding to a double first could give a different float.
  if (const auto single = ParseReal<float>(text); single && kind == FieldKind::kFloat)
    return double{*single};
  if (const auto real = ParseReal<double>(text)) return *real;
  return {};
}

Result<Scalar> OrRefuse(std::optional<Scalar> scalar, const FieldInfo& field,
                        std::string_view wanted, const Json& json) {
  constexpr std::size_t kMostQuoted = 80;
  if (scalar) return std::move(*scalar);
  return Error(Code::kBadEdit, "'", field.name, "' takes ", wanted, ", not ",
               json.ToString().substr(0, kMostQuoted));
}

}  // namespace

Json EntityId(Entity entity) { return entity ? Json(SpellEntity(entity)) : Json(); }

Json DiagnosticJson(const Diagnostic& diagnostic) {
  Json json = Json::Object().Set("code", diagnostic.code).Set("message", diagnostic.message);
  const SourceLocation& place = diagnostic.location;
  if (!place.file.empty())
    json.Set("file", place.file).Set("line", place.line).Set("text", place.text);
  if (diagnostic.severity == Severity::kWarning) json.Set("warning", true);
  return json;
}

Json MessageJson(ConstView message) {
  return ToJson(message, [](Entity entity) { return EntityId(entity).Text(); });
}

Result<Scalar> ParseScalar(const FieldInfo& field, const Json& json) {
  switch (field.kind) {
    case FieldKind::kBool:
      return OrRefuse(
          json.Is(Kind::kBool) ? std::optional<Scalar>(json.Text() == "true") : std::nullopt, field,
          "true or false", json);
    case FieldKind::kString:
    case FieldKind::kBytes:
      return OrRefuse(ParseText(json), field, "text, or pairs of hex digits", json);
    case FieldKind::kFloat:
    case FieldKind::kDouble:
      return OrRefuse(ParseFraction(field.kind, json.Text()), field, "a number", json);
    case FieldKind::kEntity:
      if (json.Is(Kind::kNull)) return Scalar(Entity());
      return OrRefuse(ParseEntity(json.Text()), field, "an entity's id", json);
    case FieldKind::kEnum:
      if (json.Is(Kind::kString) && !ParseWhole(json.Text())) return Scalar(json.Text());
      [[fallthrough]];
    default:
      return OrRefuse(ParseWhole(json.Text()), field, "a whole number that fits", json);
  }
}

}  // namespace warren::inspector
