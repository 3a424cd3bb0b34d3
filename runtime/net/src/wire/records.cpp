#include "wire/records.h"

#include <pb_decode.h>
#include <pb_encode.h>

#include <array>

#include "warren/events.h"
#include "warren/nesting.h"
#include "warren/value_patch.h"

namespace warren::net {
namespace {

constexpr std::uint32_t kClearNumber = 19001;
constexpr std::uint32_t kRemoveNumber = 19002;

/// `Diff` never removes list elements, and removals take quadratic time.
Fault RefuseRemovals(std::string_view patch, const TypeInfo& type, Nesting nesting = {}) {
  if (nesting.TooDeep()) return Malformed("a value " + Nesting::Fault());
  return ForEachRecord(patch, [&](std::uint32_t number, std::string_view bytes) -> Fault {
    if (number == kRemoveNumber) return Malformed("a value removes list elements");
    const FieldInfo* field = FindField(type, number);
    if (field == nullptr || field->kind != FieldKind::kMessage) return {};
    return RefuseRemovals(bytes, *field->message, nesting.Into(*field));
  });
}

}  // namespace

void AppendRecord(std::string& out, std::uint32_t number, ConstView record) {
  const std::string bytes = Encode(record);
  std::array<pb_byte_t, 16> header = {};
  pb_ostream_t stream = pb_ostream_from_buffer(header.data(), header.size());
  pb_encode_tag(&stream, PB_WT_STRING, number);
  pb_encode_varint(&stream, bytes.size());
  out.append(reinterpret_cast<const char*>(header.data()), stream.bytes_written).append(bytes);
}

std::string PacketOf(Body body, ConstView message) {
  std::string packet;
  AppendRecord(packet, body, message);
  return packet;
}

Fault ForEachRecord(std::string_view bytes,
                    FunctionRef<Fault(std::uint32_t, std::string_view)> visit) {
  pb_istream_t stream =
      pb_istream_from_buffer(reinterpret_cast<const pb_byte_t*>(bytes.data()), bytes.size());
  while (stream.bytes_left != 0) {
    pb_wire_type_t type = PB_WT_VARINT;
    std::uint32_t number = 0;
    std::uint32_t size = 0;
    bool at_end = false;
    const bool read = pb_decode_tag(&stream, &type, &number, &at_end) && number != 0 &&
                      (type == PB_WT_STRING
                           ? pb_decode_varint32(&stream, &size) && pb_read(&stream, nullptr, size)
                           : pb_skip_field(&stream, type));
    if (!read) return Malformed("a message is cut short, or is not protobuf");
    if (type != PB_WT_STRING) continue;
    const std::size_t end = bytes.size() - stream.bytes_left;
    if (Fault fault = visit(number, bytes.substr(end - size, size))) return fault;
  }
  return {};
}

std::string PatchFromDefaults(ConstView value) {
  return Diff({*value.type, value.type->layout.defaults(*value.type)}, value).bytes;
}

void SplitPatch(std::string_view patch, FunctionRef<void(std::uint32_t, std::string_view)> visit) {
  pb_istream_t stream =
      pb_istream_from_buffer(reinterpret_cast<const pb_byte_t*>(patch.data()), patch.size());
  pb_wire_type_t type = PB_WT_VARINT;
  std::uint32_t number = 0;
  bool at_end = false;
  for (std::size_t start = 0; pb_decode_tag(&stream, &type, &number, &at_end);) {
    if (!(number == kClearNumber ? pb_decode_varint32(&stream, &number)
                                 : pb_skip_field(&stream, type))) {
      return;
    }
    const std::size_t end = patch.size() - stream.bytes_left;
    visit(number, patch.substr(start, end - start));
    start = end;
  }
}

Fault ApplyReceived(std::string_view patch, View value, const DecodeOptions& options) {
  if (Fault fault = RefuseRemovals(patch, *value.type)) return fault;
  return MalformedUnless(Apply({std::string(patch)}, value, options));
}

wire::Event EventRecord(NetworkId entity, std::uint32_t targets, std::uint32_t type,
                        ConstView value) {
  wire::Event event;
  event.entity = entity;
  event.type = type;
  event.value = PatchFromDefaults(value);
  event.targets = targets & ~kEveryone;
  return event;
}

std::optional<std::uint32_t> TargetsOf(const wire::Event& event) {
  if (event.targets > (event.entity == 0 ? 0 : ON_ENTITY | ON_PARENTS | ON_CHILDREN)) return {};
  return event.entity == 0 ? kEveryone : event.targets;
}

}  // namespace warren::net
