#include "base/random_streams.h"

#include "warren/random.h"

namespace warren {
namespace detail {

std::uint64_t RandomStreams::Draw(Entity entity) {
  constexpr std::uint64_t kStep = 0x9e3779b97f4a7c15U;
  if (!entities_.Exists(entity)) return 0;
  if (!StateOf(IndexOf(entity)))
    Set(entity, Scramble(Scramble(all.seed + kStep) + entities_.SerialOf(IndexOf(entity))));
  if (changed != nullptr) changed->push_back(entity);
  return Scramble(all.streams[IndexOf(entity)].state += kStep);
}

void RandomStreams::Set(Entity entity, std::uint64_t state) {
  if (!entities_.Exists(entity)) return;
  MakeRoom();
  if (changed != nullptr) changed->push_back(entity);
  all.streams[IndexOf(entity)] = {entities_.SerialOf(IndexOf(entity)) + 1, state};
}

}  // namespace detail

std::uint64_t Random::Next() {
  return static_cast<detail::RandomStreams*>(streams_)->Draw(entity_);
}

void Random::Seed(std::uint64_t seed) {
  static_cast<detail::RandomStreams*>(streams_)->Set(entity_, detail::Scramble(seed));
}

float Random::Uniform(float low, float high) {
  // In doubles the product is exact, so a fused multiply and add gives the same.
  const double share = static_cast<double>(Next() >> 40U) * 0x1p-24;
  const auto value = static_cast<float>(double{low} + share * double{high - low});
  return value != high ? value : low;
}

bool Random::Chance(double probability) {
  return static_cast<double>(Next() >> 11U) * 0x1p-53 < probability;
}

}  // namespace warren
