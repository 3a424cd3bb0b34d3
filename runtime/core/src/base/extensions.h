#pragma once

#include <any>
#include <memory>
#include <span>
#include <vector>

#include "base/host_calls.h"
#include "base/zones.h"
#include "warren/extension.h"

namespace warren::detail {

/// A world's extensions, in the order in which they were made.
class Extensions {
 public:
  struct Saved {
    ExtensionEntry entry;
    std::any state;
  };

  explicit Extensions(Context& context) : context_(context) {}

  /// Makes those that the modules declare: by module, and then by name.
  void Load(std::span<const ModuleInfo* const> modules);
  Extension* Find(TypeId key) const;
  Extension& FindOrMake(const ExtensionEntry& entry);
  /// Destroys them, last first.
  void Clear();

  /// Calls a member of each as an observer is called, and holds what it throws.
  template <class... Parameters, class... Arguments>
  void Notify(void (Extension::*member)(Parameters...), const Arguments&... arguments) {
    const ActivityScope scope(context_, Activity::kCallback);
    Run(member, arguments...);
  }
  /// The same, with the caller's right to change the world's structure.
  template <class... Parameters, class... Arguments>
  void Run(void (Extension::*member)(Parameters...), const Arguments&... arguments) {
    RunSome([](const Extension& /*each*/) { return true; }, member, arguments...);
  }
  /// The same for a step of the update. The calls of those that bring input are the host's.
  template <class... Parameters, class... Arguments>
  void RunStep(InputMark mark, void (Extension::*member)(Parameters...),
               const Arguments&... arguments) {
    RunSome([](const Extension& each) { return !each.BringsInput(); }, member, arguments...);
    if (context_.input_stand_in != nullptr) {
      context_.exceptions.Hold([&] { (*context_.input_stand_in)(mark); });
      return;
    }
    HostListener* host = context_.host;
    if (host != nullptr) host->BeginCommand(mark);
    RunSome([](const Extension& each) { return each.BringsInput(); }, member, arguments...);
    if (host != nullptr) host->EndCommand();
  }

  void Capture(std::vector<Saved>& saved);
  /// Makes those that the checkpoint's world had.
  void Prepare(std::span<const Saved> saved);
  void Restore(std::span<const Saved> saved);

 private:
  struct Made {
    ExtensionEntry entry;
    std::unique_ptr<Extension> object;
    /// It stays in place, for profilers.
    std::unique_ptr<const std::string> name;
  };

  template <class Wanted, class... Parameters, class... Arguments>
  void RunSome(const Wanted& wanted, void (Extension::*member)(Parameters...),
               const Arguments&... arguments) {
    // NOLINTNEXTLINE(modernize-loop-convert): one may make another.
    for (std::size_t i = 0; i < made_.size(); ++i) {
      if (!wanted(*made_[i].object)) continue;
      const ZoneScope zone(context_, [&] { return Zone{Zone::Kind::kExtension, *made_[i].name}; });
      context_.exceptions.Hold([&] { (made_[i].object.get()->*member)(arguments...); });
    }
  }

  Context& context_;
  std::vector<Made> made_;
};

}  // namespace warren::detail
