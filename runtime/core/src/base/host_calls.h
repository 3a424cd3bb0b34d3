#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "warren/world_edit.h"

// What a recording needs to hear: each call by which code outside a world changes it.
namespace warren::detail {

/// A call, with borrowed arguments. Those that its kind lacks keep their defaults.
struct HostCall {
  /// The values are stored: warren/formats/recording.proto says what each takes.
  enum class Kind : std::uint8_t {
    /// One that cannot be told as data.
    kOpaque = 0,
    kCreate = 1,
    kReset = 2,
    kDestroy = 3,
    kSetParent = 4,
    kAdd = 5,
    kSet = 6,
    kRemove = 7,
    kRemoveInstance = 8,
    kSetLifetime = 9,
    kSetEnabled = 10,
    kOverwrite = 11,
    kSpawn = 12,
    kSpawnMany = 13,
    kSpawnAsRoot = 14,
    kMerge = 15,
    kSendNow = 16,
    kSetSystemEnabled = 17,
    kReplaceSystem = 18,
    kSetRules = 19,
    kRunAgain = 20,
    kGpuUpdate = 21,
    kLoad = 22,
    kUnload = 23,
    kAddTemplates = 24,
    kBeginEdit = 25,
    kEditCreate = 26,
    kEditMove = 27,
    kEditDestroy = 28,
    kEditSet = 29,
    kEditSetOrigin = 30,
    kEndEdit = 31,
    // No call says these. A listener finds them in the world, between two calls.
    kWrite = 32,
    kSetStream = 33,
    kQueueEvent = 34,
    kQueueDestroy = 35,
    kQueueCommand = 36,
    kBacklog = 37,
    // These are never stored.
    kUpdate = 64,
    /// One that leaves the world as it found it.
    kLook = 65,
  };

  Kind kind = Kind::kOpaque;
  Entity entity = {};
  Entity parent = {};
  /// The handle that a command has reserved; or, in an edit, the next sibling.
  Entity other = {};
  const TypeInfo* type = nullptr;
  /// One value of that type.
  const void* value = nullptr;
  std::span<const NewComponent> components = {};
  std::span<const Value> values = {};
  std::string_view name = {};
  std::string_view text = {};
  const Patch* patch = nullptr;
  std::span<const Template> templates = {};
  const EditOptions* options = nullptr;
  std::uint64_t number = 0;
  std::uint64_t second_number = 0;
  double seconds = 0;
  bool flag = false;
};

/// What extensions bring in at the two ends of an update is told as commands with these marks.
enum InputMark : std::uint32_t { kInputBefore = UINT32_MAX - 1, kInputAfter };

/// It hears of the world's own calls too, which are those inside another.
class HostListener {
 public:
  virtual ~HostListener() = default;

  virtual void Begin(const HostCall& call) = 0;
  virtual void End() noexcept = 0;
  /// Once an update that ran a frame has ended.
  virtual void AfterFrame() = 0;
  /// Around a command that the listener has marked, whose calls are the host's.
  virtual void BeginCommand(std::uint32_t mark) = 0;
  virtual void EndCommand() = 0;
  /// `World::Modify` has given out a pointer.
  virtual void Lend(Entity entity, const TypeInfo& type, std::size_t instance) = 0;
};

/// Tells a listener of one call. Without one, it does not call `describe`.
class HostScope {
 public:
  template <class Describe>
  HostScope(HostListener* listener, const Describe& describe) : listener_(listener) {
    if (listener != nullptr) [[unlikely]] {
      listener->Begin(describe());
    }
  }
  HostScope(HostListener* listener, HostCall::Kind kind)
      : HostScope(listener, [&] { return HostCall{kind}; }) {}
  HostScope(const HostScope&) = delete;
  HostScope& operator=(const HostScope&) = delete;
  ~HostScope() {
    if (listener_ != nullptr) [[unlikely]] {
      listener_->End();
    }
  }

 private:
  HostListener* listener_;
};

}  // namespace warren::detail

/// Has a listener hear the rest of the enclosing function as a call of that kind. The arguments are
/// designated members of `HostCall`.
#define WARREN_HOST_CALL(context, call_kind, ...)                                          \
  const ::warren::detail::HostScope host_scope((context).Host(), [&] {                     \
    return ::warren::detail::HostCall{.kind = ::warren::detail::HostCall::Kind::call_kind, \
                                      __VA_ARGS__};                                        \
  })
