#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "warren/detail/codec/wire.h"
#include "warren/value_patch.h"

namespace warren::detail::save {

/// Writes and reads many values of one type, as `Diff({}, value)` without `transient` fields and as
/// a lenient `Apply`. Most components always give the same tags in the same order, so those are
/// worked out once. Any other type, or any other bytes, go through the general codec.
class BulkCodec {
 public:
  explicit BulkCodec(const TypeInfo& type);

  /// About how many bytes a value takes.
  std::size_t TypicalSize() const { return regular_ ? typical_size_ : type_.layout.size; }

  /// Writes the patch as the field `number`.
  void Write(WireWriter& out, std::uint32_t number, const void* value,
             FunctionRef<Entity(Entity)> references) const;
  /// A value that is wrong but can be held is a warning.
  void Read(std::string_view patch, void* value, FunctionRef<Entity(Entity)> references,
            Status& faults) const;

 private:
  enum class Form : std::uint8_t { kCopy, kBool, kVarint, kText };

  /// One value, after the tags and lengths that lead to it.
  struct Step {
    std::array<char, 16> lead = {};
    std::uint32_t lead_size = 0;
    Form form = Form::kCopy;
    std::uint32_t offset = 0;
    /// For `kCopy`.
    std::uint32_t size = 0;
    const FieldInfo* field = nullptr;
  };

  /// Each returns false when the type is not regular. `lead` holds bytes that await a step.
  bool Plan(const TypeInfo& type, std::uint32_t offset, bool nested, WireWriter& lead);
  bool AddStep(Form form, const FieldInfo& field, std::uint32_t offset, WireWriter& lead);
  bool ReadRegular(std::string_view patch, void* value) const;

  const TypeInfo& type_;
  std::vector<Step> steps_;
  std::size_t typical_size_ = 0;
  std::size_t largest_size_ = sizeof(Step::lead);
  bool regular_ = false;
};

}  // namespace warren::detail::save
