#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "warren/follower.h"

namespace kit::model {

/// A copy of a world's tree and of some components, which reads only what the journal names.
class FollowedCopy {
 public:
  explicit FollowedCopy(warren::World& world);

  /// Fails the test if the copy then differs from the world.
  void CatchUpAndCompare();

 private:
  struct Part {
    friend bool operator==(const Part&, const Part&) = default;

    std::vector<std::string> instances;
    bool enabled = false;
  };
  struct Copied {
    warren::Entity parent;
    std::vector<warren::Entity> children;
    std::map<const warren::TypeInfo*, Part> parts;
  };

  Part Read(warren::Entity entity, const warren::TypeInfo& type) const;
  void CatchUp();
  void Unlink(warren::Entity entity);

  warren::World& world_;
  std::vector<const warren::TypeInfo*> types_;
  warren::Follower follower_;
  std::unordered_map<warren::Entity, Copied> copies_;
};

}  // namespace kit::model
