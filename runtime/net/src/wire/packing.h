#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "wire/records.h"

namespace warren::net {

/// A place in a `TypeTable`.
using TypeIndex = std::uint32_t;

/// How a component's floats are rounded.
struct Grain {
  bool exact = true;
  /// A transform's steps, which its entity chooses. 0 is exact.
  float position = 0;
  float rotation = 0;

  bool operator==(const Grain& other) const = default;
};

/// One replicated component of one entity, as the wire has it. References are network ids.
struct Packed {
  TypeIndex type = 0;
  /// How many instances it has.
  std::size_t count = 0;
  Grain grain = {};
  bool disabled = false;
  /// The server's time at which each instance ends; or none, if none does.
  std::vector<double> expiries = {};
  /// Each instance's in turn.
  std::vector<std::int64_t> numbers = {};
  std::vector<std::string> patches = {};
};

/// Turns values of one type into numbers and patches, and back. net.proto has the rules.
class Packing {
 public:
  /// The numbers of one field.
  struct Group {
    const FieldInfo* field;
    std::size_t first;
    std::size_t count;
  };
  enum class Audience : bool { kAnyone, kOwner };

  explicit Packing(const TypeInfo& type);

  const TypeInfo& Type() const { return *type_; }
  bool IsTransform() const { return is_transform_; }
  /// Whether any field states a precision.
  bool IsRounded() const { return is_rounded_; }
  /// These three are of one instance.
  std::span<const Group> Groups() const { return groups_; }
  std::size_t NumberCount() const { return numbers_.size(); }
  std::size_t PatchCount() const { return patch_count_; }

  /// Gives `packed` these instances. It becomes exact if a float does not suit its grain.
  void Pack(std::span<const ConstView> instances, Audience audience, Packed& packed) const;
  /// The numbers of one instance that holds the defaults.
  std::vector<std::int64_t> Defaults(const Grain& grain) const;
  Fault Unpack(const Packed& packed, std::vector<Value>& instances) const;

 private:
  struct Number {
    /// The message that holds it, and where that is in the component.
    const TypeInfo* holder;
    std::size_t offset;
    const FieldInfo* field;
    double precision;
    /// Whether it only says if the field is present.
    bool presence;
  };
  /// A field that is no group.
  struct Rest {
    const FieldInfo* field;
    std::size_t patch;
  };

  void AddNumbers(const TypeInfo& holder, std::size_t offset, const FieldInfo& field,
                  double precision);
  double StepOf(std::size_t group, const Number& number, const Grain& grain) const;
  /// False when a float does not suit its step.
  bool PackNumbers(const void* value, Audience audience, const Grain& grain,
                   std::vector<std::int64_t>& out) const;
  void PackPatches(ConstView value, Audience audience, std::span<std::string> out) const;
  void UnpackNumbers(const std::int64_t* in, const Grain& grain, std::byte* value) const;

  const TypeInfo* type_;
  bool is_transform_;
  bool is_rounded_ = false;
  std::vector<Number> numbers_;
  std::vector<Group> groups_;
  /// By field number.
  std::vector<Rest> rest_;
  std::size_t patch_count_ = 0;
};

}  // namespace warren::net
