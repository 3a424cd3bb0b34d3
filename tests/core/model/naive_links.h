#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

// The specification of links, as a plain search. An entity is the number of its `Tag`, and these
// rise with age. 0 is null.
namespace kit::model {

enum LinkKind : std::uint8_t { kWatch, kAim, kLeash, kSquad, kBond, kOwned, kLinkKinds };

struct LinkedNode {
  struct Link {
    /// One for each element or instance.
    std::vector<int> targets = {};
    bool enabled = true;
  };

  int parent = 0;
  std::vector<int> children = {};
  std::optional<int> weight = {};
  std::optional<int> mark = {};
  bool hub = false;
  std::array<std::optional<Link>, kLinkKinds> links = {};
};

/// What each witness has seen, by its name and the entity.
using LinkSightings = std::map<std::string, std::map<int, std::vector<int>>>;

class NaiveLinks {
 public:
  static constexpr int kRoot = 1;

  int Create(int parent);
  void Destroy(int entity);
  /// False if that would make a cycle.
  bool SetParent(int entity, int parent);
  void CleanUp();

  /// Those that exist, of an enabled link.
  std::vector<int> Targets(int entity, LinkKind kind) const;
  std::vector<int> Referrers(int entity, LinkKind kind) const;
  int TotalOf(int entity) const;
  LinkSightings Sightings() const;

  std::map<int, LinkedNode> nodes = {{kRoot, {}}};
  int last = kRoot;

 private:
  std::vector<int> Weights(const std::vector<int>& entities) const;
};

}  // namespace kit::model
