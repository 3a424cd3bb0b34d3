#include "warren/detail/codec/wire.h"

#include <algorithm>

namespace warren::detail {
namespace {

// nanopb has no names for the wire types of groups.
constexpr int kStartGroup = 3;
constexpr int kEndGroup = 4;

constexpr std::size_t kLongLengthBytes = 5;
constexpr std::uint32_t kEntityIdNumber = 1;
constexpr std::uint64_t kLargestOneByteVarint = 0x7F;

bool ReadEntity(Raw& value) {
  WireReader reader(value.text);
  value = {};
  for (Record record; !reader.AtEnd();) {
    if (!reader.Read(record)) return false;
    if (record.number != kEntityIdNumber) continue;
    if (record.type != PB_WT_VARINT) return false;
    value = record.value;
  }
  return true;
}

}  // namespace

template <class Number, class Decode>
bool WireReader::Consume(Decode decode, std::uint64_t& value) {
  pb_istream_t stream =
      pb_istream_from_buffer(reinterpret_cast<const pb_byte_t*>(rest_.data()), rest_.size());
  Number number = 0;
  const bool read = decode(&stream, &number);
  value = number;
  rest_.remove_prefix(rest_.size() - stream.bytes_left);
  return read;
}

inline bool WireReader::ReadVarint(std::uint64_t& value) {
  // Most tags and lengths are one byte, which is not worth a stream.
  if (AtEnd() || static_cast<unsigned char>(rest_[0]) > kLargestOneByteVarint) {
    return Consume<std::uint64_t>(pb_decode_varint, value);
  }
  value = static_cast<unsigned char>(rest_[0]);
  rest_.remove_prefix(1);
  return true;
}

inline bool WireReader::ReadTag(Record& record) {
  std::uint64_t tag = 0;
  if (!ReadVarint(tag) || tag > UINT32_MAX) return false;
  record.number = static_cast<std::uint32_t>(tag >> 3U);
  record.type = static_cast<pb_wire_type_t>(tag & 7U);
  return record.number != 0;
}

bool WireReader::Read(Record& record) {
  if (!ReadTag(record)) return false;
  record.value = {};
  return record.type == kStartGroup ? SkipGroup() : ReadValue(record.type, record.value);
}

bool WireReader::ReadValue(pb_wire_type_t type, Raw& value) {
  switch (type) {
    case PB_WT_VARINT:
      return ReadVarint(value.number);
    case PB_WT_64BIT:
      return Consume<std::uint64_t>(pb_decode_fixed64, value.number);
    case PB_WT_32BIT:
      return Consume<std::uint32_t>(pb_decode_fixed32, value.number);
    case PB_WT_STRING: {
      std::uint64_t size = 0;
      if (!ReadVarint(size) || size > rest_.size()) return false;
      value.text = rest_.substr(0, size);
      rest_.remove_prefix(size);
      return true;
    }
    default:
      return false;
  }
}

// Counts rather than recurses, since the input chooses the depth.
bool WireReader::SkipGroup() {
  Record record;
  for (std::size_t depth = 1; depth != 0;) {
    if (!ReadTag(record)) return false;
    if (record.type == kStartGroup) {
      ++depth;
    } else if (record.type == kEndGroup) {
      --depth;
    } else if (!ReadValue(record.type, record.value)) {
      return false;
    }
  }
  return true;
}

bool FromWire(const FieldInfo& field, Raw& value) {
  std::uint64_t& number = value.number;
  switch (field.kind) {
    case FieldKind::kBool:
      number = number != 0 ? 1 : 0;
      return true;
    case FieldKind::kSInt32:
    case FieldKind::kSInt64:
      number = UnZigZag(number);
      return true;
    case FieldKind::kInt32:
    case FieldKind::kSFixed32:
    case FieldKind::kEnum:
      // Some encoders write only the low 32 bits of a negative number.
      if (number <= UINT32_MAX && IntegerBits(field) <= 32) {
        number = static_cast<std::uint64_t>(std::int64_t{static_cast<std::int32_t>(number)});
      }
      return true;
    case FieldKind::kEntity:
      return ReadEntity(value);
    default:
      return true;
  }
}

WireWriter::WireWriter() {
  data_ = small_.data();
  stream_.callback = &Append;
  stream_.state = this;
  stream_.max_size = SIZE_MAX;
}

bool WireWriter::Append(pb_ostream_t* stream, const pb_byte_t* bytes, std::size_t count) {
  WireWriter& writer = *static_cast<WireWriter*>(stream->state);
  if (count != 0) std::memcpy(writer.Room(count), bytes, count);
  return true;
}

std::string WireWriter::Finish() {
  if (large_.empty()) return std::string(Written());
  large_.resize(Size());
  return std::move(large_);
}

void WireWriter::Grow(std::size_t count) {
  if (large_.empty()) large_ = Written();
  capacity_ = std::max(2 * capacity_, Size() + count);
  large_.resize(capacity_);
  data_ = large_.data();
}

void WireWriter::Varint(std::uint64_t value) {
  // Most tags and lengths are one byte, which is not worth three calls.
  if (value <= kLargestOneByteVarint && Size() < capacity_) {
    data_[stream_.bytes_written++] = static_cast<char>(value);
  } else {
    pb_encode_varint(&stream_, value);
  }
}

void WireWriter::Tag(std::uint32_t number, pb_wire_type_t type) {
  Varint((std::uint64_t{number} << 3U) | static_cast<std::uint64_t>(type));
}

void WireWriter::Untagged(FieldKind kind, const Raw& value) {
  const pb_wire_type_t type = WireTypeOf(kind);
  if (type == PB_WT_32BIT) {
    const auto number = static_cast<std::uint32_t>(value.number);
    pb_encode_fixed32(&stream_, &number);
  } else if (type == PB_WT_64BIT) {
    pb_encode_fixed64(&stream_, &value.number);
  } else if (kind == FieldKind::kEntity) {
    Varint(0);
    const std::size_t start = Size();
    if (value.number != 0) Field(kEntityIdNumber, FieldKind::kUInt64, value);
    End(start);
  } else if (type == PB_WT_STRING) {
    pb_encode_string(&stream_, reinterpret_cast<const pb_byte_t*>(value.text.data()),
                     value.text.size());
  } else if (IsZigZag(kind)) {
    pb_encode_svarint(&stream_, static_cast<std::int64_t>(value.number));
  } else {
    Varint(value.number);
  }
}

void WireWriter::Field(std::uint32_t number, FieldKind kind, const Raw& value) {
  Tag(number, WireTypeOf(kind));
  Untagged(kind, value);
}

// One byte is left for the length, and the contents move up in the rare case that it needs more.
// pb_encode_submessage would encode everything twice at each level of nesting.
std::size_t WireWriter::Begin(std::uint32_t number) {
  Tag(number, PB_WT_STRING);
  Varint(0);
  return Size();
}

void WireWriter::End(std::size_t start) {
  const std::size_t length = Size() - start;
  std::size_t extra = 0;
  for (std::size_t rest = length; rest > kLargestOneByteVarint; rest >>= 7U) ++extra;
  if (extra != 0) {
    Room(extra);
    std::memmove(data_ + start + extra, data_ + start, length);
  }
  stream_.bytes_written = start - 1;
  Varint(length);
  stream_.bytes_written += length;
}

std::size_t WireWriter::BeginLong(std::uint32_t number) {
  Tag(number, PB_WT_STRING);
  Room(kLongLengthBytes);
  return stream_.bytes_written += kLongLengthBytes;
}

void WireWriter::EndLong(std::size_t start) {
  std::uint64_t length = Size() - start;
  for (std::size_t left = kLongLengthBytes; left != 0; --left, length >>= 7U) {
    data_[start - left] =
        static_cast<char>((length & kLargestOneByteVarint) | (left > 1 ? 0x80 : 0));
  }
}

}  // namespace warren::detail
