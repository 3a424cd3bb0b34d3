#include <warren/warren.h>

#include <cstdio>

#include "components.warren.h"
#include "fleet_game.module.h"

namespace {

void PrintTree(const warren::World& world, warren::Entity entity, int indent) {
  std::printf("%*s%s", indent, "", world.Get<warren::Identifier>(entity)->name);
  if (const auto* placed = world.Get<warren::MatrixComponent>(entity)) {
    const warren::Vector3f at = placed->matrix.Position();
    std::printf(" at (%.1f, %.1f, %.1f)", at.x, at.y, at.z);
  }
  if (const auto* magazine = world.Get<fleet::Components::Magazine>(entity)) {
    std::printf(", %u shells", magazine->shells);
  }
  if (const auto* turret = world.Get<fleet::Components::Turret>(entity)) {
    std::printf(", bearing %.0f", turret->bearing);
  }
  if (const auto* camera = world.Get<fleet::Components::Camera>(entity)) {
    std::printf(", field of view %.0f", camera->field_of_view);
  }
  std::printf("\n");
  for (const warren::Entity child : world.Children(entity)) PrintTree(world, child, indent + 2);
}

}  // namespace

int main() {
  warren::World world({.modules = {warren::modules::fleet_game()}});
  const warren::Result<warren::Entity> fleet = world.SpawnEntityFromTemplate("Fleet", world.Root());
  if (!fleet) {
    std::fputs(fleet.ToString().c_str(), stderr);
    return 1;
  }
  for (int frame = 0; frame < 128; ++frame) world.Update(1.0F / 64);
  std::printf("After %.0f seconds:\n", world.Time());
  PrintTree(world, *fleet, 0);
}
