#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "warren/schema.h"
#include "wire/packing.h"
#include "wire/records.h"

namespace warren::net {

/// The types that cross the network, as a server numbers them: replicated components, and then
/// events and the inputs that do not replicate.
class TypeTable {
 public:
  explicit TypeTable(const Schema& schema);
  /// A client's copy of a server's table. Nothing when the two could not have agreed on it.
  static std::optional<TypeTable> Adopt(const Schema& schema, std::span<const TypeId> ids);

  std::size_t Size() const { return types_.size(); }
  /// Null past the end, and for an event or an input that only the server has.
  const TypeInfo* At(TypeIndex index) const { return index < Size() ? types_[index] : nullptr; }
  std::optional<TypeIndex> IndexOf(const TypeInfo& type) const;
  std::span<const TypeInfo* const> Components() const { return {types_.data(), components_}; }
  bool HasReferences(TypeIndex index) const { return index < Size() && references_[index]; }
  /// `wire::Gaps` is sent as if it were a replicated component of this index.
  TypeIndex GapsIndex() const { return static_cast<TypeIndex>(Size()); }
  /// Null unless it is that, or a replicated component.
  const Packing* PackingOf(std::uint64_t index) const {
    if (index == GapsIndex()) return &gaps_;
    return index < components_ ? &packings_[index] : nullptr;
  }

  std::vector<wire::TypeDigest> Digests() const;
  /// Both ends must have the same replicated components. Any other type that both have must be the
  /// same.
  Fault Compare(std::span<const wire::TypeDigest> client) const;

 private:
  TypeTable() = default;
  void Add(const TypeInfo* type);

  std::vector<const TypeInfo*> types_;
  std::vector<bool> references_;
  std::vector<std::uint64_t> shapes_;
  std::unordered_map<TypeId, TypeIndex> indices_;
  std::vector<Packing> packings_;
  Packing gaps_{TypeOf<wire::Gaps>()};
  std::size_t components_ = 0;
};

}  // namespace warren::net
