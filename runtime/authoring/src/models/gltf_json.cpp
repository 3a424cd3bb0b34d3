#include "models/gltf_json.h"

#include <algorithm>
#include <cmath>

#include "text.h"
#include "warren/platform/files.h"
#include "warren/portable_math.h"

namespace warren::authoring {
namespace {

constexpr int kMaxJsonDepth = 200;
constexpr std::size_t kGlbHeader = 12;
constexpr std::size_t kChunkHeader = 8;
constexpr double kUnitTolerance = 1e-6;

// Each level costs the parser a hundred times its one byte.
bool NestsTooDeeply(std::string_view text) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size() && depth <= kMaxJsonDepth; ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') quoted = !quoted;
    if (!quoted && (c == '[' || c == '{')) ++depth;
    if (!quoted && (c == ']' || c == '}')) --depth;
  }
  return depth > kMaxJsonDepth;
}

/// Removes a chunk from the front of `rest`.
std::string_view TakeChunk(std::string_view& rest) {
  if (rest.size() < kChunkHeader) return {};
  std::size_t length = 0;
  for (std::size_t i = 4; i-- > 0;) length = (length << 8U) | static_cast<unsigned char>(rest[i]);
  const std::string_view chunk = rest.substr(kChunkHeader, length);
  rest.remove_prefix(kChunkHeader + chunk.size());
  return chunk;
}

bool CopyNumbers(const json& from, std::span<double> to) {
  if (from.is_null()) return true;
  if (!from.is_array() || from.size() != to.size()) return false;
  for (std::size_t i = 0; i < to.size(); ++i) {
    if (!from[i].is_number()) return false;
    to[i] = from[i].get<double>();
  }
  return true;
}

}  // namespace

const json& MemberOf(const json& object, const char* key) {
  static const json kAbsent;
  const auto found = object.find(key);
  return found != object.end() ? *found : kAbsent;
}

std::span<const json> ListOf(const json& object, const char* key) {
  const json& list = MemberOf(object, key);
  if (list.is_null()) return {};
  return list.get_ref<const json::array_t&>();
}

std::size_t IndexBelow(const json& value, std::size_t size) {
  const double number = value.is_number() ? value.get<double>() : -1;
  const bool fits =
      number >= 0 && number < static_cast<double>(size) && number == std::floor(number);
  return fits ? static_cast<std::size_t>(number) : kNone;
}

bool ReadTransform(const json& node, Joint& joint, Matrix& matrix) {
  if (!CopyNumbers(MemberOf(node, "translation"), joint.position) ||
      !CopyNumbers(MemberOf(node, "rotation"), joint.rotation) ||
      !CopyNumbers(MemberOf(node, "scale"), joint.scale)) {
    return false;
  }
  // An exporter that rounds a rotation would otherwise scale all that is below it.
  const auto [x, y, z, w] = joint.rotation;
  const double length = portable::Hypot(portable::Hypot(x, y), portable::Hypot(z, w));
  if (length > 0 && std::abs(length - 1) > kUnitTolerance) {
    for (double& part : joint.rotation) part /= length;
  }
  matrix = PoseToMatrix(joint);
  return CopyNumbers(MemberOf(node, "matrix"), matrix);
}

std::string Explain(const json::exception& error) {
  // The library's message starts with its own code, and ends with all the text that it last read.
  std::string_view why = error.what();
  why = why.substr(why.find(' ') + 1);
  return Cat("it is not valid glTF: ", why.substr(0, std::min(why.find(';'), why.find('\''))));
}

std::string ReadGltf(const std::string& path, FunctionRef<void(json&, std::string_view)> read) {
  const Result<std::string> bytes = platform::ReadFile(path, kMaxModelSize);
  if (!bytes) return bytes.Diagnostics().front().message;
  std::string_view text = *bytes;
  std::string_view binary;
  if (text.starts_with("glTF")) {
    std::string_view rest = text.substr(std::min(kGlbHeader, text.size()));
    text = TakeChunk(rest);
    binary = TakeChunk(rest);
  }
  if (NestsTooDeeply(text)) return "its JSON nests too deeply";
  try {
    json model = json::parse(text);
    const json& version = MemberOf(MemberOf(model, "asset"), "version");
    if (!version.is_string() || !version.get<std::string>().starts_with('2')) {
      return "it is not valid glTF: its asset's version is not 2";
    }
    read(model, binary);
    return {};
  } catch (const json::exception& error) {
    return Explain(error);
  }
}

}  // namespace warren::authoring
