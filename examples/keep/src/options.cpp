#include "options.h"

#include <charconv>
#include <cstdio>
#include <map>
#include <string_view>
#include <variant>

namespace keep {

const char* const kUsage =
    R"(A dungeon for two. Walk with WASD, open with E, strike with Space, throw with Q.

Usage: keep [OPTION]...
  --headless          Has bots play with no window
  --bots              Leaves your hero to a bot
  --frames N          Stops after N frames, at 60 a second (headless: 3600)
  --seed S            Varies the loot and the bots (1)
  --threads T         Runs systems on T threads; 0 is all (1)
  --inspect           Serves the inspector, and prints its address
  --load FILE         Starts from a save
  --save FILE         Saves when the game ends
  --record FILE       Writes a recording when the game ends
  --replay FILE       Plays a recording
  --host [HOST:]PORT  Lets a friend join. HOST is the address to listen on (127.0.0.1).
  --join [HOST:]PORT  Joins a friend
  --lag MS            With --host or --join, adds this to the round trip
  --loss PERCENT      With --host or --join, loses this share of the packets each way
)";

namespace {

template <class Number>
bool Read(std::string_view text, Number& number) {
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
  return parsed.ec == std::errc() && parsed.ptr == text.data() + text.size();
}
bool Read(std::string_view text, std::string& file) { return !file.assign(text).empty(); }
bool Read(std::string_view text, warren::NetworkAddress& address) {
  const std::size_t port = text.rfind(':') + 1;
  return (port == 0 || Read(text.substr(0, port - 1), address.host)) &&
         Read(text.substr(port), address.port);
}
template <class T>
bool Read(std::string_view text, std::optional<T>& value) {
  return Read(text, value.emplace());
}

std::string Conflict(const Options& chosen) {
  if (chosen.loss > 100) return "--loss is at most 100";
  if (chosen.lag + chosen.loss > 0 && !chosen.host && !chosen.join)
    return "--lag and --loss need --host or --join";
  const bool in_charge = chosen.host || chosen.bots || !chosen.load.empty();
  if (chosen.join && (in_charge || !chosen.save.empty()))
    return "--join cannot go with --host, --bots, --load or --save";
  if (!chosen.replay.empty() && (in_charge || chosen.join || !chosen.record.empty()))
    return "--replay cannot go with --host, --join, --bots, --load or --record";
  return {};
}

}  // namespace

std::optional<Options> ParseOptions(int argc, char** argv) {
  Options o;
  const std::map<std::string_view, bool*> flags = {{"--help", &o.help},
                                                   {"--headless", &o.headless},
                                                   {"--bots", &o.bots},
                                                   {"--inspect", &o.inspect}};
  using Place = std::variant<std::uint64_t*, std::uint16_t*, std::string*, decltype(o.frames)*,
                             decltype(o.host)*>;
  const std::map<std::string_view, Place> values = {
      {"--frames", &o.frames}, {"--seed", &o.seed}, {"--threads", &o.threads},
      {"--load", &o.load},     {"--save", &o.save}, {"--record", &o.record},
      {"--replay", &o.replay}, {"--host", &o.host}, {"--join", &o.join},
      {"--lag", &o.lag},       {"--loss", &o.loss}};

  std::string fault;
  for (int i = 1; i < argc && fault.empty(); ++i) {
    const std::string name = argv[i];
    if (flags.contains(name)) {
      *flags.at(name) = true;
    } else if (!values.contains(name)) {
      fault = "there is no option '" + name + "'";
    } else if (++i == argc) {
      fault = name + " needs a value";
    } else if (!std::visit([&](auto* place) { return Read(argv[i], *place); }, values.at(name))) {
      fault = name + " cannot be '" + argv[i] + "'";
    }
  }
  if (fault.empty()) fault = Conflict(o);
  if (fault.empty()) return o;
  std::fprintf(stderr, "keep: %s; see --help\n", fault.c_str());
  return std::nullopt;
}

}  // namespace keep
