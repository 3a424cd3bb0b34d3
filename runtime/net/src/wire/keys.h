#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "warren/network_key.h"
#include "wire/records.h"

// Lasting keys, and proofs that an end holds one.
namespace warren::net {

/// Call it before any other use of libsodium.
void StartSodium();

std::string ToHex(std::string_view bytes);
/// The 32 bytes of a key or a secret, if the text is one.
std::optional<std::string> KeyFromHex(std::string_view text);

/// Signs `statement` followed by the server's public key, which is the signer's if none is given.
wire::Proof Prove(const NetworkKey& key, std::string statement, std::string_view server_key = {});
bool Verify(const wire::Proof& proof, std::string statement, std::string_view server_key);

/// Takes the same time wherever the two differ, and whatever their lengths.
bool SameSecret(std::string_view given, std::string_view wanted);

inline const unsigned char* BytesOf(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}
inline unsigned char* BytesIn(std::string& text) {
  return reinterpret_cast<unsigned char*>(text.data());
}

}  // namespace warren::net
