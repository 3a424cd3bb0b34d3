#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/host_calls.h"
#include "warren/detail/codec/records.h"

// The message `Call` of warren/formats/recording.proto.
namespace warren::replay {

using CallKind = detail::HostCall::Kind;

/// Every message that lists calls has them as this field, so a list of them is plain bytes.
inline constexpr std::uint32_t kCallsField = 1;

/// It borrows its texts.
struct StoredCall {
  struct StoredValue {
    TypeId type = 0;
    std::string_view bytes = {};
  };
  struct Rule {
    std::string_view system = {};
    bool runs = true;
    bool drops_commands = false;
    bool runs_again = false;
    TypeId only_with = 0;
    TypeId not_with = 0;
  };

  CallKind kind = CallKind::kOpaque;
  /// As `References::Store` gives them.
  Entity entity = {};
  Entity parent = {};
  Entity other = {};
  TypeId type = 0;
  std::vector<StoredValue> values = {};
  std::string_view name = {};
  std::string_view text = {};
  /// `.vent` files. A patch is one that has no name.
  std::vector<std::string_view> templates = {};
  std::uint64_t number = 0;
  std::uint64_t second_number = 0;
  std::vector<std::uint64_t> numbers = {};
  double seconds = 0;
  double due = 0;
  bool flag = false;
  std::vector<Rule> rules = {};
};

/// Appends it to a list of calls.
void AppendCall(const StoredCall& call, std::string& calls);
/// Appends those of a message, whose other fields it skips. False if they are malformed.
bool ReadCalls(std::string_view message, std::vector<StoredCall>& calls);

}  // namespace warren::replay
