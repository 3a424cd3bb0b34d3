#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "bulk_codec.h"
#include "warren/detail/stored_types/convert.h"
#include "warren/migration.h"

namespace warren::detail::save {

/// One value in a save.
struct StoredValue {
  const TypeInfo& type;
  /// Whether the schema's type reads it as it is.
  bool as_is;
  /// Its node's patch, if it has one, and its own.
  std::string_view inherited;
  std::string_view patch;
  std::span<const Entity> references;
};

/// Reads a save's values, converts them, and shows each to the game's migration.
class ValueReader {
 public:
  ValueReader(std::uint32_t game_version, const Migrate& migrate)
      : game_version_(game_version), migrate_(migrate) {}

  /// `value` holds its defaults.
  void Read(const StoredValue& stored, const BulkCodec& codec, View value, Status& faults);

  /// For the value that is being migrated.
  Result<Scalar> Take(std::string_view path, View value);
  void Refuse(std::string_view reason) { refusal_ = reason; }
  /// Set once a migration has refused the save.
  const std::optional<std::string>& Refusal() const { return refusal_; }

 private:
  void ReadConverted(const BulkCodec& codec, View value, Status& faults);

  std::uint32_t game_version_;
  const Migrate& migrate_;
  std::optional<std::string> refusal_;
  // These are for the current value.
  const StoredValue* stored_ = nullptr;
  std::vector<Misfit> misfits_;
  /// As it was saved, made when first needed.
  std::optional<Value> saved_;
};

}  // namespace warren::detail::save
