#include "core/model/link_witness.h"

#include <utility>

#include "warren/warren.h"
#include "web.warren.h"

namespace kit::model {
namespace {

// NOLINTBEGIN(google-build-using-namespace): the systems are written as a game's would be.
using namespace warren;
using namespace web::Components;
// NOLINTEND(google-build-using-namespace)

template <class Range>
std::vector<int> ValuesOf(const Range& range) {
  std::vector<int> values;
  for (const auto& each : range) values.push_back(each.value);
  return values;
}

template <class T, class From>
std::vector<int> ValuesOf(const Optional<T, From>& term) {
  return term.Exists() ? std::vector{term.Force()->value} : std::vector<int>();
}

struct SeeAll : System {
  struct Inputs {
    Required<Tag> tag;
    Service<LinkWitness> witness;
    Lookup<Tag> tags;
    Optional<Weight, FromLink<&Watch::who>> watched;
    Optional<Weight, FromLink<&Leash::to, FromSelfOrParents>> above;
    Optional<Mark, FromLink<&Leash::to, FromParentWith<Hub>>> hub;
    Many<Weight, FromLink<&Squad::members>> squad;
    Many<Weight, FromReferrers<&Aim::who>> hunters;
    Many<EntityID, FromReferrers<&Squad::members>> leaders;
    Many<Bond, FromReferrers<&Bond::to>> bonds;
    Many<Weight, FromChildren> parts;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& /*outputs*/, float /*dt*/) {
    const auto note = [&](const char* name, std::vector<int> values) {
      inputs.witness->Note(name, inputs.tag->id, std::move(values));
    };
    note("watched", ValuesOf(inputs.watched));
    note("above", ValuesOf(inputs.above));
    note("hub", ValuesOf(inputs.hub));
    note("squad", ValuesOf(inputs.squad));
    note("hunters", inputs.hunters.empty() ? std::vector<int>() : ValuesOf(inputs.hunters));
    note("parts", ValuesOf(inputs.parts));
    std::vector<int> ids;
    for (const Entity leader : inputs.leaders) ids.push_back(inputs.tags.Get(leader)->id);
    note("leaders", std::exchange(ids, {}));
    for (std::size_t i = 0; i < inputs.bonds.size(); ++i)
      ids.push_back(inputs.tags.Get(inputs.bonds.EntityAt(i))->id);
    note("bonds", ids);
  }
};

struct SeePrey : System {
  struct Inputs {
    Required<Tag> tag;
    Service<LinkWitness> witness;
    Required<Weight, FromLink<&Aim::who>> prey;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& /*outputs*/, float /*dt*/) {
    inputs.witness->Note("prey", inputs.tag->id, {inputs.prey->value});
  }
};

/// What it has been told is kept, and must never be behind.
struct MirrorPrey : System {
  struct Inputs {
    Changed<Weight, FromLink<&Aim::who>> prey;
  };
  struct Outputs {
    Required<Echoed> echoed;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    outputs.echoed.Modify().value = inputs.prey->value;
  }
};

struct SeeFree : System {
  struct Inputs {
    Required<Tag> tag;
    Service<LinkWitness> witness;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)
  EXCLUSION(IfHas<EntityID, FromReferrers<&Leash::to>>)

  static void Run(const Inputs& inputs, Outputs& /*outputs*/, float /*dt*/) {
    inputs.witness->Note("free", inputs.tag->id, {});
  }
};

struct SeeByQuery : System {
  struct RootInputs {
    Service<LinkWitness> witness;
    Query<Tag, Required<Weight, FromLink<&Aim::who>>, Many<Weight, FromChildren>> hunters;
  };
  struct RootOutputs {};
  DECLARE_SYSTEM(SYSTEM_POST_GAMEPLAY)

  static void BeginUpdate(const RootInputs& inputs, RootOutputs& /*outputs*/, float /*dt*/) {
    inputs.hunters.ForEach([&](Entity, const Tag& tag, const Weight& prey, const auto& parts) {
      inputs.witness->Note("query", tag.id, {prey.value});
      inputs.witness->Note("parts", tag.id, ValuesOf(parts));
    });
  }
};

struct SumChildren : System {
  struct Inputs {
    Optional<Weight> own;
    Many<Total, FromChildren> parts;
  };
  struct Outputs {
    Required<Total> total;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    int& sum = outputs.total.Modify().value = inputs.own.Exists() ? inputs.own.Force()->value : 0;
    for (const Total& part : inputs.parts) sum += part.value;
  }
};

/// It runs only where something has changed, and must still be right everywhere.
struct SumRelatives : System {
  struct Inputs {
    Many<Weight, FromReferrers<&Aim::who>> hunters;
    Optional<Weight, FromLink<&Leash::to, FromSelfOrParents>> above;
    Many<Pull, FromChildren> parts;
  };
  struct Outputs {
    Computed<Pull> pull;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    int& sum = outputs.pull.Modify().value =
        inputs.above.Exists() ? inputs.above.Force()->value : 0;
    for (const Weight& hunter : inputs.hunters) sum += hunter.value;
    for (const Pull& part : inputs.parts) sum += part.value;
  }
};

}  // namespace
}  // namespace kit::model
