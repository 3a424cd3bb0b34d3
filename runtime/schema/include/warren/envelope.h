#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "warren/result.h"

// The wrapping of every stored format: magic number, version, length, payload and checksum.
// `TemplateFile` in warren/formats/template.proto shows it as a message.
namespace warren {

struct StoredFormat {
  /// Exactly four bytes.
  std::string_view magic;
  /// The version that is written, and the newest that is read. The first is 1.
  std::uint32_t version;
  /// What diagnostics call such a file, such as "compiled template".
  std::string_view description;
};

struct Envelope {
  std::uint32_t version = 0;
  /// Points into the bytes that were opened.
  std::string_view payload = {};
};

std::string SealEnvelope(const StoredFormat& format, std::string_view payload);

/// Fails when `bytes`, which diagnostics call `file`, are of another format, too new or damaged.
Result<Envelope> OpenEnvelope(const StoredFormat& format, std::string_view bytes,
                              std::string_view file);

/// The CRC-32 of zlib.
std::uint32_t Crc32(std::string_view bytes);

}  // namespace warren
