#include "warren/inspector.h"

#include <chrono>

#include "api/calls.h"
#include "codes.h"
#include "http/mailbox.h"
#include "http/server.h"

namespace warren {
namespace inspector {
namespace {

constexpr std::chrono::milliseconds kPatience(3000);
constexpr std::chrono::milliseconds kPausedWait(4);

/// Runs on a server thread.
Result<Json> Answer(Session& session, Mailbox& mailbox, std::string_view name, bool posted,
                    const Json& arguments) {
  const Result<Call> call = FindCall(name, posted, arguments);
  if (!call) return Status(call);
  Request request(session, arguments);
  Result<Json> reply = Error(Code::kNotPolled,
                             "the game did not answer, and nothing was changed; it must call "
                             "Inspector::Poll every frame");
  mailbox.Call([&] { reply = (*call)(request); }, kPatience);
  if (request.finish) return request.finish();
  return reply;
}

}  // namespace
}  // namespace inspector

using inspector::Code;

struct Inspector::State {
  State(World& world, const InspectorOptions& options) : session(world, options) {}
  ~State() { mailbox.Close(); }

  inspector::Session session;
  inspector::Mailbox mailbox;
  inspector::Server server{[this](std::string_view name, bool posted, const Json& arguments) {
    return inspector::Answer(session, mailbox, name, posted, arguments);
  }};
};

Result<Inspector> Inspector::Start(World& world, const InspectorOptions& options) {
  if (world.GetService<inspector::Session>() != nullptr)
    return Error(Code::kSecondInspector, "this world has an inspector already; use that one");
  if (!IsBetweenFrames(world)) {
    return Error(Code::kInsideFrame, "Inspector::Start was called inside the world's own work; ",
                 "call it between frames");
  }
  auto state = std::make_unique<State>(world, options);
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
  if (!IsBetweenFrames(session.world)) {
    session.world.Report(Error(Code::kInsideFrame,
                               "Inspector::Poll was called inside the world's own work, and does "
                               "nothing; call it from the game's loop"));
    return !session.paused;
  }
  const auto held = [&] { return session.paused && session.steps == 0; };
  session.EndFrame();
  state_->mailbox.Serve(held() ? inspector::kPausedWait : std::chrono::milliseconds(0));
  if (held()) return false;
  if (session.paused) --session.steps;
  session.BeginFrame();
  return true;
}

}  // namespace warren
