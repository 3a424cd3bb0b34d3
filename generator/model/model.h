#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "generator/model/options.h"
#include "generator/model/sources.h"
#include "warren/detail/field_kinds.h"
#include "warren/field_access.h"
#include "warren/reflection.h"

// What a set of schemas means. ReadDescriptors fills in what the schemas spell out, and
// ResolveModel the rest. Each `info` is the declaration's reflection table without its layout and
// its pointers: the table emitter prints it and the loader copies it, so the two agree.
namespace warren::generator {

struct Field;
struct File;
struct Message;
struct FieldValues;

/// A default value: a scalar, or the fields in which a message differs from its type's defaults.
struct Constant {
  Scalar scalar = {};
  std::vector<FieldValues> fields;
};

struct FieldValues {
  const Field* field = nullptr;
  /// One value, or the elements of a list, an array or a map.
  std::vector<Constant> values;
};

struct Declaration {
  Place place;
  std::string comment;
  Options options;
  /// Without its namespace.
  std::string cpp_name;
};

struct EnumValue : Declaration {
  EnumValueInfo info;
};

struct Enum : Declaration {
  EnumInfo info;
  const File* file = nullptr;
  const Message* parent = nullptr;
  std::vector<EnumValue> values;
};

struct Field : Declaration {
  FieldInfo info;
  const Message* message = nullptr;
  const Enum* enumeration = nullptr;
  /// The default, as in `FieldValues`. Empty for zero, or for the defaults of the field's message.
  std::vector<Constant> initial;
  Place initial_place;
  /// Whether its type leads back to its own message.
  bool in_cycle = false;

  bool IsBase() const { return info.number == kBaseFieldNumber; }
  bool IsRepeated() const;
  /// Whether it is a `std::vector` or a `std::map`.
  bool IsHeapContainer() const { return IsRepeated() && (info.max_count == 0 || info.recursive); }
  /// Whether it is a `warren::Box`.
  bool IsBoxed() const { return info.recursive && !IsRepeated(); }
  /// The extent of its C++ array, or 0.
  std::uint32_t InlineCount() const { return info.recursive ? 0 : info.max_count; }
  bool IsText() const { return info.kind == FieldKind::kString || info.kind == FieldKind::kBytes; }
};

struct Message : Declaration {
  TypeInfo info;
  const File* file = nullptr;
  const Message* parent = nullptr;
  /// In declaration order, after a derived event's base.
  std::vector<Field> fields;
  std::vector<const Enum*> nested_enums;
  std::vector<const Message*> nested_messages;
  std::vector<const Message*> needs;
  /// What `info.reserved` shows.
  std::vector<NumberRange> reserved;
  /// The map field that this is the entry of.
  const Field* entry_of = nullptr;
  /// A field, at any depth, that owns heap memory.
  const Field* unbounded = nullptr;
  /// Nothing is generated for it.
  bool skipped = false;
  /// The header that defines its C++ type, if the generator does not.
  std::string from_header;
  /// Of `detail::Trait`.
  std::uint32_t traits = 0;

  const Message* Base() const;
  /// Whether it is the entry of a `std::map`, and so a `std::pair`.
  bool IsPair() const { return entry_of != nullptr && entry_of->IsHeapContainer(); }
  /// Whether its layout and defaults are those of a generated stand-in for a `from_header` type.
  bool HasShadow() const { return !from_header.empty() && !fields.empty(); }
  bool HasHooks() const;
};

/// Its `cpp_name` is that of its `FileInfo`.
struct File : Declaration {
  /// As it is imported: `a/b.proto`.
  std::string name;
  std::string package;
  /// Whether it was asked for, and not just imported.
  bool requested = false;
  Documentation doc;
  /// The files whose generated headers this one's includes.
  std::vector<const File*> imports;
  /// The headers that the `include` option names.
  std::vector<std::string> includes;
  /// Nested ones too, in declaration order.
  std::deque<Enum> enums;
  std::deque<Message> messages;
  /// The messages that are not skipped, each after those that it contains, other than through a
  /// `recursive` field. Those that contain each other are adjacent.
  std::vector<Message*> ordered;
  /// `::a::b`, or nothing for the global namespace.
  std::string cpp_namespace;

  bool HasHooks() const;
};

/// Moving a model keeps every pointer into it valid.
class Model {
 public:
  explicit Model(Sources inputs) : sources(std::move(inputs)) {}
  Model(Model&&) = default;  // NOLINT(performance-noexcept-move-constructor): a deque's allocates.
  Model& operator=(Model&&) = default;
  ~Model() = default;

  /// Copies that last as long as the model, for the views inside each `info`.
  std::string_view Keep(std::string_view text) { return texts_.emplace_back(text); }
  std::span<const std::string_view> Keep(const std::vector<std::string>& names);

  Sources sources;
  /// Each after those that it imports.
  std::deque<File> files;

 private:
  std::deque<std::string> texts_;
  std::deque<std::vector<std::string_view>> lists_;
};

bool IsInteger(FieldKind kind);
bool IsNumber(FieldKind kind);

using detail::KindName;

}  // namespace warren::generator
