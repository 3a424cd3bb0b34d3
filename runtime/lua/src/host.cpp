#include "host.h"

#include <algorithm>

#include "warren/detail/errors.h"
#include "warren/world.h"

namespace warren::lua {
namespace {

std::optional<Fault> Compile(Code& code, const ScriptOptions& options) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::string_view text = code.text;
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  code.hash = TypeIdOf(text);
  return Machine(options).Call([&](lua_State* lua) {
    // Lua does not check bytecode, so only text is taken from outside.
    if (luaL_loadbufferx(lua, text.data(), text.size(), kChunkName, "t") != LUA_OK) lua_error(lua);
    const auto append = [](lua_State*, const void* bytes, std::size_t size, void* to) {
      static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), size);
      return 0;
    };
    lua_dump(lua, append, &code.bytecode, /*strip=*/0);
  });
}

}  // namespace

Diagnostic Code::Describe(const Fault& fault, std::string_view outcome) const {
  SourceLocation location = {path, static_cast<std::uint32_t>(std::max(fault.line, 0))};
  if (location.line != 0) {
    std::string_view rest = text;
    for (std::uint32_t line = 1; line < location.line && !rest.empty(); ++line) {
      rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
    }
    location.text = rest.substr(0, rest.find_first_of("\r\n"));
  }
  return detail::At(std::move(location),
                    detail::Error(fault.code, fault.message, " (", outcome, ")"));
}

Host::Host(World& world) : world_(world) { world_.SetService(this); }

Host::~Host() { world_.SetService<Host>(nullptr); }

Status Host::Configure(ScriptOptions options) {
  options_ = std::move(options);
  return Reload();
}

Status Host::Refresh(const std::string& filename, Source& source, bool first) const {
  Result<ScriptText> found = FindScript(filename, options_, detail::ModulesOf(world_));
  if (!found) {
    const bool news = first || source.seen;
    source.seen.reset();
    return news ? Status(found) : Status();
  }
  if (source.seen == found->text) return {};
  source.seen = found->text;
  if (source.latest && source.latest->text == found->text) return {};
  Code code = {std::move(*found), {}};
  if (std::optional<Fault> fault = Compile(code, options_)) {
    fault->code = "W0702";
    return code.Describe(*fault, source.latest ? "the old code is kept" : "it does not run");
  }
  source.latest = std::make_shared<const Code>(std::move(code));
  return {};
}

Source& Host::Find(const std::string& filename) {
  const auto [entry, added] = sources_.try_emplace(filename);
  if (added) world_.Report(Refresh(filename, entry->second, /*first=*/true));
  return entry->second;
}

Status Host::Reload() {
  Status status;
  for (auto& [filename, source] : sources_) status.Add(Refresh(filename, source, /*first=*/false));
  return status;
}

void Host::Watch() {
  if (!(options_.watch_seconds > 0)) return;
  const auto now = std::chrono::steady_clock::now();
  if (std::chrono::duration<double>(now - watched_).count() < options_.watch_seconds) return;
  watched_ = now;
  world_.Report(Reload());
}

}  // namespace warren::lua
