#pragma once

#include <span>
#include <vector>

#include "editing/source_tree.h"
#include "output/value_printer.h"
#include "values/value_context.h"

namespace warren::authoring {

/// Whether a template that gives one gives the other: they differ at most in how a rotation is
/// rounded, or in the bits of a NaN.
bool Alike(ConstView a, ConstView b);
/// Whether writing fields over `before` can give `after`. No template unsets a field that it
/// inherits, or drops a map's key.
bool CanOverwrite(ConstView before, ConstView after);

/// Edits what a file has for a message, which with all that it inherits is `before`.
class FieldWriter {
 public:
  using Slot = SourceTree::Slot;

  FieldWriter(SourceTree& tree, Defaults& defaults, ValuePrinter printer)
      : tree_(tree), defaults_(defaults), printer_(printer) {}

  void WriteMessage(Slot slot, ConstView before, ConstView after);
  /// For the instances of a `multi` component.
  void WriteInstances(Slot slot, const TypeInfo& type, std::span<const Value> before,
                      std::span<const Value> after);

 private:
  using Values = std::vector<const void*>;

  void WriteField(SourceNode& map, const FieldInfo& field, const Values& before,
                  const Values& after);
  /// `before` is null for a new value.
  void WriteElement(Slot slot, const FieldInfo& field, const void* before, const void* after);
  void WriteList(Slot slot, const FieldInfo& field, const Values& before, const Values& after);
  void WriteMap(Slot slot, const FieldInfo& field, const Values& before, const Values& after);
  SourceNode& OpenMap(Slot slot);

  SourceTree& tree_;
  Defaults& defaults_;
  ValuePrinter printer_;
};

/// Whether a key in a template means the field.
bool Spells(std::string_view key, const FieldInfo& field);

}  // namespace warren::authoring
