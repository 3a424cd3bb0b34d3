// `write SNAPSHOT DELTA` plays a little and saves. `again IN OUT` loads a save and writes a
// snapshot.

#include <cstdio>
#include <string>
#include <vector>

#include "saga.warren.h"
#include "saga1.module.h"
#include "warren/save.h"
#include "warren/warren.h"

namespace saga::Components {
namespace {

void Play(warren::World& world) {
  const warren::Entity hero = *world.SpawnEntityFromTemplate("Hero", world.Root());
  const warren::Entity rat = *world.SpawnEntityFromTemplate("Rat", world.Root());
  world.Update(1.5F);
  world.Modify<Stats>(hero)->mana = 1;
  world.Modify<Purse>(hero)->coins = 30;
  world.Modify<Pet>(world.Find(hero, "hound"))->prey = rat;
  world.Destroy(world.Find(hero, "torch"));
  world.Add(hero, Curse{1}, 10);
  world.Add(hero, Curse{2});
  world.Remove<Stigma>(hero);  // Which a curse needs.
  world.Add(rat, Wound{4}, 2);
  world.Remove<Purse>(rat);  // Which a wound needs.
  world.SetEnabled<Stats>(rat, false);
  world.Add(rat, Bond{.closest = {hero, 1}, .named = {{"self", rat}}});
  world.Add(world.Root(), Numbers{.small = -5, .real = 2.5, .mood = Mood_SULKY, .word = "root"});
  world.Events().RegisterEventWithEntity(hero, Gift{12}, warren::ON_ENTITY, {.delay = 3});
  world.Events().RegisterEventWithEntity(hero, Omen{rat}, warren::ON_CHILDREN, {.delay = 4});
  world.Events().RegisterEvent(Gift{1}, {.lifetime = 5});
  world.Update(0.5F);
}

warren::Status Run(const std::vector<std::string>& words) {
  warren::World world({.modules = {warren::modules::saga1()}});
  warren::Status status;
  if (words.at(0) == "write") {
    Play(world);
    status = warren::Save(world, words.at(1), {.snapshot = true});
    status.Add(warren::Save(world, words.at(2)));
  } else {
    status = warren::Load(world, words.at(1));
    status.Add(warren::Save(world, words.at(2), {.snapshot = true}));
  }
  return status;
}

}  // namespace
}  // namespace saga::Components

int main(int argc, char** argv) {
  const warren::Status status = saga::Components::Run({argv + 1, argv + argc});
  std::fputs(status.ToString().c_str(), stderr);
  return status ? 0 : 1;
}
