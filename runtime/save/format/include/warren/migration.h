#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "warren/field_access.h"

namespace warren {

namespace detail::save {
class ValueReader;
}

/// One component or pending event of a save that is being loaded, after Warren has converted what
/// it can. Its entity references can be copied, but are not handles yet.
class Migration {
 public:
  /// The `game_version` that the save was made with.
  std::uint32_t Version() const { return version_; }

  /// What will be loaded.
  View Value() const { return value_; }
  /// That, if it is a `T`, and otherwise null.
  template <class T>
  T* As() const {
    return value_.type->id == TypeOf<T>().id ? static_cast<T*>(value_.data) : nullptr;
  }

  /// Reads the saved value at `path`, by the names and types that its fields had then. The caller
  /// now answers for that field, so it is no error that Warren could not convert it.
  Result<Scalar> Take(std::string_view path);
  /// Fails the load with this reason.
  void Refuse(std::string_view reason);

 private:
  friend class detail::save::ValueReader;

  Migration(detail::save::ValueReader& reader, std::uint32_t version, View value)
      : reader_(&reader), version_(version), value_(value) {}

  detail::save::ValueReader* reader_;
  std::uint32_t version_;
  View value_;
};

using Migrate = std::function<void(Migration&)>;

}  // namespace warren
