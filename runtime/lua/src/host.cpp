#include "host.h"

#include "world_access.h"

#include <algorithm>
#include <new>
#include <utility>

#include "warren/errors.h"
#include "warren/text.h"
#include "warren/world.h"

namespace warren::lua {
namespace {

std::optional<Fault> Compile(Code& code, const ScriptOptions& options) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::string_view text = code.text;
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  code.hash = TypeIdOf(text);
  if (LooksLikeUtf16(text)) return Fault{"W0702", "this file is UTF-16; save it as UTF-8"};
  return Machine(options).Call([&](lua_State* lua) {
    // Lua does not check bytecode, so only text is taken from outside.
    if (luaL_loadbufferx(lua, text.data(), text.size(), kChunkName, "t") != LUA_OK) lua_error(lua);
    AppendBytecode(lua, code.bytecode, /*strip=*/false);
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
  return At(std::move(location), Error(fault.code, fault.message, " (", outcome, ")"));
}

Host::Host(World& world, std::shared_ptr<ScriptOptions> options)
    : world_(world), options_(std::move(options)) {
  world_.SetService(this);
}

Host::~Host() { world_.SetService<Host>(nullptr); }

std::shared_ptr<Host> Host::Share(const World& world, const ComponentLoadHandles& handles) {
  if (auto* host = handles.Get<Host>()) return host->shared_from_this();
  const WorldAccess& access = *FindExtension<WorldAccess>(world);
  return std::make_shared<Host>(access.world, access.options);
}

Status Host::Configure(ScriptOptions options) {
  *options_ = std::move(options);
  return Reload();
}

Status Host::Refresh(const std::string& filename, Source& source, bool first) const {
  Result<ScriptText> found = FindScript(filename, *options_, detail::ModulesOf(world_));
  if (!found) {
    const bool news = first || source.seen;
    source.seen.reset();
    return news ? Status(found) : Status();
  }
  if (source.seen == found->text) return {};
  // The text counts as seen only once nothing can run out of memory.
  std::string text = found->text;
  Status status;
  if (!source.latest || source.latest->text != text) {
    Code code = {std::move(*found), {}};
    if (std::optional<Fault> fault = Compile(code, *options_)) {
      fault->code = "W0702";
      status = code.Describe(*fault, source.latest ? "the old code is kept" : "it does not run");
    } else {
      source.latest = std::make_shared<const Code>(std::move(code));
    }
  }
  source.seen = std::move(text);
  return status;
}

Source& Host::Find(const std::string& filename) {
  if (const auto known = sources_.find(filename); known != sources_.end()) return known->second;
  Source source;
  const Status status = Refresh(filename, source, /*first=*/true);
  Source& kept = sources_.emplace(filename, std::move(source)).first->second;
  world_.Report(status);
  return kept;
}

Status Host::Reload() {
  Status status;
  for (auto& [filename, source] : sources_) status.Add(Refresh(filename, source, /*first=*/false));
  return status;
}

void Host::NoteShortage() {
  short_of_memory_ = true;
  if (shortage_ == Shortage::kNone) shortage_ = Shortage::kUntold;
  TellOfShortage();
}

void Host::TellOfShortage() {
  if (shortage_ != Shortage::kUntold) return;
  try {
    world_.Report(Error("W0708",
                        "the program is out of memory, so scripts miss calls or do not "
                        "finish them; they keep their variables, and go on when there is room"));
    shortage_ = Shortage::kTold;
  } catch (const std::bad_alloc&) {
    shortage_ = Shortage::kUntold;
  }
}

void Host::Watch() {
  TellOfShortage();
  if (!std::exchange(short_of_memory_, false) && shortage_ == Shortage::kTold) {
    shortage_ = Shortage::kNone;
  }
  if (!(options_->watch_seconds > 0)) return;
  const auto now = std::chrono::steady_clock::now();
  if (std::chrono::duration<double>(now - watched_).count() < options_->watch_seconds) return;
  watched_ = now;
  try {
    world_.Report(Reload());
  } catch (const std::bad_alloc&) {
    NoteShortage();
  }
}

}  // namespace warren::lua
