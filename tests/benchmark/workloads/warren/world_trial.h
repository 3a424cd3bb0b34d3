#pragma once

#include <cstdlib>
#include <iostream>

#include "bench_base.module.h"
#include "harness/trial.h"
#include "scenario/arithmetic.h"
#include "warren/world.h"

namespace bench {

using ModuleGetter = warren::Module (*)();

/// A world with one workload's systems, and three entities that the background systems run on.
/// Any diagnostic ends the program.
class Stage {
 protected:
  Stage(const Setup& setup, ModuleGetter systems)
      : world_({.modules = {warren::modules::bench_base(), systems()},
                .on_diagnostic = [](const warren::Diagnostic& fault) { Fail(fault.ToString()); },
                .executor = setup.executor}),
        background_(world_.Create(world_.Root())) {
    Must(world_.Add<Zone>(background_));
    Must(world_.Add<Emitter>(background_));
    const warren::Entity listener = world_.Create(world_.Create(background_));
    Must(world_.Add<Listener>(listener));
    Must(world_.Add<Position>(listener));
  }

  [[noreturn]] static void Fail(const std::string& message) {
    std::cerr << message << "\n";
    std::_Exit(1);
  }
  static void Must(const warren::Status& status) {
    if (!status) Fail(status.ToString());
  }

  auto Getter() const {
    return [this]<class T>(warren::Entity entity, std::type_identity<T>) {
      return world_.Get<T>(entity);
    };
  }

  auto Adder(warren::Entity entity) {
    return [this, entity](const auto& component) { Must(world_.Add(entity, component)); };
  }

  warren::World world_;
  warren::Entity background_;
};

class WorldTrial : public Trial, protected Stage {
 public:
  void Step() override { world_.Update(kDt); }
  std::size_t HandleBytes() const override { return handles_.capacity() * sizeof(warren::Entity); }

 protected:
  WorldTrial(const Setup& setup, ModuleGetter systems) : Stage(setup, systems) {}

  std::vector<warren::Entity> handles_;
};

}  // namespace bench
