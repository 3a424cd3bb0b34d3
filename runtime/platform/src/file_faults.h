#pragma once

#include <cstddef>
#include <string>

#include "warren/errors.h"

namespace warren::platform {

inline constexpr const char* kNotRegular = "it is not a regular file";
inline constexpr const char* kReadOnly = "it is read-only";

inline Diagnostic CannotRead(const std::string& path, const std::string& reason) {
  return At({path}, Error("W0340", "cannot read the file: ", reason));
}

inline Diagnostic CannotWrite(const std::string& path, const std::string& reason) {
  return At({path}, Error("W0342", "cannot write the file: ", reason));
}

inline Diagnostic TooLarge(const std::string& path, std::size_t max_size) {
  return At({path}, Error("W0341", "the file is larger than the limit of ", max_size,
                          " bytes; split it or raise the limit"));
}

}  // namespace warren::platform
