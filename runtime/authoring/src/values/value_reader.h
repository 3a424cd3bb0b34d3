#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>

#include "values/math_shapes.h"
#include "values/value_context.h"
#include "warren/function_ref.h"
#include "warren/nesting.h"

namespace warren::authoring {

/// Turns the YAML of one message into a patch that writes exactly what the YAML does. A faulty
/// value is reported and left out.
class ValueReader {
 public:
  using Resolver = FunctionRef<Entity(const YamlNode& path)>;

  explicit ValueReader(ValueContext& context) : context_(context) {}

  ValueReader& RecordOrigins(Origins& origins, std::string prefix = {});
  /// Writes the references that `resolver` gives, rather than placeholders.
  ValueReader& ResolveWith(Resolver resolver);
  /// Whether to warn of a value that is removed from a list which does not hold it.
  ValueReader& CheckRemovals(bool check);

  /// `current` is the message that the patch is for, or null when that is not known.
  ValuePatch Read(const TypeInfo& type, const YamlNode& node, const void* current);
  Piece ReadPiece(const TypeInfo& type, const Place& key, const YamlNode& node);

 private:
  /// A field, the message that holds it, and where it is written.
  struct Slot {
    const TypeInfo& owner;
    const FieldInfo& field;
    const void* current;
    const Place& key;
  };

  void ReadPositional(const TypeInfo& type, const YamlNode& list, const void* current,
                      ValuePatch& out);
  void ReadFields(const TypeInfo& type, const YamlNode& map, const void* current, ValuePatch& out);
  void ReadInherited(const TypeInfo& type, WritableField field, const Place& key,
                     const YamlNode& value, const void* current, ValuePatch& out);
  void ReadNested(const Slot& slot, const YamlNode& node, ValuePatch& out);
  /// A value of the message field. Gives nothing after reporting that it nests too deep.
  std::optional<ValuePatch> ReadInside(const FieldInfo& field, const YamlNode& node,
                                       const void* current);
  /// One scalar, or one message made from its defaults. Returns whether it was written.
  bool ReadElement(const FieldInfo& field, std::string_view label, const YamlNode& node,
                   ValuePatch& out);
  bool ReadReference(const FieldInfo& field, std::string_view label, const YamlNode& node,
                     ValuePatch& out);
  ValuePatch ReadTemplateRef(const TypeInfo& type, const YamlNode& node);

  // Rotations and colours are in math_reader.cpp.
  ValuePatch ReadRotation(const TypeInfo& type, const Parts& parts, const YamlNode& node);
  ValuePatch ReadColour(const TypeInfo& type, const Parts& parts, const YamlNode& node);
  /// For a colour that is written by its fields, and has been read without a fault.
  void CheckChannels(const TypeInfo& type, const Parts& parts, const YamlNode& node);
  ValuePatch WriteParts(const TypeInfo& type, const Parts& parts, const Place& place,
                        const std::array<double, 4>& values);

  // Lists, arrays and maps are in collection_reader.cpp.
  ValuePatch ReadElements(const FieldInfo& field, const YamlNode* list);
  void ReadList(const Slot& slot, const YamlNode& node, ValuePatch& out);
  void ReadArray(const Slot& slot, const YamlNode& node, ValuePatch& out);
  void ReadMap(const Slot& slot, const YamlNode& node, ValuePatch& out);
  ValuePatch ReadEntries(const Slot& slot, std::span<const Pair> pairs);
  void WarnOfIdleRemovals(const Slot& slot, std::span<const YamlNode> items);
  bool CheckCount(const Slot& slot, std::size_t count);
  /// Checks a list or map once `edit` has joined what it held.
  bool CheckTotal(const Slot& slot, const ValuePatch& edit);

  Origin* Record(const Slot& slot, bool replaces);

  ValueContext& context_;
  Resolver resolver_;
  Origins* origins_ = nullptr;
  std::string prefix_;
  Nesting nesting_;
  bool check_removals_ = false;
  bool contextual_ = false;
  std::vector<Mention> mentions_;
};

}  // namespace warren::authoring
