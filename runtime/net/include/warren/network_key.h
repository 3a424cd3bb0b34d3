#pragma once

#include <array>
#include <string>
#include <string_view>

#include "warren/result.h"

namespace warren {

/// A pair of keys that stands for one player or one server, for as long as its secret is kept.
class NetworkKey {
 public:
  /// A new one, from the system's randomness.
  NetworkKey();
  /// The key whose `Secret()` this is. Space around it is ignored.
  static Result<NetworkKey> FromSecret(std::string_view secret);

  /// Each is 64 hexadecimal digits. Whoever has the secret can act as the key's owner.
  std::string Secret() const;
  std::string Public() const;

 private:
  std::array<unsigned char, 32> seed_ = {};
};

}  // namespace warren
