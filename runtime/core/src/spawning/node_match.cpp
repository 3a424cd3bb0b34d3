#include "spawning/node_match.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "spawning/node_candidates.h"
#include "spawning/node_contents.h"

namespace warren::detail {
namespace {

using Numbers = std::vector<std::uint32_t>;

/// One version of the template.
class Version {
 public:
  /// It is `sealed` when either version is an excerpt.
  Version(const Prefab& of, const TypeInfo* identifier, bool sealed)
      : prefab(of), partners(of.nodes.size() + 1), identifier_(identifier), sealed_(sealed) {}

  std::string_view NameOf(std::uint32_t number) const { return prefab.NameOf(number - 1); }
  const Prefab::Node& NodeOf(std::uint32_t number) const { return prefab.nodes[number - 1]; }
  const std::vector<std::string>& EarlierNamesOf(std::uint32_t number) const {
    return NodeOf(number).renamed_from;
  }
  std::span<const Content> Contents() {
    // A template in which every sibling keeps a name of its own never needs them.
    if (contents_.empty())
      contents_ = sealed_ ? SealedContentsOf(prefab, identifier_) : ContentsOf(prefab, identifier_);
    return contents_;
  }
  const Content& ContentOf(std::uint32_t number) { return Contents()[number]; }
  std::uint64_t OwnDigestOf(std::uint32_t number) const {
    return OwnContentOf(prefab, number, identifier_, !sealed_).Digest();
  }
  std::vector<std::uint64_t> MarksBelow(std::uint32_t number) {
    return MarksOfChildren(prefab, number, Contents());
  }
  Alignment::List ContentsOfAll(const Numbers& numbers) {
    Alignment::List list;
    for (const std::uint32_t number : numbers) list.push_back(&ContentOf(number));
    return list;
  }
  bool IsFree(std::uint32_t number) const { return partners[number] == 0; }

  const Prefab& prefab;
  /// By node number, the node's number in the other version, or 0.
  Numbers partners;

 private:
  const TypeInfo* identifier_;
  bool sealed_;
  std::vector<Content> contents_;
};

/// Nodes of each version that are candidates for each other.
struct Group {
  Numbers before;
  Numbers after;
};

class NodeMatcher {
 public:
  NodeMatcher(const Prefab& before, const Prefab& after, const TypeInfo* identifier)
      : before_(before, identifier, before.IsExcerpt()),
        after_(after, identifier, before.IsExcerpt()),
        offered_(after.nodes.size() + 1) {}

  NodeMatch Run() {
    Group tops = {before_.prefab.ChildrenOf(0), after_.prefab.ChildrenOf(0)};
    // The only top entity is the same one whatever it is called.
    if (tops.before.size() == 1 && tops.after.size() == 1) {
      Pair(tops.before[0], tops.after[0], false);
    } else {
      MatchSiblings(std::move(tops));
    }
    Descend();
    MatchMoved();
    std::sort(guesses_.begin(), guesses_.end());
    return {std::move(before_.partners), std::move(guesses_)};
  }

 private:
  void Pair(std::uint32_t from, std::uint32_t to, bool guess) {
    before_.partners[from] = to;
    after_.partners[to] = from;
    if (guess) guesses_.push_back(from);
    if (before_.NodeOf(from).links.first_child != 0) parents_.push_back(from);
  }

  void Descend() {
    while (!parents_.empty()) {
      const std::uint32_t parent = parents_.back();
      parents_.pop_back();
      MatchSiblings(
          {before_.prefab.ChildrenOf(parent), after_.prefab.ChildrenOf(before_.partners[parent])});
    }
  }

  /// The group's free nodes, by what `key_of(version, number)` gives.
  template <class KeyOf>
  auto Split(const Group& group, const KeyOf& key_of) {
    std::map<decltype(key_of(before_, 0)), Group> parts;
    for (const std::uint32_t number : group.before) {
      if (before_.IsFree(number)) parts[key_of(before_, number)].before.push_back(number);
    }
    for (const std::uint32_t number : group.after) {
      if (after_.IsFree(number)) parts[key_of(after_, number)].after.push_back(number);
    }
    std::erase_if(parts, [](const auto& part) {
      return part.second.before.empty() || part.second.after.empty();
    });
    return parts;
  }
  static std::string_view ByName(Version& version, std::uint32_t number) {
    return version.NameOf(number);
  }
  static std::uint64_t ByContent(Version& version, std::uint32_t number) {
    return version.ContentOf(number).Digest();
  }
  static std::pair<std::string_view, std::uint64_t> ByBoth(Version& version, std::uint32_t number) {
    return {ByName(version, number), ByContent(version, number)};
  }
  static bool IsOneToOne(const Group& group) {
    return group.before.size() == 1 && group.after.size() == 1;
  }

