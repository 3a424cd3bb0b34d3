#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "warren/result.h"

namespace warren::command {

enum class Exit : std::uint8_t { kFine = 0, kFaults = 1, kWrongUse = 2 };

/// A `--name VALUE` or `--name` that a verb takes.
struct Flag {
  /// With its dashes.
  std::string_view name = {};
  /// What the help calls its value, such as `DIR`; empty for a switch.
  std::string_view value = {};
  std::string_view help = {};
  /// Such as `-o`.
  std::string_view short_name = {};
  bool repeatable = false;
  bool required = false;
  /// The values that it takes, if they are few.
  std::span<const std::string_view> choices = {};
};

/// A command line that suits its verb.
struct Arguments {
  bool Has(const Flag& flag) const { return values.contains(flag.name); }
  /// In the order given.
  std::vector<std::string> All(const Flag& flag) const;
  std::string Get(const Flag& flag, std::string_view otherwise = {}) const;

  std::vector<std::string> operands;
  std::map<std::string_view, std::vector<std::string>> values;
};

struct Verb {
  static constexpr std::size_t kAny = SIZE_MAX;

  std::string_view name = {};
  /// For the usage line, such as `[FILE...]`.
  std::string_view operands = {};
  std::size_t min_operands = 0;
  std::size_t max_operands = 0;
  /// One line, without a full stop.
  std::string_view summary = {};
  std::vector<Flag> flags = {};
  /// Whole command lines.
  std::vector<std::string_view> examples = {};
  /// Left out of the list of verbs, because only the build runs it.
  bool hidden = false;
  Exit (*run)(const Arguments& arguments) = nullptr;
};

/// A constant of this type, in a file under `verbs/`, adds a verb to the command.
struct Registration {
  explicit Registration(Verb verb);
};

/// By name.
const std::map<std::string_view, Verb>& Verbs();

/// Fails on a wrong use of the verb. `words` are those after its name.
Result<Arguments> ParseArguments(const Verb& verb, std::span<const std::string_view> words);

}  // namespace warren::command
