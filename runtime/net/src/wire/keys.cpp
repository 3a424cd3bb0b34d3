#include "wire/keys.h"

#include <sodium.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

#include "codes.h"

namespace warren {
namespace net {
namespace {

struct SigningKeys {
  explicit SigningKeys(const NetworkKey& key) {
    crypto_sign_seed_keypair(BytesIn(public_key), secret_key.data(),
                             BytesOf(KeyFromHex(key.Secret()).value_or("")));
  }
  SigningKeys(const SigningKeys&) = delete;
  SigningKeys& operator=(const SigningKeys&) = delete;
  ~SigningKeys() { sodium_memzero(secret_key.data(), secret_key.size()); }

  std::string public_key = std::string(crypto_sign_PUBLICKEYBYTES, '\0');
  std::array<unsigned char, crypto_sign_SECRETKEYBYTES> secret_key = {};
};

}  // namespace

void StartSodium() {
  if (sodium_init() >= 0) return;
  static_cast<void>(std::fputs("warren: libsodium could not start\n", stderr));
  std::abort();
}

std::string ToHex(std::string_view bytes) {
  std::string text(2 * bytes.size() + 1, '\0');
  sodium_bin2hex(text.data(), text.size(), BytesOf(bytes), bytes.size());
  text.pop_back();
  return text;
}

std::optional<std::string> KeyFromHex(std::string_view text) {
  static_assert(crypto_sign_SEEDBYTES == 32 && crypto_sign_PUBLICKEYBYTES == 32);
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kSpace)));
  text = text.substr(0, text.find_last_not_of(kSpace) + 1);
  std::string bytes(crypto_sign_SEEDBYTES, '\0');
  if (text.size() != 2 * bytes.size() ||
      sodium_hex2bin(BytesIn(bytes), bytes.size(), text.data(), text.size(), nullptr, nullptr,
                     nullptr) != 0) {
    return {};
  }
  return bytes;
}

wire::Proof Prove(const NetworkKey& key, std::string statement, std::string_view server_key) {
  const SigningKeys keys(key);
  statement += server_key.empty() ? std::string_view(keys.public_key) : server_key;
  wire::Proof proof;
  proof.public_key = keys.public_key;
  proof.signature.resize(crypto_sign_BYTES);
  crypto_sign_detached(BytesIn(proof.signature), nullptr, BytesOf(statement), statement.size(),
                       keys.secret_key.data());
  return proof;
}

bool Verify(const wire::Proof& proof, std::string statement, std::string_view server_key) {
  statement += server_key;
  return proof.public_key.size() == crypto_sign_PUBLICKEYBYTES &&
         proof.signature.size() == crypto_sign_BYTES &&
         crypto_sign_verify_detached(BytesOf(proof.signature), BytesOf(statement), statement.size(),
                                     BytesOf(proof.public_key)) == 0;
}

bool SameSecret(std::string_view given, std::string_view wanted) {
  using Digest = std::array<unsigned char, crypto_generichash_BYTES>;
  const auto digest = [](std::string_view text) {
    Digest hash = {};
    crypto_generichash(hash.data(), hash.size(), BytesOf(text), text.size(), nullptr, 0);
    return hash;
  };
  return sodium_memcmp(digest(given).data(), digest(wanted).data(), sizeof(Digest)) == 0;
}

}  // namespace net

NetworkKey::NetworkKey() {
  net::StartSodium();
  randombytes_buf(seed_.data(), seed_.size());
}

Result<NetworkKey> NetworkKey::FromSecret(std::string_view secret) {
  NetworkKey key;
  const std::optional<std::string> seed = net::KeyFromHex(secret);
  if (!seed) {
    return Error(net::Code::kBadKey,
                 "a secret is 64 hexadecimal digits; give what NetworkKey::Secret returned");
  }
  std::copy(seed->begin(), seed->end(), key.seed_.begin());
  return key;
}

std::string NetworkKey::Secret() const {
  return net::ToHex({reinterpret_cast<const char*>(seed_.data()), seed_.size()});
}

std::string NetworkKey::Public() const { return net::ToHex(net::SigningKeys(*this).public_key); }

}  // namespace warren