  /// Leaves only the candidates for an excerpt's siblings.
  void Narrow(Group& siblings) {
    const Numbers all = std::move(siblings.after);
    siblings.after = CandidatesFor({before_.prefab, siblings.before, before_.Contents()},
                                   {after_.prefab, all, after_.Contents()});
    for (const std::uint32_t number : siblings.after) offered_[number] = true;
    std::size_t count = 0;
    for (const std::uint32_t number : siblings.before)
      count = std::max<std::size_t>(count, before_.prefab.places[number - 1].rank + 1);
    unnarrowed_ = count > siblings.before.size() ? all : Numbers();
    recounted_ = !unnarrowed_.empty() && count != all.size();
  }

  /// Whether siblings that an excerpt left out have come, gone or passed the node.
  bool IsDisplaced(std::uint32_t from, std::uint32_t to) const {
    return recounted_ ||
           (!unnarrowed_.empty() && unnarrowed_[before_.prefab.places[from - 1].rank] != to);
  }

  void MatchSiblings(Group siblings) {
    if (before_.prefab.IsExcerpt()) Narrow(siblings);
    PairRenamed(before_, siblings.before, after_, siblings.after);
    PairRenamed(after_, siblings.after, before_, siblings.before);
    Group bygone = {{}, siblings.after};
    std::erase_if(siblings.before, [&](std::uint32_t number) {
      if (before_.NodeOf(number).bygone) bygone.before.push_back(number);
      return before_.NodeOf(number).bygone;
    });

    std::vector<std::pair<Group, Alignment>> namesakes;
    for (auto& [name, group] : Split(siblings, ByName)) {
      if (!name.empty() && IsOneToOne(group)) {
        Pair(group.before[0], group.after[0], false);
        continue;
      }
      Alignment alignment(before_.ContentsOfAll(group.before), after_.ContentsOfAll(group.after));
      alignment.PairEqual();
      Adopt(group, alignment, false);
      namesakes.emplace_back(std::move(group), std::move(alignment));
    }
    if (!bygone.before.empty()) PairReturned(bygone);
    PairUnderNewNames(siblings);
    PairByChildren(siblings);
    for (auto& [group, alignment] : namesakes) PairEdited(group, alignment);
    // What is left of a name that both have has not been renamed.
    std::set<std::string_view> kept;
    for (const auto& [group, alignment] : namesakes) kept.insert(before_.NameOf(group.before[0]));
    const auto by_fate = [&](Version& version, std::uint32_t number) {
      return kept.contains(version.NameOf(number));
    };
    for (const auto& [from, to] : Drifted(Split(siblings, by_fate)[false])) Pair(from, to, true);
  }

  /// The pairs among many nodes that have all changed in much the same way.
  std::map<std::uint32_t, std::uint32_t> Drifted(const Group& group) {
    Alignment alignment(before_.ContentsOfAll(group.before), after_.ContentsOfAll(group.after));
    alignment.PairDrifted([&](std::size_t from, std::size_t to) {
      return AreKin(before_.NodeOf(group.before[from]), after_.NodeOf(group.after[to]));
    });
    std::map<std::uint32_t, std::uint32_t> pairs;
    for (std::size_t i = 0; i < group.before.size(); ++i) {
      const std::size_t to = alignment.Successors()[i];
      if (to != kUnpaired) pairs.emplace(group.before[i], group.after[to]);
    }
    return pairs;
  }

  /// Pairs the nodes of `newer` that state an earlier name, unless `older` states the same.
  void PairRenamed(Version& older, const Numbers& old_siblings, Version& newer,
                   const Numbers& siblings) {
    const auto states_one = [&](std::uint32_t node) { return !newer.EarlierNamesOf(node).empty(); };
    if (std::none_of(siblings.begin(), siblings.end(), states_one)) return;
    std::multimap<std::string_view, std::uint32_t> free;
    std::set<std::pair<std::string_view, std::string_view>> known;
    for (const std::uint32_t number : old_siblings) {
      if (older.IsFree(number)) free.emplace(older.NameOf(number), number);
      for (const std::string& name : older.EarlierNamesOf(number)) {
        known.emplace(name, older.NameOf(number));
      }
    }
    for (const std::uint32_t number : siblings) {
      const std::vector<std::string>& names = newer.EarlierNamesOf(number);
      const auto is_known = [&](const std::string& name) {
        return known.contains({name, newer.NameOf(number)});
      };
      if (std::any_of(names.begin(), names.end(), is_known)) continue;
      for (auto name = names.rbegin(); name != names.rend() && newer.IsFree(number); ++name) {
        const auto found = free.lower_bound(*name);
        if (found == free.end() || found->first != *name) continue;
        const std::uint32_t old_number = free.extract(found).mapped();
        &older == &before_ ? Pair(old_number, number, false) : Pair(number, old_number, false);
      }
    }
  }

