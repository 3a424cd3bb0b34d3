#include "host.h"

#include <new>
#include <utility>

#include "machine.h"
#include "warren/errors.h"
#include "warren/text.h"
#include "warren/world.h"

namespace warren::lua {
namespace {

std::optional<Fault> Compile(Code& code, std::string_view filename, const ScriptOptions& options) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::string_view text = code.text;
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  code.hash = TypeIdOf(text);
  if (LooksLikeUtf16(text)) return Fault{"W0702", "this file is UTF-16; save it as UTF-8"};
  Machine machine(options);
  return machine.Call([&](lua_State* lua) {
    // Lua does not check bytecode, so only text is taken from outside.
    machine.PushChunk(lua, filename, text, "t");
    AppendBytecode(lua, code.bytecode, /*strip=*/false);
    lua_pop(lua, 1);
  });
}

}  // namespace

Host::Host(World& world, std::shared_ptr<Commons> commons)
    : world_(world), commons_(std::move(commons)) {
  world_.SetService(this);
}

Host::~Host() { world_.SetService<Host>(nullptr); }

std::shared_ptr<Host> Host::Share(const World& world, const ComponentLoadHandles& handles) {
  if (auto* host = handles.Get<Host>()) return host->shared_from_this();
  const WorldAccess& access = *FindExtension<WorldAccess>(world);
  return std::make_shared<Host>(access.world, access.commons);
}

Status Host::Configure(ScriptOptions options) {
  commons_->options = std::move(options);
  return Reload();
}

Status Host::Refresh(Source& source, bool first) const {
  const ScriptOptions& options = commons_->options;
  Result<ScriptText> found = FindScript(source.filename, options, detail::ModulesOf(world_));
  if (!found) {
    const bool news = first || source.seen;
    source.lack = found.Diagnostics().front().message;
    source.seen.reset();
    return news ? Status(found) : Status();
  }
  if (source.seen == found->text) return {};
  // The text counts as seen only once nothing can run out of memory.
  std::string text = found->text;
  Status status;
  if (!source.latest || source.latest->text != text) {
    Code code = {std::move(*found), {}};
    if (std::optional<Fault> fault = Compile(code, source.filename, options)) {
      fault->code = "W0702";
      source.lack = "it does not compile";
      status = code.Describe(*fault, source.latest ? "the old code is kept" : "it does not run");
    } else {
      source.latest = std::make_shared<const Code>(std::move(code));
      if (!first) commons_->runaways.ForgetLines();
    }
  }
  source.seen = std::move(text);
  source.untold = {};
  return status;
}

Source& Host::Find(const std::string& filename) {
  if (const auto known = sources_.find(filename); known != sources_.end()) return known->second;
  Source source = {filename};
  source.untold = Refresh(source, /*first=*/true);
  return sources_.emplace(filename, std::move(source)).first->second;
}

void Host::Tell(Source& source) const { world_.Report(std::exchange(source.untold, {})); }

Status Host::Reload() {
  Status status;
  for (auto& [filename, source] : sources_) status.Add(Refresh(source, /*first=*/false));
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
  const double period = commons_->options.watch_seconds;
  if (!(period > 0)) return;
  const auto now = std::chrono::steady_clock::now();
  if (std::chrono::duration<double>(now - watched_).count() < period) return;
  watched_ = now;
  try {
    world_.Report(Reload());
  } catch (const std::bad_alloc&) {
    NoteShortage();
  }
}

}  // namespace warren::lua
