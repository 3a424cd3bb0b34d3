#include "debugged.module.h"
#include "kit.warren.h"
#include "warren/warren.h"

int main() {
  namespace c = kit::Components;
  warren::World world({.modules = {warren::modules::debugged()}});
  world.Destroy(world.Create(world.Root()));
  world.Create(world.Root(), c::Health{7}, c::Target{}, c::Speed{}, c::Buff{3, {}}, c::Buff{4, {}});
  world.Update(1);
}
