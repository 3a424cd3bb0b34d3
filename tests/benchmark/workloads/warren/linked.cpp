#include "scenario/linked.h"

#include "bench_follow.module.h"
#include "bench_sum.module.h"
#include "warren/world_trial.h"

namespace bench {
namespace {

class WarrenLinks : private Stage {
 public:
  using Handle = warren::Entity;

  WarrenLinks(const Setup& setup, Job job)
      : Stage(setup,
              job == Job::kSum ? warren::modules::bench_sum : warren::modules::bench_follow) {}

  Handle Create(Mass mass) { return world_.Create(root_, mass, Tally{}); }
  Handle Create(Mass mass, Handle target) { return world_.Create(root_, mass, Chase{target}); }
  void Link(Handle entity, Handle target) { Must(world_.Add(entity, Chase{target})); }
  void Relink(Handle entity, Handle target) { world_.Modify<Chase>(entity)->who = target; }
  void Destroy(Handle entity) { Must(world_.Destroy(entity)); }
  void Run() { world_.Update(kDt); }
  std::uint32_t TallyOf(Handle entity) const { return world_.Get<Tally>(entity)->value; }

 private:
  Handle root_ = world_.Root();
};

const Enrolment kWarrenLinks(LinkedEntries<WarrenLinks>("warren"));

}  // namespace
}  // namespace bench