  /// What an earlier version had is known again only by a name of its own, or as it was.
  void PairReturned(const Group& bygone) {
    for (const auto& [name, group] : Split(bygone, ByName)) {
      if (!name.empty() && IsOneToOne(group)) Pair(group.before[0], group.after[0], false);
    }
    for (const auto& [key, group] : Split(bygone, ByBoth)) {
      for (std::size_t i = 0; i < std::min(group.before.size(), group.after.size()); ++i) {
        Pair(group.before[i], group.after[i], false);
      }
    }
  }

  void PairUnderNewNames(const Group& siblings) {
    const auto any_free = [](const Version& version, const Numbers& numbers) {
      return std::any_of(numbers.begin(), numbers.end(),
                         [&](std::uint32_t number) { return version.IsFree(number); });
    };
    if (!any_free(before_, siblings.before) || !any_free(after_, siblings.after)) return;
    for (const auto& [digest, group] : Split(siblings, ByContent)) {
      for (std::size_t i = 0; i < group.before.size() && group.before.size() == group.after.size();
           ++i) {
        const std::uint32_t from = group.before[i];
        const std::uint32_t to = group.after[i];
        // Two that hold nothing agree only by standing in one place.
        if (!before_.ContentOf(from).IsEmpty() ||
            before_.partners[Preceding(siblings.before, from)] == Preceding(siblings.after, to)) {
          Pair(from, to, true);
        }
      }
    }
  }

  /// Pairs parents whose own components are equal, and whose children mostly hold the same.
  void PairByChildren(Group siblings) {
    std::erase_if(siblings.before, [&](std::uint32_t number) {
      return before_.NodeOf(number).links.first_child == 0;
    });
    std::erase_if(siblings.after, [&](std::uint32_t number) {
      return after_.NodeOf(number).links.first_child == 0;
    });
    const auto by_own = [](Version& version, std::uint32_t number) {
      return version.OwnDigestOf(number);
    };
    for (const auto& [digest, group] : Split(siblings, by_own)) {
      std::vector<std::vector<std::uint64_t>> first;
      std::vector<std::vector<std::uint64_t>> second;
      for (const std::uint32_t number : group.before) first.push_back(before_.MarksBelow(number));
      for (const std::uint32_t number : group.after) second.push_back(after_.MarksBelow(number));
      for (const auto& [i, k] : PairByMarks(first, second)) {
        const std::uint32_t from = group.before[i];
        const std::uint32_t to = group.after[k];
        Pair(from, to,
             before_.NameOf(from) != after_.NameOf(to) || i != k || first.size() != second.size() ||
                 IsDisplaced(from, to));
      }
    }
  }

  /// The sibling before, or 0.
  static std::uint32_t Preceding(const Numbers& siblings, std::uint32_t number) {
    const auto place = std::lower_bound(siblings.begin(), siblings.end(), number);
    return place != siblings.begin() ? *(place - 1) : 0;
  }

  void PairEdited(const Group& group, Alignment& alignment) {
    for (std::size_t i = 0; i < group.before.size(); ++i) {
      if (!before_.IsFree(group.before[i])) alignment.WithdrawBefore(i);
    }
    for (std::size_t i = 0; i < group.after.size(); ++i) {
      if (!after_.IsFree(group.after[i])) alignment.WithdrawAfter(i);
    }
    const bool named = !before_.NameOf(group.before[0]).empty();
    alignment.PairAlike([&](std::size_t from, std::size_t to) {
      return named || AreKin(before_.NodeOf(group.before[from]), after_.NodeOf(group.after[to]));
    });
    Adopt(group, alignment, true);
  }

  /// Takes an alignment's new pairs. One that was `edited` is a guess unless it kept its place.
  void Adopt(const Group& group, const Alignment& alignment, bool edited) {
    for (std::size_t i = 0; i < group.before.size(); ++i) {
      const std::size_t to = alignment.Successors()[i];
      if (to == kUnpaired || !before_.IsFree(group.before[i])) continue;
      Pair(group.before[i], group.after[to],
           edited && (to != i || group.before.size() != group.after.size() ||
                      alignment.IsDoubtful(i) || IsDisplaced(group.before[i], group.after[to])));
    }
  }

