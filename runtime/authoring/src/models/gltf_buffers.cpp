#include "models/gltf_buffers.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <optional>

#include "text.h"
#include "warren/platform/files.h"
#include "warren/platform/path.h"

namespace warren::authoring {
namespace {

using platform::Path;

enum ComponentType {
  kByte = 5120,
  kUnsignedByte,
  kShort,
  kUnsignedShort,
  kUnsignedInt = 5125,
  kFloat
};

/// A count or an offset, which is 0 when it is absent.
std::size_t SizeOf(const json& object, const char* key) {
  const json& value = MemberOf(object, key);
  const std::size_t size = value.is_null() ? 0 : IndexBelow(value, kMaxModelSize);
  if (size == kNone) throw GltfFault(Cat("it has a malformed ", key));
  return size;
}

std::string Unescaped(std::string_view uri) {
  std::string text;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    unsigned code = 0;
    const bool escaped =
        uri[i] == '%' && i + 2 < uri.size() &&
        std::from_chars(&uri[i + 1], &uri[i + 1] + 2, code, 16).ptr == &uri[i + 1] + 2;
    text += escaped ? static_cast<char>(code) : uri[i];
    if (escaped) i += 2;
  }
  return text;
}

std::size_t BytesOf(std::size_t type) {
  if (type == kByte || type == kUnsignedByte) return 1;
  if (type == kShort || type == kUnsignedShort) return 2;
  if (type == kUnsignedInt || type == kFloat) return 4;
  throw GltfFault("an accessor has an unknown componentType");
}

double NumberOf(std::string_view bytes, std::size_t type, bool normalized) {
  std::uint32_t bits = 0;
  for (std::size_t i = bytes.size(); i-- > 0;)
    bits = (bits << 8U) | static_cast<unsigned char>(bytes[i]);
  if (type == kFloat) return std::bit_cast<float>(bits);
  const bool is_signed = type == kByte || type == kShort;
  const double end = std::ldexp(1, static_cast<int>(8 * bytes.size()) - (is_signed ? 1 : 0));
  const double number = bits < end ? bits : bits - 2 * end;
  return normalized ? std::max(-1.0, number / (end - 1)) : number;
}

}  // namespace

const json& ElementOf(const json& model, const char* list, const json& index) {
  const std::span<const json> elements = ListOf(model, list);
  const std::size_t place = IndexBelow(index, elements.size());
  if (place == kNone)
    throw GltfFault(Cat("it refers to one of its ", list, " that does not exist"));
  return elements[place];
}

GltfBuffers::GltfBuffers(const json& model, std::string_view binary, const std::string& path,
                         const std::string& folder, Geometry& geometry) {
  for (const json& source : ListOf(model, "buffers")) {
    Buffer& buffer = buffers_.emplace_back();
    if (MemberOf(source, "uri").is_null()) {
      if (buffers_.size() == 1) buffer.bytes = binary;
      continue;
    }
    const auto& uri = MemberOf(source, "uri").get_ref<const std::string&>();
    if (uri.starts_with("data:")) {
      constexpr std::string_view kMark = ";base64,";
      const std::size_t mark = uri.find(kMark);
      auto bytes = mark != std::string::npos
                       ? DecodeBase64(std::string_view(uri).substr(mark + kMark.size()))
                       : std::nullopt;
      buffer = bytes ? Buffer{std::move(*bytes)} : Buffer{.fault = "a buffer's data is not base64"};
      continue;
    }
    const Path inner = (Path(path).From(folder).Parent() / Unescaped(uri)).Normal();
    if (inner.IsEmpty() || inner.HasRoot() || inner.LeadsUp()) {
      buffer.fault = Cat("its buffer ", Quote(uri), " is outside the model's folder");
      continue;
    }
    const std::string file = (folder / inner).Text();
    if (!geometry.buffers.emplace(file, platform::FileStamp::Of(file)).second) {
      buffer.fault = Cat("two of its buffers are ", Quote(uri));
    } else if (Result<std::string> bytes = platform::ReadFile(file, kMaxModelSize)) {
      buffer.bytes = std::move(*bytes);
    } else {
      buffer.fault = Cat("its buffer ", Quote(uri), " is missing or cannot be read");
    }
  }
}

void GltfBuffers::Decode(const json& model, const json& source, const json& format,
                         std::size_t width, std::vector<double>& numbers) const {
  const json& view = ElementOf(model, "bufferViews", MemberOf(source, "bufferView"));
  const std::size_t which = IndexBelow(MemberOf(view, "buffer"), buffers_.size());
  if (which == kNone) throw GltfFault("it refers to one of its buffers that does not exist");
  const Buffer& buffer = buffers_[which];
  if (buffer.bytes.empty() && !MemberOf(view, "extensions").empty()) {
    throw GltfFault("its meshes are compressed, which a collider's must not be");
  }
  if (!buffer.fault.empty()) throw GltfFault(buffer.fault);

  const std::size_t type = SizeOf(format, "componentType");
  const std::size_t size = BytesOf(type);
  const std::size_t stride = std::max(SizeOf(view, "byteStride"), size * width);
  const std::size_t start = SizeOf(source, "byteOffset");
  const std::size_t count = numbers.size() / width;
  if (SizeOf(view, "byteOffset") + SizeOf(view, "byteLength") > buffer.bytes.size() ||
      (count > 0 && start + (count - 1) * stride + size * width > SizeOf(view, "byteLength"))) {
    throw GltfFault("a mesh's data runs past the end of its buffer");
  }
  const std::string_view bytes =
      std::string_view(buffer.bytes).substr(SizeOf(view, "byteOffset") + start);
  const bool normalized = MemberOf(format, "normalized") == true;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    numbers[i] =
        NumberOf(bytes.substr(i / width * stride + i % width * size, size), type, normalized);
  }
}

std::vector<double> GltfBuffers::Read(const json& model, const json& index,
                                      std::size_t width) const {
  const json& accessor = ElementOf(model, "accessors", index);
  if (MemberOf(accessor, "type") != (width == 1 ? "SCALAR" : "VEC3")) {
    throw GltfFault("a mesh's positions or indices have the wrong type");
  }
  const std::size_t count = SizeOf(accessor, "count");
  const json& sparse = MemberOf(accessor, "sparse");
  if (count > 3 * CollisionMesh::kMaxTriangles || SizeOf(sparse, "count") > count) {
    throw GltfFault("an accessor's count is more than a collider can have");
  }
  std::vector<double> numbers(count * width);
  if (!MemberOf(accessor, "bufferView").is_null()) {
    Decode(model, accessor, accessor, width, numbers);
  } else if (sparse.is_null()) {
    throw GltfFault("its meshes are compressed or empty, which a collider's must not be");
  }
  if (sparse.is_null()) return numbers;
  std::vector<double> places(SizeOf(sparse, "count"));
  std::vector<double> values(places.size() * width);
  Decode(model, MemberOf(sparse, "indices"), MemberOf(sparse, "indices"), 1, places);
  Decode(model, MemberOf(sparse, "values"), accessor, width, values);
  for (std::size_t i = 0; i < places.size(); ++i) {
    const std::size_t place = IndexBelow(places[i], count);
    if (place == kNone) throw GltfFault("a sparse accessor has an index that is out of range");
    std::copy_n(&values[i * width], width, &numbers[place * width]);
  }
  return numbers;
}

}  // namespace warren::authoring
