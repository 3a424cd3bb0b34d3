#include "warren/envelope.h"

#include <zlib.h>

#include "warren/detail/codec/sealing.h"
#include "warren/errors.h"
#include "warren/text.h"

namespace warren {
namespace {

using detail::Record;
using detail::WireReader;
using detail::WireWriter;

enum EnvelopeField : std::uint32_t { kMagic = 1, kVersion, kPayload, kChecksum };

std::uint32_t MagicNumber(const StoredFormat& format) {
  std::uint32_t number = 0;
  for (const char c : format.magic) {
    number = (number >> 8U) | (std::uint32_t{static_cast<unsigned char>(c)} << 24U);
  }
  return number;
}

std::string Seal(const StoredFormat& format, FunctionRef<void(WireWriter&)> write_payload) {
  WireWriter out;
  out.Field(kMagic, FieldKind::kFixed32, {MagicNumber(format)});
  out.Field(kVersion, FieldKind::kFixed32, {format.version});
  write_payload(out);
  out.Field(kChecksum, FieldKind::kFixed32, {Crc32(out.Written())});
  return out.Finish();
}

}  // namespace

std::string SealEnvelope(const StoredFormat& format, std::string_view payload) {
  return Seal(format, [&](WireWriter& out) { out.TextField(kPayload, payload); });
}

std::string detail::SealInPlace(const StoredFormat& format, FunctionRef<void(WireWriter&)> write) {
  return Seal(format, [&](WireWriter& out) {
    const std::size_t start = out.BeginLong(kPayload);
    write(out);
    out.EndLong(start);
  });
}

Result<Envelope> OpenEnvelope(const StoredFormat& format, std::string_view bytes,
                              std::string_view file) {
  const auto error = [&](const char* code, const std::string& before, const std::string& after) {
    return At({std::string(file)}, Error(code, before, format.description, after));
  };
  const auto damaged = [&](const std::string& how) {
    return error("W0331", "the ", " is " + how + "; restore it or make it again");
  };
  WireReader reader(bytes);
  Record record;
  const auto read = [&](EnvelopeField number, pb_wire_type_t type) {
    return reader.Read(record) && record.number == number && record.type == type;
  };

  if (!read(kMagic, PB_WT_32BIT) || record.value.number != MagicNumber(format)) {
    return error("W0330", "this is not a ", "");
  }
  if (!read(kVersion, PB_WT_32BIT) || record.value.number == 0) return damaged("damaged");
  const auto version = static_cast<std::uint32_t>(record.value.number);
  if (version > format.version) {
    return error("W0332", "the ",
                 " has format version " + std::to_string(version) +
                     ", but this Warren reads up to " + std::to_string(format.version) +
                     "; upgrade Warren");
  }
  if (!read(kPayload, PB_WT_STRING)) return damaged("cut short");
  const std::string_view payload = record.value.text;
  const std::string_view covered = bytes.substr(0, bytes.size() - reader.BytesLeft());
  if (!read(kChecksum, PB_WT_32BIT)) return damaged("cut short");
  if (!reader.AtEnd() || record.value.number != Crc32(covered)) return damaged("damaged");
  return Envelope{version, payload};
}

std::uint32_t Crc32(std::string_view bytes) {
  return static_cast<std::uint32_t>(
      crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace warren
