#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

// Strings of bits, lowest first.
namespace warren::net {

class BitWriter {
 public:
  /// The lowest `count` bits, at most 64.
  void Put(std::uint64_t value, unsigned count) {
    if (count < 64) value &= (std::uint64_t{1} << count) - 1;
    const unsigned used = size_ % 8;
    size_ += count;
    if (used != 0) {
      bytes_.back() = static_cast<char>(static_cast<unsigned char>(bytes_.back()) | value << used);
      value >>= 8 - used;
    }
    for (; 8 * bytes_.size() < size_; value >>= 8U) bytes_.push_back(static_cast<char>(value));
  }
  /// Returns it.
  bool PutFlag(bool flag) {
    Put(flag ? 1 : 0, 1);
    return flag;
  }
  /// In exponential Golomb code, which has no word for the largest number.
  void PutNumber(std::uint64_t number) {
    const auto length = static_cast<unsigned>(std::bit_width((number + 1) >> 1U));
    Put(std::uint64_t{1} << length, length + 1);
    Put(number + 1, length);
  }
  void PutBytes(std::string_view bytes) { Append(bytes, 8 * bytes.size()); }
  void Append(const BitWriter& other) { Append(other.bytes_, other.size_); }

  /// In bits.
  std::size_t Size() const { return size_; }
  const std::string& Bytes() const { return bytes_; }

 private:
  void Append(std::string_view bytes, std::size_t count) {
    for (std::size_t done = 0; done < count; done += 64) {
      std::uint64_t word = 0;
      for (std::size_t i = done / 8; i < std::min(bytes.size(), done / 8 + 8); ++i) {
        word |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << (8 * (i % 8));
      }
      Put(word, static_cast<unsigned>(std::min<std::size_t>(64, count - done)));
    }
  }

  std::string bytes_;
  std::size_t size_ = 0;
};

/// Past the end it has `Failed`, and gives zeros.
class BitReader {
 public:
  explicit BitReader(std::string_view bytes) : bytes_(bytes) {}

  std::uint64_t Get(unsigned count) {
    if (count > Left()) return Fail();
    std::uint64_t value = 0;
    for (unsigned done = 0; done < count;) {
      const unsigned skipped = place_ % 8;
      const unsigned taken = std::min(8 - skipped, count - done);
      const unsigned byte = static_cast<unsigned char>(bytes_[place_ / 8]);
      value |= std::uint64_t{byte >> skipped & ((1U << taken) - 1)} << done;
      done += taken;
      place_ += taken;
    }
    return value;
  }
  bool GetFlag() { return Get(1) != 0; }
  std::uint64_t GetNumber() {
    unsigned length = 0;
    while (!GetFlag()) {
      if (failed_ || ++length == 64) return Fail();
    }
    return (std::uint64_t{1} << length) + Get(length) - 1;
  }
  /// The number of some things that follow, each of at least `bits_each`.
  std::size_t GetCount(std::size_t bits_each) {
    const std::uint64_t count = GetNumber();
    return static_cast<std::size_t>(count <= Left() / bits_each ? count : Fail());
  }
  /// With their length before them.
  std::string GetBytes() {
    std::string bytes(GetCount(8), '\0');
    for (char& byte : bytes) byte = static_cast<char>(Get(8));
    return bytes;
  }

  bool Failed() const { return failed_; }

 private:
  std::size_t Left() const { return 8 * bytes_.size() - place_; }
  std::uint64_t Fail() {
    failed_ = true;
    place_ = 8 * bytes_.size();
    return 0;
  }

  std::string_view bytes_;
  std::size_t place_ = 0;
  bool failed_ = false;
};

}  // namespace warren::net
