#include "warren/inspector.h"

#include <algorithm>
#include <array>
#include <optional>

#include "api/calls.h"
#include "errors.h"
#include "http/mailbox.h"
#include "http/server.h"

namespace warren {
namespace inspector {
namespace {

constexpr std::chrono::milliseconds kPatience(3000);
constexpr std::chrono::milliseconds kPausedWait(4);

struct Call {
  std::string_view name;
  Result<Json> (*answer)(Request& request);
  /// Whether it changes anything, and so must be a POST.
  bool writes = false;
};

constexpr std::array kCalls = {
    Call{"state", GetState},
    Call{"schema", GetSchema},
    Call{"tree", GetTree},
    Call{"entity", GetEntity},
    Call{"origins", GetOrigins},
    Call{"yaml", GetYaml},
    Call{"systems", GetSystems},
    Call{"trace", GetTrace},
    Call{"pause", Pause, true},
    Call{"step", Step, true},
    Call{"set", SetValue, true},
    Call{"erase", EraseElement, true},
    Call{"add", AddComponent, true},
    Call{"remove", RemoveComponent, true},
    Call{"enable", EnableComponent, true},
    Call{"enable-system", EnableSystem, true},
    Call{"spawn", Spawn, true},
    Call{"destroy", Destroy, true},
    Call{"send", SendEvent, true},
};

/// Runs on a server thread.
Result<Json> Answer(Session& session, Mailbox& mailbox, std::string_view name, bool posted,
                    const Json& arguments) {
  const auto* call = std::find_if(kCalls.begin(), kCalls.end(),
                                  [&](const Call& each) { return each.name == name; });
  if (call == kCalls.end()) return Error(Code::kNoSuchCall, {"there is no call '", name, "'"});
  if (call->writes && !posted) return Error(Code::kNoSuchCall, {"'", name, "' takes a POST"});
  Request request(session, arguments);
  Result<Json> reply =
      Error(Code::kNotPolled, {"the game did not answer, and nothing was changed; it must call "
                               "Inspector::Poll every frame"});
  mailbox.Call([&] { reply = call->answer(request); }, kPatience);
  if (request.finish) return request.finish();
  return reply;
}

}  // namespace
}  // namespace inspector

using inspector::Code;
using inspector::Error;

struct Inspector::State {
  State(World& world, bool paused) : session{world, paused} {}
  ~State() { mailbox.Close(); }

  inspector::Session session;
  inspector::Mailbox mailbox;
  inspector::Server server{
      [this](std::string_view name, bool posted, const detail::Json& arguments) {
        return inspector::Answer(session, mailbox, name, posted, arguments);
      }};
};

Result<Inspector> Inspector::Start(World& world, const InspectorOptions& options) {
  auto state = std::make_unique<State>(world, options.paused);
  if (!detail::AttachProfiler(world, state->session.timeline)) {
    return Error(Code::kSecondInspector, {"this world has an inspector already; use that one"});
  }
  if (Status listening = state->server.Listen(options.port); !listening) return listening;
  return Inspector(std::move(state));
}

Inspector::Inspector(std::unique_ptr<State> state) : state_(std::move(state)) {}
Inspector::Inspector(Inspector&& other) noexcept = default;
Inspector& Inspector::operator=(Inspector&& other) noexcept = default;
Inspector::~Inspector() = default;

const std::string& Inspector::Address() const { return state_->server.Address(); }

bool Inspector::Poll() {
  inspector::Session& session = state_->session;
  if (!detail::IsBetweenFrames(session.world)) {
    session.world.Report(Error(Code::kInsideFrame,
                               {"Inspector::Poll was called inside the world's own work, and does "
                                "nothing; call it from the game's loop"}));
    return !session.paused;
  }
  const auto held = [&] { return session.paused && session.steps == 0; };
  session.timeline->EndFrame();
  state_->mailbox.Serve(held() ? inspector::kPausedWait : std::chrono::milliseconds(0));
  if (held()) return false;
  if (session.paused) --session.steps;
  session.timeline->BeginFrame(++session.frame);
  return true;
}

}  // namespace warren
