#include "bullet/memory.h"

#include <algorithm>
#include <cmath>

namespace warren::physics {
namespace {

constexpr std::size_t kMotionSize = 20;
constexpr std::size_t kPointSize = 16;

void Put(std::vector<double>& numbers, std::initializer_list<btVector3> vectors) {
  for (const btVector3& v : vectors) numbers.insert(numbers.end(), {v.x(), v.y(), v.z()});
}

btVector3 VectorAt(std::span<const double> numbers, std::size_t at) {
  return {numbers[at], numbers[at + 1], numbers[at + 2]};
}

bool AreSound(std::span<const double> numbers) {
  return std::ranges::all_of(numbers, [](double each) { return std::abs(each) < 1e30; });
}

void WriteBody(const Body& body, PhysicsState::Body& record) {
  const BodyMemory& memory = body.memory;
  record.entity = body.spec.entity;
  record.build = memory.build;
  record.fittings = memory.fittings;
  record.place = memory.place;
  record.awake = memory.awake;
  record.joints.clear();
  for (const JointMemory& joint : memory.joints) {
    record.joints.push_back({joint.other, {joint.impulses.begin(), joint.impulses.end()}});
  }
  record.motion.clear();
  if (memory.motion == Motion::kStatic) return;
  const btMatrix3x3& basis = memory.pose.getBasis();
  record.motion.insert(record.motion.end(), {static_cast<double>(memory.motion), memory.still});
  Put(record.motion,
      {basis[0], basis[1], basis[2], memory.pose.getOrigin(), memory.linear, memory.angular});
}

bool ReadMotion(std::span<const double> numbers, BodyMemory& memory) {
  if (numbers.size() != kMotionSize || !AreSound(numbers) || numbers[0] < 0 ||
      numbers[0] > static_cast<double>(Motion::kCharacter)) {
    return false;
  }
  const btMatrix3x3 basis(VectorAt(numbers, 2), VectorAt(numbers, 5), VectorAt(numbers, 8));
  if (std::abs(basis.determinant() - 1) > 1e-3) return false;
  memory.motion = static_cast<Motion>(static_cast<int>(numbers[0]));
  memory.still = numbers[1];
  memory.pose = btTransform(basis, VectorAt(numbers, 11));
  memory.linear = VectorAt(numbers, 14);
  memory.angular = VectorAt(numbers, 17);
  return true;
}

/// Null if its entity is gone, or the record is damaged.
Body* ReadBody(const PhysicsState::Body& record, std::uint64_t serial, Dynamics& dynamics) {
  BodyMemory memory = {
      .serial = serial, .build = record.build, .fittings = record.fittings, .place = record.place};
  if (!record.entity || (!record.motion.empty() && !ReadMotion(record.motion, memory)))
    return nullptr;
  for (const PhysicsState::Joint& joint : record.joints) {
    if (joint.impulses.size() != kMaxJointRows || !AreSound(joint.impulses)) return nullptr;
    std::ranges::copy(joint.impulses,
                      memory.joints.emplace_back(JointMemory{joint.other}).impulses.begin());
  }
  std::unique_ptr<Body>& body = dynamics.space.All()[record.entity];
  if (body == nullptr) {
    body = std::make_unique<Body>();
    body->spec.entity = record.entity;
  }
  if (body->memory.serial != BodyMemory::kNewcomer) return nullptr;
  if (record.motion.empty()) memory.pose = body->WantedPose();
  body->memory = std::move(memory);
  if (record.awake) dynamics.Wake(*body);
  dynamics.links.Add(*body);
  dynamics.File(*body);
  return body.get();
}

PhysicsState::Pair RecordOf(const Pair& pair) {
  PhysicsState::Pair record = {.touching = pair.touching_since != 0, .mass = pair.mass};
  record.points.reserve(pair.points.size() * kPointSize);
  for (const ContactPoint& each : pair.points) {
    record.points.insert(record.points.end(),
                         {static_cast<double>(each.solids.first),
                          static_cast<double>(each.solids.second), each.distance, each.impulse});
    Put(record.points, {each.normal, each.point, each.offset, each.friction});
  }
  return record;
}

void ReadPair(const PhysicsState::Pair& record, std::uint64_t update, Pair& pair) {
  pair.mass = record.mass;
  pair.touching_since = record.touching ? update : 0;
  pair.points.clear();
  const auto solid = [](double number) {
    return static_cast<std::uint32_t>(std::clamp(number, 0.0, 1e9));
  };
  for (std::span<const double> rest = record.points; rest.size() >= kPointSize;
       rest = rest.subspan(kPointSize)) {
    pair.points.push_back({{solid(rest[0]), solid(rest[1])},
                           VectorAt(rest, 4),
                           VectorAt(rest, 7),
                           VectorAt(rest, 10),
                           rest[2],
                           rest[3],
                           VectorAt(rest, 13)});
  }
}

}  // namespace

void WriteMemory(const Dynamics& dynamics, bool everything, PhysicsState& state) {
  std::vector<std::pair<std::uint64_t, const Body*>> bodies;
  if (everything) {
    for (const auto& [entity, body] : dynamics.space.All()) {
      if (body->memory.serial != BodyMemory::kNewcomer)
        bodies.emplace_back(body->memory.serial, body.get());
    }
    std::ranges::sort(bodies);
  } else {
    bodies.assign(dynamics.kinematic.begin(), dynamics.kinematic.end());
  }
  state.vGravity = dynamics.gravity;
  state.bodies.resize(bodies.size());
  state.pairs.clear();
  std::vector<const Pair*> pairs;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const Body& body = *bodies[i].second;
    WriteBody(body, state.bodies[i]);
    for (const Pair* pair : body.pairs) {
      if (everything && pair->first == &body) pairs.push_back(pair);
    }
  }
  std::ranges::sort(pairs, ComesBefore);
  const auto place_of = [&](const Body* body) {
    return static_cast<std::uint32_t>(
        std::ranges::lower_bound(bodies, std::pair(body->memory.serial, body)) - bodies.begin());
  };
  for (const Pair* pair : pairs) {
    PhysicsState::Pair& record = state.pairs.emplace_back(RecordOf(*pair));
    record.first = place_of(pair->first);
    record.second = place_of(pair->second);
  }
}

void ReadMemory(const PhysicsState& state, Dynamics& dynamics) {
  dynamics.gravity = state.vGravity;
  std::vector<Body*> bodies;
  for (const PhysicsState::Body& record : state.bodies)
    bodies.push_back(ReadBody(record, bodies.size(), dynamics));
  // What a body that is gone has touched or held must notice.
  const auto bereave = [&](Body* body) {
    if (body != nullptr && body->memory.motion == Motion::kDynamic) dynamics.Disturb(*body);
  };
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    if (bodies[i] != nullptr) continue;
    for (const PhysicsState::Joint& joint : state.bodies[i].joints)
      bereave(dynamics.space.Find(joint.other));
  }
  for (const PhysicsState::Pair& record : state.pairs) {
    if (record.first >= record.second || record.second >= bodies.size()) continue;
    Body* first = bodies[record.first];
    Body* second = bodies[record.second];
    if (first != nullptr && second != nullptr && AreSound(record.points) &&
        AreSound({&record.mass, 1})) {
      ReadPair(record, dynamics.update, dynamics.contacts.FindOrAdd(*first, *second));
    } else {
      bereave(first);
      bereave(second);
    }
  }
}

}  // namespace warren::physics
