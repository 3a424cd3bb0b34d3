#pragma once

#include <array>
#include <map>
#include <memory_resource>
#include <string_view>
#include <vector>

#include "warren/codec.h"
#include "warren/detail/codec/checks.h"
#include "warren/detail/codec/wire.h"
#include "warren/nesting.h"

namespace warren::detail {

/// Merges the bytes of a message or a patch into a value, in place. It stops at the first error,
/// which leaves the value valid but half-written. It recurses only along the fields of the type,
/// and no deeper than `Nesting` allows.
class Decoder {
 public:
  enum class Input : std::uint8_t { kMessage, kPatch };

  Decoder(const DecodeOptions& options, Input input) : options_(options), input_(input) {}

  /// Call it once.
  Status Merge(std::string_view bytes, View message);

 private:
  /// The chain of fields being read, innermost first, for diagnostics.
  struct Path {
    const Path* parent;
    std::string_view name;
    Nesting nesting = {};

    Path Into(const FieldInfo& field) const { return {this, field.name, nesting.Into(field)}; }
  };

  /// How many elements the input has given one list or array.
  struct Progress {
    const void* list;
    const FieldInfo* field;
    std::size_t count;
  };

  bool ReadMessage(std::string_view bytes, View message, const Path& path);
  bool ReadSingular(const Record& record, const FieldInfo& field, View message, const Path& path);
  bool ReadBoxed(const Raw& wire, const FieldInfo& field, View message, const Path& path);
  bool ReadElement(const Raw& wire, const FieldInfo& field, View message, const Path& path);
  /// Reads a value that is not reached again: an element, or a map's entry.
  bool ReadWhole(const Raw& wire, const FieldInfo& field, void* value, const Path& path);
  bool ReadValue(Raw wire, const FieldInfo& field, void* value, const Path& path);
  bool ReadClear(const Record& record, View message, const Path& path);
  bool ReadRemoval(std::string_view bytes, View message, const Path& path);

  /// Calls `read` with each element of a record, packed or not.
  bool ForEachElement(const Record& record, const FieldInfo& field, const Path& path,
                      FunctionRef<bool(const Raw&)> read);

  Progress& ProgressOf(const FieldInfo& field, View message);
  void ForgetProgress(const FieldInfo& field, const void* message);

  /// Each returns whether reading can go on.
  bool Report(const Path& path, const Refusal& refusal);
  bool CanEnter(const FieldInfo& field, const Path& path);
  bool Malformed(const Path& path);
  bool WrongWireType(const Path& path);

  const DecodeOptions& options_;
  Input input_;
  Status status_;
  std::array<std::byte, 512> buffer_;
  std::pmr::monotonic_buffer_resource memory_{buffer_.data(), buffer_.size()};
  std::pmr::vector<Progress> progress_{&memory_};
  /// How much of `progress_` belongs to the values around the innermost `ReadWhole`.
  std::size_t outer_progress_ = 0;
  /// The progress within each boxed value that has been left, which the input may come back to.
  std::map<const void*, std::vector<Progress>> boxed_progress_;
};

}  // namespace warren::detail
