#pragma once

#include <pb_decode.h>
#include <pb_encode.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "warren/detail/codec/slots.h"

// Protobuf records, on nanopb's streams.
namespace warren::detail {

/// The reserved field numbers of a `ValuePatch`.
inline constexpr std::uint32_t kClearNumber = 19001;
inline constexpr std::uint32_t kRemoveNumber = 19002;

constexpr pb_wire_type_t WireTypeOf(FieldKind kind) {
  switch (kind) {
    case FieldKind::kFixed32:
    case FieldKind::kSFixed32:
    case FieldKind::kFloat:
      return PB_WT_32BIT;
    case FieldKind::kFixed64:
    case FieldKind::kSFixed64:
    case FieldKind::kDouble:
      return PB_WT_64BIT;
    case FieldKind::kString:
    case FieldKind::kBytes:
    case FieldKind::kMessage:
    case FieldKind::kEntity:
      return PB_WT_STRING;
    default:
      return PB_WT_VARINT;
  }
}

constexpr bool IsZigZag(FieldKind kind) {
  return kind == FieldKind::kSInt32 || kind == FieldKind::kSInt64;
}

// For long runs of numbers, where nanopb's call for each byte would cost more than all the rest.

inline constexpr std::size_t kLongestVarint = 10;

constexpr std::uint64_t ZigZag(std::int64_t number) {
  return (static_cast<std::uint64_t>(number) << 1U) ^ (number < 0 ? UINT64_MAX : 0);
}
constexpr std::uint64_t UnZigZag(std::uint64_t number) {
  return (number >> 1U) ^ (0 - (number & 1U));
}

/// Returns the end of what it wrote.
inline char* PutVarint(char* out, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7U) *out++ = static_cast<char>(number | 0x80U);
  *out++ = static_cast<char>(number);
  return out;
}

/// Removes a varint from the front of `bytes`.
inline bool TakeVarint(std::string_view& bytes, std::uint64_t& number) {
  number = 0;
  for (std::size_t i = 0; i < bytes.size() && i < kLongestVarint; ++i) {
    const auto byte = static_cast<unsigned char>(bytes[i]);
    number |= std::uint64_t{byte & 0x7FU} << (7 * i);
    if (byte >= 0x80) continue;
    bytes.remove_prefix(i + 1);
    return true;
  }
  return false;
}

/// One field as it is on the wire: a number, or the bytes of a length-delimited value.
struct Record {
  std::uint32_t number = 0;
  pb_wire_type_t type = PB_WT_VARINT;
  Raw value = {};
};

/// Reads borrowed bytes. A call that returns false has met malformed input.
class WireReader {
 public:
  explicit WireReader(std::string_view bytes) : rest_(bytes) {}

  bool AtEnd() const { return rest_.empty(); }
  std::size_t BytesLeft() const { return rest_.size(); }

  /// A group is skipped, and gives a record with no value.
  bool Read(Record& record);
  /// Reads a value without a tag, as in a packed list.
  bool ReadValue(pb_wire_type_t type, Raw& value);

 private:
  bool ReadTag(Record& record);
  bool ReadVarint(std::uint64_t& value);
  bool SkipGroup();
  /// Runs one of nanopb's decoders on what is left.
  template <class Number, class Decode>
  bool Consume(Decode decode, std::uint64_t& value);

  std::string_view rest_;
};

/// Turns a value of the field's wire type into the form that `StoreRaw` takes.
/// False for a malformed entity reference.
bool FromWire(const FieldInfo& field, Raw& value);

/// Collects bytes, without allocating while they are few.
class WireWriter {
 public:
  WireWriter();
  WireWriter(const WireWriter&) = delete;
  WireWriter& operator=(const WireWriter&) = delete;

  std::size_t Size() const { return stream_.bytes_written; }
  std::string_view Written() const { return {data_, Size()}; }
  /// Forgets everything after the first `size` bytes.
  void Truncate(std::size_t size) { stream_.bytes_written = size; }

  void Tag(std::uint32_t number, pb_wire_type_t type);
  /// Writes a value that is not a message, without a tag.
  void Untagged(FieldKind kind, const Raw& value);
  void Field(std::uint32_t number, FieldKind kind, const Raw& value);
  void TextField(std::uint32_t number, std::string_view text) {
    Field(number, FieldKind::kBytes, {0, text});
  }

  /// Writes bytes that are encoded already.
  void Put(std::string_view bytes) {
    Truncate(Size() + bytes.copy(Room(bytes.size()), bytes.size()));
  }

  /// Starts a length-delimited field, and returns where its contents begin, for `End`.
  std::size_t Begin(std::uint32_t number);
  void End(std::size_t start);
  /// As those, for contents that are too long to be moved: their length is padded to five bytes.
  std::size_t BeginLong(std::uint32_t number);
  void EndLong(std::size_t start);

  /// Where `count` more bytes can be put. `Truncate` then says how many were.
  char* Room(std::size_t count) {
    if (count > capacity_ - Size()) Grow(count);
    return data_ + Size();
  }
  /// The bytes, without a copy when they are many. Nothing may be written afterwards.
  std::string Finish();

 private:
  static bool Append(pb_ostream_t* stream, const pb_byte_t* bytes, std::size_t count);
  void Grow(std::size_t count);
  void Varint(std::uint64_t value);

  std::array<char, 512> small_;
  std::string large_;
  char* data_ = nullptr;
  std::size_t capacity_ = sizeof small_;
  pb_ostream_t stream_ = {};
};

}  // namespace warren::detail
