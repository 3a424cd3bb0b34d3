#pragma once

#include <string_view>

#include "warren/children.h"
#include "warren/detail/binder.h"
#include "warren/detail/type_key.h"
#include "warren/hooks.h"

// The terms that reach what is not a component. Like the others, they last for one call.
namespace warren {

namespace detail {

class TreeAccess;

/// Prints the message and aborts.
[[noreturn]] void AbortOnMissingService(const char* signature) noexcept;
const void* ReadTemplate(const World& world, std::string_view name, std::string_view path,
                         const TypeInfo& type);

}  // namespace detail

/// What the game has lent with `World::SetService`. A system that has it as an output runs on one
/// thread, and never beside another that has it at all.
template <class T>
class Service {
 public:
  static constexpr detail::TermSpec kSpec = {.role = detail::Role::kService,
                                             .service_key = &detail::kServiceKey<T>};

  template <detail::Binder B>
  constexpr Service(const B& binder) : slot_(binder.template Bind<Service>()) {}
  // A copy of an input would not be const.
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;

  bool Exists() const { return *static_cast<void* const*>(slot_) != nullptr; }
  /// These abort with a message unless it `Exists`.
  const T* operator->() const { return Checked(); }
  const T& operator*() const { return *Checked(); }
  T& Modify() { return *Checked(); }

 private:
  T* Checked() const {
    if (!Exists()) detail::AbortOnMissingService(kSpec.service_key->signature);
    return static_cast<T*>(*static_cast<void* const*>(slot_));
  }

  const void* slot_;
};

/// An input that reads the tree, as the calls of `World` that have these names do.
class EntityTree {
 public:
  static constexpr detail::TermSpec kSpec = {.role = detail::Role::kTree};

  template <detail::Binder B>
  constexpr EntityTree(const B& binder) : access_(binder.template Bind<EntityTree>()) {}

  Entity Root() const;
  bool Exists(Entity entity) const;
  Entity Parent(Entity entity) const;
  ChildRange Children(Entity entity) const;
  Entity Find(Entity from, std::string_view path) const;
  Entity FindNamed(std::string_view lasting_name) const;

 private:
  const detail::TreeAccess& Access() const;

  const void* access_;
};

/// An input that reads templates as static data.
class TemplateData {
 public:
  static constexpr detail::TermSpec kSpec = {.role = detail::Role::kTemplates};

  template <detail::Binder B>
  constexpr TemplateData(const B& binder) : world_(binder.template Bind<TemplateData>()) {}

  /// As `World::ReadTemplate`.
  template <class T>
  const T* Read(std::string_view name, std::string_view path = {}) const {
    return static_cast<const T*>(detail::ReadTemplate(*static_cast<const World*>(world_), name,
                                                      path, *detail::ComponentInfo<T>()));
  }

 private:
  const void* world_;
};

}  // namespace warren
