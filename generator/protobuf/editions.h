#pragma once

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/stubs/common.h>

#include <optional>
#include <string_view>

#include "generator/protobuf/text_error.h"

namespace warren::generator {

/// Whether the protobuf that Warren is built with reads `edition = "2023"`, as 27 and later do.
inline constexpr bool kHasEditions = GOOGLE_PROTOBUF_VERSION >= 5027000;

/// The word `edition`, if the schema starts with it.
inline std::optional<google::protobuf::io::Tokenizer::Token> StartsWithEdition(
    std::string_view schema) {
  google::protobuf::io::ArrayInputStream input(schema.data(), static_cast<int>(schema.size()));
  FirstTextError ignored;
  google::protobuf::io::Tokenizer tokens(&input, &ignored);
  // Only this way of reading skips a byte order mark.
  if (!tokens.NextWithComments(nullptr, nullptr, nullptr) || tokens.current().text != "edition")
    return {};
  return tokens.current();
}

}  // namespace warren::generator
