#pragma once

#include "reload/studio.h"

namespace warren::test {

using derby::Components::Buff;
using derby::Components::Cache;
using derby::Components::Engine;
using derby::Components::Gun;
using derby::Components::Health;
using derby::Components::Mover;
using derby::Components::Stunned;
using derby::Components::Trace;

inline std::string VehicleAt(int speed) {
  return "Inherits: Chassis\nHealth: {most: 100, points: 100}\nMover: {speed: " +
         std::to_string(speed) + "}\n";
}

/// Follows a copy of the modules' files.
class ReloadFiles : public Studio {
 protected:
  ReloadFiles() {
    for (const char* name : {"entities", "parts", "models", "defaults.yml"}) {
      fs::copy(fs::path(RELOAD_SOURCE_DIR) / name, folder / name);
    }
    Start(0);
  }

  ReloadOptions Options(double settle_seconds) const {
    return {.paths = {{"derby", {Path("entities/")}, Path("defaults.yml"), {Path("models")}},
                      {"derby_parts", {Path("parts")}}},
            .settle_seconds = settle_seconds};
  }
  void Start(double settle_seconds) {
    reloader.emplace(world, Options(settle_seconds));
    ExpectNothingMore();
  }

  /// Saves a good file, and gives the templates that it changed.
  std::vector<std::string> Save(const std::string& name, const std::string& text) {
    Write(name, text);
    const ReloadReport report = Await();
    ExpectNothingMore();
    return report.templates;
  }
  Entity Spawn(const std::string& name) {
    return *world.SpawnEntityFromTemplate(name, world.Root());
  }
  float Speed(Entity entity) const { return world.Get<Mover>(entity)->speed; }
  std::string Name(Entity entity) const { return world.Get<Identifier>(entity)->name; }
  std::string ChildNames(Entity entity) const {
    std::string names;
    for (const Entity child : world.Children(entity)) names += Name(child) + " ";
    return names;
  }
  std::string Buffs(Entity entity) const {
    std::string text;
    for (const Buff& buff : world.GetAll<Buff>(entity)) {
      text += std::to_string(buff.power) + "x" + std::to_string(buff.stacks) + " ";
    }
    return text;
  }
};

}  // namespace warren::test