  /// What an excerpt's nodes are anywhere in the template, if the free ones have changed as their
  /// paired namesakes have.
  std::map<std::uint32_t, std::uint32_t> DriftedAlong(const Numbers& free) {
    std::map<std::uint32_t, std::uint32_t> drifted;
    std::map<std::string_view, Group> namesakes;
    for (const std::uint32_t number : free) namesakes[before_.NameOf(number)];
    const auto gather = [&](const Version& version, Numbers Group::*side) {
      for (std::uint32_t number = 1; number < version.partners.size(); ++number) {
        const auto found = namesakes.find(version.NameOf(number));
        if (found != namesakes.end()) (found->second.*side).push_back(number);
      }
    };
    gather(before_, &Group::before);
    gather(after_, &Group::after);
    const auto agrees = [&](const std::map<std::uint32_t, std::uint32_t>& pairs) {
      return 2 * std::count_if(pairs.begin(), pairs.end(),
                               [&](const auto& pair) {
                                 return before_.partners[pair.first] == pair.second;
                               }) >
             std::ssize(pairs);
    };
    for (auto& [name, group] : namesakes) {
      std::map<std::uint32_t, std::uint32_t> pairs = Drifted(group);
      if (!agrees(pairs)) {
        // Their order may have misled it.
        std::reverse(group.before.begin(), group.before.end());
        pairs = Drifted(group);
      }
      if (!agrees(pairs)) continue;
      for (const auto& [from, to] : pairs) {
        if (before_.prefab.places[from - 1].sole_content) drifted.emplace(from, to);
      }
    }
    return drifted;
  }

  /// Of the nodes that an excerpt may merely have left out, keeps only those with a name or a
  /// content that one of its free nodes alone had.
  void DropLeftOut(Group& free) {
    std::set<std::string_view> names;
    std::set<std::uint64_t> digests;
    for (const std::uint32_t number : free.before) {
      const Prefab::Place& place = before_.prefab.places[number - 1];
      if (place.sole_name) names.insert(before_.NameOf(number));
      if (place.sole_content) digests.insert(ByContent(before_, number));
    }
    for (const std::uint32_t number : free.after) {
      const std::uint32_t parent = after_.NodeOf(number).links.parent;
      if (offered_[parent] && after_.IsFree(parent)) offered_[number] = true;
    }
    std::erase_if(free.after, [&](std::uint32_t number) {
      return !offered_[number] && !names.contains(after_.NameOf(number)) &&
             !digests.contains(ByContent(after_, number));
    });
  }

  void MatchMoved() {
    Group all;
    for (std::uint32_t number = 1; number < before_.partners.size(); ++number) {
      if (before_.IsFree(number) && !before_.NodeOf(number).bygone) all.before.push_back(number);
    }
    for (std::uint32_t number = 1; number < after_.partners.size(); ++number) {
      if (after_.IsFree(number)) all.after.push_back(number);
    }
    if (all.before.empty() || all.after.empty()) return;
    if (before_.prefab.IsExcerpt()) DropLeftOut(all);
    // Each is the only one of its kind to go and to come. A move to another parent often changes
    // a transform, so a name with like components is enough.
    std::map<std::uint32_t, std::uint32_t> moves;
    for (const auto& [name, group] : Split(all, ByName)) {
      if (name.empty() || !IsOneToOne(group)) continue;
      if (AreKin(before_.NodeOf(group.before[0]), after_.NodeOf(group.after[0]))) {
        moves.emplace(group.before[0], group.after[0]);
      }
    }
    for (const auto& [key, group] : Split(all, ByBoth)) {
      if (IsOneToOne(group) && !before_.ContentOf(group.before[0]).IsEmpty()) {
        moves.emplace(group.before[0], group.after[0]);
      }
    }
    for (const auto& [name, group] : Split(all, ByName)) moves.merge(Drifted(group));
    if (before_.prefab.IsExcerpt()) moves.merge(DriftedAlong(all.before));
    for (const auto& [from, to] : moves) {
      // The parts of an entity that was replaced are not those of its replacement.
      const auto stays = [](const Version& version, std::uint32_t number) {
        const std::uint32_t parent = version.NodeOf(number).links.parent;
        return parent == 0 || !version.IsFree(parent);
      };
      if (!before_.IsFree(from) || !after_.IsFree(to)) continue;
      if (!stays(before_, from) && !stays(after_, to)) continue;
      Pair(from, to, true);
      Descend();
    }
  }

  Version before_;
  Version after_;
  /// By number in the second version, whether the node was a candidate for those of an excerpt.
  std::vector<bool> offered_;
  /// If an excerpt lacks some of the current siblings: all that there are now, and whether their
  /// number has changed.
  Numbers unnarrowed_;
  bool recounted_ = false;
  Numbers guesses_;
  /// Paired nodes of the first version whose children have yet to be matched.
  Numbers parents_;
};

}  // namespace

NodeMatch MatchNodes(const Prefab& before, const Prefab& after, const TypeInfo* identifier) {
  return NodeMatcher(before, after, identifier).Run();
}

}  // namespace warren::detail
