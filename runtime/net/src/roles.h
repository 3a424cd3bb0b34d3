#pragma once

#include <map>
#include <set>
#include <string>

#include "warren/system_rules.h"

namespace warren::net {

/// Makes a world's systems run where they have said that they do, for as long as it lives.
class Roles {
 public:
  enum class End : std::uint8_t { kServer, kServerWithPlayer, kClient };

  Roles(World& world, End end);
  Roles(const Roles&) = delete;
  Roles& operator=(const Roles&) = delete;
  ~Roles();

  /// On a client: whether any system is predicted, and the outputs of those that are.
  bool Predicts() const { return predicts_; }
  const std::map<TypeId, const TypeInfo*>& PredictedOutputs() const { return predicted_outputs_; }
  /// Names the systems and scripts that skip replicas without having said so, if there are any.
  void WarnOfUndeclared() const;

 private:
  SystemRule OnClient(const SystemTraits& system);

  World& world_;
  bool predicts_ = false;
  std::map<TypeId, const TypeInfo*> predicted_outputs_;
  std::set<std::string> undeclared_;
};

}  // namespace warren::net
