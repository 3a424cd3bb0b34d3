#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "generator/model/sources.h"

namespace warren::generator {

/// One value of one option. An enum's value is its name.
struct Option {
  /// Without its group: `max_size` for `(nanopb).max_size`. No two groups share a name.
  std::string name = {};
  std::variant<bool, std::int64_t, double, std::string> value = {};
  Place place = {};
  /// Whether it is one of nanopb's group, which enclosed declarations inherit.
  bool nanopb = false;
  /// Whether it was written for this very declaration, not inherited or matched by a wildcard.
  bool direct = true;

  std::int64_t Integer() const;
  double Number() const;
  std::string_view Text() const;
};

/// The values of the option `link`, by `LinkRule`.
inline constexpr std::array<std::string_view, 5> kLinkRuleNames = {"", "KEEP", "CLEAR", "REMOVE",
                                                                   "DESTROY"};

/// The options of one declaration. Of two with one name, the later wins.
struct Options {
  const Option* Find(std::string_view name) const;
  /// The option, if it is set to true.
  const Option* Flag(std::string_view name) const;
  /// Every value of a repeated option.
  std::vector<const Option*> All(std::string_view name) const;

  std::vector<Option> list;
};

/// What Warren makes of one of the options in `nanopb.proto`.
struct NanopbOption {
  enum Target : std::uint8_t { kFile = 1, kMessage = 2, kField = 4, kEnum = 8, kOneof = 16 };

  std::string_view name;
  /// The declarations that it can be written on, to some effect. None, if Warren ignores it.
  unsigned targets;
};

/// The options that Warren reads, then the stock ones that it ignores.
std::span<const NanopbOption> NanopbOptions();
const NanopbOption* FindNanopbOption(std::string_view name);

}  // namespace warren::generator
