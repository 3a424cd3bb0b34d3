#include "base/context.h"

#include "warren/platform/terminal.h"

namespace warren {

void* ComponentLoadHandles::Find(const detail::ServiceKey& key) const {
  return world_->FindService(key);
}

namespace detail {

void Context::Report(const Status& status, const std::string* system) {
  if (status.body_ && status.body_->reported) return;
  const std::lock_guard lock(report_mutex_);
  for (Diagnostic diagnostic : status.Diagnostics()) {
    if (system != nullptr) diagnostic.message = Cat("in ", *system, ": ", diagnostic.message);
    for (const std::weak_ptr<Profiler>& attached : profilers) {
      if (const auto profiler = attached.lock()) profiler->OnDiagnostic(diagnostic);
    }
    if (options.on_diagnostic) {
      options.on_diagnostic(diagnostic);
    } else {
      platform::WriteErrors(diagnostic.ToString() + '\n');
    }
  }
}

Status Context::Fail(Status status) {
  if (!IsBetweenFrames()) {
    Report(status, sender);
    if (status.body_) status.body_->reported = status.body_->failed;
  }
  Watch(status);
  return status;
}

void Context::Watch(Status& status) {
  if (!status.body_ || !status.body_->failed || status.body_->reported) return;
  Status faults;
  faults.Add(status);
  status.body_->read.reset(new bool(false), [alive = Weak(), faults](const bool* read) {
    const std::unique_ptr<const bool> owned(read);
    if (const auto world = alive.lock(); world && !*read) (*world)->Report(faults, nullptr);
  });
}

Status Context::CheckBetweenFrames(std::string_view call) {
  if (IsBetweenFrames()) return {};
  return Fail(Error(Code::kNotNow, call,
                    " was called from inside the world's own work; call it between frames"));
}

Status Context::Refuse(std::string_view call, Entity entity) {
  if (IsFree()) return Fail(StaleHandle(call, entity));
  return Fail(Error(Code::kNotNow, "World::", call, " was called inside ",
                    activity_ == Activity::kSystem
                        ? "a system; use Commands, or an exclusive system"
                        : "a hook, an observer or a query's ForEach; use GetCommands"));
}

Status Context::RefuseMoreEntities() {
  return Fail(Error(Code::kTooManyEntities, "a world holds at most ", kMaxEntities, " entities"));
}

Status Context::CheckType(const TypeInfo& type, TypeKind kind) const {
  if (schema.Find(type.id) == &type && type.kind == kind) return {};
  return Error(Code::kUnknownType, type.full_name, " is not one of this world's ",
               kind == TypeKind::kEvent ? "events" : "components",
               "; take the type from World::GetSchema");
}

void*& Context::ServiceSlot(const ServiceKey& key) {
  for (auto& [known, service] : services_) {
    if (*known == key) return service;
  }
  return services_.emplace_front(&key, nullptr).second;
}

void* Context::FindService(const ServiceKey& key) const {
  for (const auto& [known, service] : services_) {
    if (*known == key) return service;
  }
  return nullptr;
}

}  // namespace detail
}  // namespace warren
