#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "engine.h"
#include "survey.h"

namespace warren::physics {

/// Keeps an engine and a world in step.
class Simulation {
 public:
  explicit Simulation(World& world);

  /// Shows the engine what has been edited, for queries to see.
  void Follow();
  /// Takes the steps that are due, writes the components and raises the signals.
  void Update(float dt);
  Status StepCharacter(Entity character, float dt);
  /// Moves only these characters, in the steps that `Update` takes if `dt` is a whole number of
  /// them.
  void Foresee(const std::vector<Entity>& characters, float dt);

  /// Says that the world has been replaced. Unless its `PhysicsState` remembers more, only
  /// `kinematic` is kept of what went before.
  void Resume(PhysicsState kinematic);
  void RememberKinematic(PhysicsState& state) const;
  /// Fills in what `bRepeatable` or `MustRepeat` asks for.
  void Remember(PhysicsState& state, StoreFor purpose) const;

  Survey& GetSurvey() { return survey_; }
  const PhysicsQueries& Queries() const { return queries_; }

 private:
  friend class warren::PhysicsQueries;

  /// The defaults if it is out of range.
  PhysicsScene ReadScene() const;
  std::uint32_t CountSteps(float dt, float step, std::uint32_t most);
  /// The time of the frames since the last step, over the `seconds` of the steps that are due.
  double TakePace(double seconds);
  void Recall();
  void Settle(const PhysicsScene& scene, float seconds);
  void TieJoints();
  /// Also on a body that is not dynamic, so that loads cannot pile up until it is.
  void ClearLoads(Entity entity);
  void Walk(Entity character, const Vector3f& gravity, float step);
  void Store(const Outcome& outcome);
  /// Rewrites the transforms of dynamic bodies that an ancestor's movement has taken along.
  void HoldDescendants();
  void ReportFaults();

  World& world_;
  Faults faults_;
  Survey survey_;
  std::unique_ptr<Engine> engine_ = Engine::Make();
  PhysicsQueries queries_{*this};
  /// From `Resume` until the engine has been told.
  std::optional<PhysicsState> resumed_;
  /// From `Resume` until the next update, what the world came with.
  std::optional<PhysicsState> loaded_;
  /// How much of a step the remainder is.
  float share_ = 1;
  /// A bit for each kind of query that has been out of range since the last update.
  mutable std::atomic<unsigned> bad_queries_ = 0;

  // These last for one update.
  std::vector<Entity> listeners_;
  std::vector<Entity> edited_;
};

/// The names of the kinds of query, by bit.
inline constexpr const char* kQueryNames[] = {"Raycast", "Sweep", "Overlap"};

}  // namespace warren::physics
