#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "warren/schema.h"
#include "wire/records.h"

namespace warren::net {

/// A place in a `TypeTable`.
using TypeIndex = std::uint32_t;

/// The types that cross the network, as a server numbers them: replicated components, then events.
class TypeTable {
 public:
  explicit TypeTable(const Schema& schema);
  /// A client's copy of a server's table. Nothing when the two could not have agreed on it.
  static std::optional<TypeTable> Adopt(const Schema& schema, std::span<const TypeId> ids);

  std::size_t Size() const { return types_.size(); }
  /// Null past the end, and for an event that only the server has.
  const TypeInfo* At(TypeIndex index) const { return index < Size() ? types_[index] : nullptr; }
  std::optional<TypeIndex> IndexOf(const TypeInfo& type) const;
  std::span<const TypeInfo* const> Components() const { return {types_.data(), components_}; }
  bool HasReferences(TypeIndex index) const { return references_[index]; }

  std::vector<wire::TypeDigest> Digests() const;
  /// Both ends must have the same replicated components. An event that both have must be the same.
  Fault Compare(std::span<const wire::TypeDigest> client) const;

 private:
  TypeTable() = default;
  void Add(const TypeInfo* type);

  std::vector<const TypeInfo*> types_;
  std::vector<bool> references_;
  std::vector<std::uint64_t> shapes_;
  std::unordered_map<TypeId, TypeIndex> indices_;
  std::size_t components_ = 0;
};

}  // namespace warren::net
