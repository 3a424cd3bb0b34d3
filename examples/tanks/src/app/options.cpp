#include "app/options.h"

#include <charconv>
#include <cstdio>
#include <string_view>

namespace tanks {

const char* const kUsage = R"(Capture the flag, with tanks.

Usage: tanks [OPTION]...
  --headless          Plays bots against bots with no window, and prints the score and a hash
  --bots              Leaves your seat to a bot
  --frames N          Stops after N frames, at 60 a second (headless: 3600)
  --seed S            Varies the match (1)
  --threads T         Runs systems on T threads; 0 is all (1)
  --inspect           Serves the inspector, and prints its address
  --load FILE         Starts from a save
  --save FILE         Is the file of F5 and F9 (tanks.save); a headless match is saved at its end
  --host [HOST:]PORT  Lets others join. HOST is the address to listen on (127.0.0.1).
  --join [HOST:]PORT  Joins a match
  --lag MS            With --host or --join, adds this to the round trip
  --loss PERCENT      With --host or --join, loses this share of the packets each way
)";

namespace {

template <class Number>
bool Read(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size();
}

bool Read(std::string_view text, std::string& file) {
  file = text;
  return !file.empty();
}

bool Read(std::string_view text, warren::NetworkAddress& address) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) return Read(text, address.port);
  return Read(text.substr(0, colon), address.host) && Read(text.substr(colon + 1), address.port);
}

std::nullopt_t Refuse(const std::string& why) {
  std::fprintf(stderr, "tanks: %s; see --help\n", why.c_str());
  return std::nullopt;
}

}  // namespace

std::optional<Options> ParseOptions(std::span<char* const> arguments) {
  Options options;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string name = arguments[i];
    std::string wanted;
    const auto flag = [&](std::string_view option, bool& set) {
      set = set || name == option;
      return name == option;
    };
    const auto value = [&](auto& into, const char* what) {
      if (++i == arguments.size() || !Read(arguments[i], into)) wanted = what;
      return true;
    };
    const bool known =
        flag("--help", options.help) || flag("--headless", options.headless) ||
        flag("--bots", options.bots) || flag("--inspect", options.inspect) ||
        (name == "--frames" && value(options.frames.emplace(), "a whole number")) ||
        (name == "--seed" && value(options.seed, "a whole number")) ||
        (name == "--threads" && value(options.threads, "a whole number up to 65535")) ||
        (name == "--lag" && value(options.lag, "a whole number up to 65535")) ||
        (name == "--loss" && value(options.loss, "a whole number up to 100")) ||
        (name == "--load" && value(options.load, "a file")) ||
        (name == "--save" && value(options.save, "a file")) ||
        (name == "--host" && value(options.host.emplace(), "PORT or HOST:PORT")) ||
        (name == "--join" && value(options.join.emplace(), "PORT or HOST:PORT"));
    if (!known) return Refuse("there is no option '" + name + "'");
    if (!wanted.empty()) return Refuse(name + " takes " + wanted);
  }
  if (options.join && (options.host || options.bots || !(options.load + options.save).empty())) {
    return Refuse("--join cannot go with --host, --bots, --load or --save");
  }
  if (options.loss > 100) return Refuse("--loss takes a whole number up to 100");
  if (options.lag + options.loss != 0 && !options.host && !options.join) {
    return Refuse("--lag and --loss need --host or --join");
  }
  return options;
}

}  // namespace tanks
