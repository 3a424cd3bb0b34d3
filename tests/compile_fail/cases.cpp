// Each block is a mistake, followed by the message that it must give. Without any, this compiles.

#include "kit.warren.h"
#include "kit_events.warren.h"
#include "warren/commands.h"
#include "warren/system.h"
#include "web.warren.h"

using kit::Components::Health;
using kit::Events::Damage;
using kit::Events::Ping;
using web::Components::Aim;
using web::Components::Bond;

static_assert(!std::is_constructible_v<warren::Instances<kit::Components::Buff>, void*>);

// A copy of an input would not be const, and could write to an ancestor.
static_assert(!std::is_copy_constructible_v<warren::Required<Health>> &&
              !std::is_copy_constructible_v<warren::Optional<Health>>);

struct Sample : warren::System {
  struct Inputs {
    warren::Required<Health, warren::FromParents> above;
#if defined(InputIsNotATerm)  // Inputs and Outputs are plain structs of
    Health forgot_required;
#elif defined(InputIsNotAComponent)  // this type is not a component
    warren::Required<Ping> event;
#elif defined(ComputedFromALookup)   // a Computed output would miss the changes to a Lookup
    warren::Lookup<Health> others;
#elif defined(FieldIsNoLink)         // this field is no link
    warren::Required<Health, warren::FromLink<&kit::Components::Target::entity>> prey;
#elif defined(LinkLeadsToALink)      // FromLink goes on only to
    warren::Required<Health, warren::FromLink<&Aim::who, warren::FromChildren>> prey;
#elif defined(OneEdgeOfMany)         // read the instances whose links point here with Many
    warren::Required<Bond, warren::FromReferrers<&Bond::to>> bond;
#elif defined(ReadsUpAndDown)   // this system writes what it reads on children and on ancestors
    warren::Many<Health, warren::FromChildren> parts;
#elif defined(RandomIsAnInput)  // Random belongs in Outputs
    warren::Random random;
#else
    warren::Required<Health, warren::FromLink<&Aim::who>> prey;
    warren::Many<Bond, warren::FromReferrers<&Bond::to>> bonds;
#endif
  };
  struct Outputs {
#if defined(OutputIsNotFromSelf)  // an output must be FromSelf
    warren::Required<Health, warren::FromParents> health;
#elif defined(OutputIsReadOnly)  // Changed, Query, EntityTree and TemplateData
    warren::Changed<Health> health;
#endif
#ifdef ComputedFromALookup
    warren::Computed<Health> health;
#endif
#ifdef ReadsUpAndDown
    warren::Required<Health> health;
#endif
  };

  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

#if defined(RunLacksItsDelta)  // Run is a public `static void Run
  static void Run(const Inputs&, Outputs&) {}
#elif defined(RunIsNotStatic)                // Run is a public `static void Run
  void Run(const Inputs&, Outputs&, float) {}
#elif defined(LateUpdateTakesADouble)        // LateUpdate is a public `static void LateUpdate
  static void LateUpdate(const Inputs&, Outputs&, double) {}
#elif defined(HandlerIsNotStatic)            // a handler is `static void OnEvent
  void OnEvent(const Inputs&, Outputs&, const Damage&) {}
#elif defined(HandlerChangesWithoutAResult)  // a handler is `static void OnEvent
  static void OnEvent(const Inputs&, Outputs&, Damage&) {}
#elif defined(HandlerHasTwoParameters)       // OnEvent takes three parameters
  static void OnEvent(const Inputs&, const Damage&) {}
#elif defined(HandlerTakesAComponent)        // this type is not an event
  static void OnEvent(const Inputs&, Outputs&, const Health&) {}
#elif defined(PriorityHasNoHandler)          // HANDLER_PRIORITY names an event
  HANDLER_PRIORITY(Damage, 1)
#elif defined(StartTakesNoWorld)             // OnWorldStart is a public
  static void OnWorldStart() {}
#elif defined(RaycastFromAPlainSystem)       // RaycastAsync needs RAYCASTER
  static void Run(const Inputs& inputs, Outputs&, float) { RaycastAsync(inputs, {}); }
#endif

#if defined(OnlyFunctionIsMisspelt)  // this system has no Run
  static void OnEvnt(const Inputs&, Outputs&, const Ping&) {}
#else
  static void OnEvent(const Inputs& /*inputs*/, Outputs& /*outputs*/, const Ping& /*ping*/) {}
#endif
};

struct Physical : warren::System {
  struct Inputs {};
  struct Outputs {};
  struct ColliderInputs {
#if defined(ColliderInputsHoldCommands)  // Commands belongs in Outputs
    warren::Commands commands;
#endif
  };
  struct TriggererInputs {};

  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

#if defined(OnCollisionIsMisspelt)  // COLLIDABLE needs a public struct ColliderInputs
  static void OnColision(const Inputs&, Outputs&, const ColliderInputs&, const warren::Collision&);
#else
  static void OnCollision(const Inputs& /*inputs*/, Outputs& /*outputs*/,
                          const ColliderInputs& /*other*/, const warren::Collision& /*collision*/) {
  }
#endif

#if defined(OnTriggerTakesColliderInputs)  // TRIGGERABLE needs a public struct TriggererInputs
  static void OnTrigger(const Inputs&, Outputs&, const ColliderInputs&, warren::TriggerEventType);
#else
  static void OnTrigger(const Inputs& /*inputs*/, Outputs& /*outputs*/,
                        const TriggererInputs& /*other*/, warren::TriggerEventType /*type*/) {}
#endif

#if defined(OnRaycastHitIsNotStatic)  // RAYCASTER needs a public `static void OnRaycastHit
  void OnRaycastHit(const Inputs&, Outputs&, const warren::RaycastResult&) {}
#elif defined(RaycastIsGivenOutputs)  // RaycastAsync takes the Inputs
  static void OnRaycastHit(const Inputs&, Outputs& outputs, const warren::RaycastResult&) {
    RaycastAsync(outputs, {});
  }
#else
  static void OnRaycastHit(const Inputs& /*inputs*/, Outputs& /*outputs*/,
                           const warren::RaycastResult& /*result*/) {}
#endif

  // clang-format off
#if defined(CollidableIsMissing)  // OnCollision needs COLLIDABLE
  TRIGGERABLE RAYCASTER
#elif defined(TriggerableIsMissing)  // OnTrigger needs TRIGGERABLE
  COLLIDABLE(1) RAYCASTER
#elif defined(RaycasterIsMissing)  // OnRaycastHit needs RAYCASTER
  COLLIDABLE(1) TRIGGERABLE
#else
  COLLIDABLE(1) TRIGGERABLE RAYCASTER
#endif
  // clang-format on
};
