#include "counterparts.h"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "digests.h"

namespace warren::lua {
namespace {

using Indices = std::vector<std::size_t>;

std::uint64_t DigestOfTerm(Term term) {
  return Combine(term.first, static_cast<std::uint64_t>(term.second));
}

/// The objects of one top level.
struct Side {
  /// An entry that holds an object, other than as an element of a list.
  struct Way {
    std::size_t holder;
    Term key;
  };

  Side(const std::vector<Node>& all, bool is_old)
      : nodes(all), old(is_old), names(all.size()), elements(all.size()), listed(all.size()) {
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      std::unordered_set<std::int64_t> seen;
      std::int64_t length = 0;
      for (const auto& [key, value] : nodes[i].given) {
        const bool element = nodes[i].kind == kTable && key == Term(kInteger, length + 1);
        length += element ? 1 : 0;
        if (value.first != kObject) continue;
        if (!element) {
          names[value.second].push_back({i, key});
        } else if (CanMatch(nodes[value.second].kind) && seen.insert(value.second).second) {
          elements[i].push_back(value.second);
          listed[value.second] = true;
        }
      }
    }
    FindContents();
  }

  std::optional<std::size_t> Counterpart(std::size_t i) const {
    return old ? nodes[i].fresh : nodes[i].saved;
  }

  void FindContents() {
    constexpr int kDepth = 8;
    contents.assign(nodes.size(), 0);
    for (int depth = 0; depth < kDepth; ++depth) {
      const std::vector<std::uint64_t> inner = contents;
      const auto digest = [&](Term term) {
        return term.first == kObject ? inner[term.second] : DigestOfTerm(term);
      };
      for (std::size_t i = 0; i < nodes.size(); ++i) {
        contents[i] = Combine(nodes[i].kind, static_cast<std::uint64_t>(nodes[i].name));
        if (Counterpart(i)) continue;  // A scope is known by its name, whatever it holds.
        for (const auto& [key, value] : nodes[i].given) {
          contents[i] += Combine(digest(key), digest(value));
        }
      }
    }
  }

  /// What may single an object out though an edit has changed it: a function's own code; a table's
  /// texts and functions one by one, and its plain values together.
  std::vector<std::uint64_t> MarksOf(std::size_t i) const {
    if (nodes[i].kind == kCode) return {DigestOfTerm(CodeOf(nodes[i]))};
    std::vector<std::uint64_t> marks;
    std::uint64_t plain = 0;
    for (const auto& [key, value] : nodes[i].given) {
      if (key.first == kObject) continue;
      if (value.first != kObject) {
        const std::uint64_t entry = Combine(DigestOfTerm(key), DigestOfTerm(value));
        plain += Combine(entry, 1);
        if (value.first == kString) marks.push_back(entry);
      } else if (nodes[value.second].kind == kCode) {
        marks.push_back(Combine(DigestOfTerm(key), contents[value.second]));
      }
    }
    if (plain != 0) marks.push_back(plain);
    return marks;
  }

  const std::vector<Node>& nodes;
  bool old;
  std::vector<std::vector<Way>> names;
  /// The objects under a table's keys 1, 2, 3 and so on.
  std::vector<Indices> elements;
  std::vector<bool> listed;
  /// A digest of each object with what it holds.
  std::vector<std::uint64_t> contents;
};

/// The objects of both sides that share something.
struct Group {
  bool IsPair() const { return old.size() == 1 && fresh.size() == 1; }
  Indices& Of(const Side& side) { return side.old ? old : fresh; }

  Indices old;
  Indices fresh;
};
using Groups = std::map<std::uint64_t, Group>;

/// Always uses the surest evidence that is left, since each match brings more.
class Matchmaker {
 public:
  Matchmaker(std::vector<Node>& old, std::vector<Node>& fresh, bool edited)
      : old_nodes_(old),
        fresh_nodes_(fresh),
        old_(old, true),
        fresh_(fresh, false),
        edited_(edited) {}

  void Run() {
    for (std::size_t i = 0; i < old_nodes_.size(); ++i) {
      if (old_nodes_[i].fresh) LookInside(i);
    }
    tasks_.emplace(kMovedCode, 0);
    while (!tasks_.empty()) {
      const auto [step, object] = tasks_.extract(tasks_.begin()).value();
      if (step == kName || step == kNameOfElement) MatchByName(object);
      if (step == kDistinctElements) MatchDistinctElements(object);
      if (step == kEqualElements) MatchEqualElements(object);
      if (step == kMovedCode) MatchMovedCode();
      if (step == kPlaces) MatchByPlace(object);
    }
  }

 private:
  /// The name of an element comes after its content, since `first = list[1]` names a place.
  enum Step : std::uint8_t {
    kName,
    kDistinctElements,
    kNameOfElement,
    kEqualElements,
    kMovedCode,
    kPlaces
  };

  bool AreFree(std::size_t old, std::size_t fresh) const {
    return !old_.Counterpart(old) && !fresh_.Counterpart(fresh) &&
           MayMatch(old_nodes_[old], fresh_nodes_[fresh]);
  }

  void Match(std::size_t old, std::size_t fresh, bool guessed = false) {
    Node& node = old_nodes_[old];
    node.fresh = fresh;
    fresh_nodes_[fresh].saved = old;
    // Without an edit, all but code is given its saved contents.
    node.guessed = guessed && (edited_ ? old_.contents[old] != fresh_.contents[fresh]
                                       : CodeOf(node) != CodeOf(fresh_nodes_[fresh]));
    LookInside(old);
  }

  void LookInside(std::size_t holder) {
    for (const auto& [key, value] : old_nodes_[holder].given) {
      if (value.first != kObject || !NowHeld({holder, key}, value.second)) continue;
      tasks_.emplace(old_.listed[value.second] ? kNameOfElement : kName, value.second);
    }
    if (old_.elements[holder].empty()) return;
    for (const Step step : {kDistinctElements, kEqualElements, kPlaces})
      tasks_.emplace(step, holder);
  }

  /// What the new top level has in that entry, if `old` may become it.
  std::optional<std::size_t> NowHeld(Side::Way way, std::size_t old) const {
    const std::optional<std::size_t> holder = old_.Counterpart(way.holder);
    if (!holder || old_.Counterpart(old)) return {};
    if (way.key.first == kObject) {
      const std::optional<std::size_t> key = old_.Counterpart(way.key.second);
      if (!key) return {};
      way.key.second = static_cast<std::int64_t>(*key);
    }
    const auto [kind, object] = ValueUnder(fresh_nodes_[*holder].given, way.key);
    if (kind != kObject || !MayMatch(old_nodes_[old], fresh_nodes_[object])) return {};
    // A function has no contents, so several may become one.
    const bool shares = old_nodes_[old].kind == kCode && !old_.listed[old];
    return shares || !fresh_.Counterpart(object) ? std::optional<std::size_t>(object)
                                                 : std::nullopt;
  }

  /// An object is what its holders now hold under its name. Where they disagree, as when an edit of
  /// `state = idle` names another function, it is the one whose holders are most like its own.
  void MatchByName(std::size_t old) {
    std::map<std::size_t, std::int64_t> scores;
    bool guessed = true;
    for (const Side::Way& way : old_.names[old]) {
      const std::optional<std::size_t> fresh = NowHeld(way, old);
      if (!fresh) continue;
      scores.try_emplace(*fresh, -std::ssize(fresh_.names[*fresh])).first->second += 2;
      guessed = guessed && old_nodes_[way.holder].guessed;
    }
    const auto best = std::ranges::max_element(scores, {}, [](auto& one) { return one.second; });
    if (best == scores.end()) return;
    const auto likeness = likenesses_.find(old);
    Match(old, best->first,
          guessed || (likeness != likenesses_.end() && likeness->second != best->first));
  }

  /// Visits the elements of an old list, then those of its counterpart.
  template <class Visit>
  void ForEachElement(std::size_t list, const Visit& visit) const {
    for (const std::size_t element : old_.elements[list]) visit(old_, element);
    for (const std::size_t element : fresh_.elements[*old_.Counterpart(list)])
      visit(fresh_, element);
  }

  /// Where both have names, those decide.
  void MatchAlike(std::size_t old, std::size_t fresh) {
    if (!AreFree(old, fresh)) return;
    if (old_.names[old].empty() || fresh_.names[fresh].empty()) return Match(old, fresh);
    likenesses_.emplace(old, fresh);
  }

  /// Matches those whose content no other element has, then those whose own marks all agree.
  void MatchDistinctElements(std::size_t list) {
    Groups by_content;
    Groups by_mark;
    ForEachElement(list, [&](const Side& side, std::size_t element) {
      by_content[side.contents[element]].Of(side).push_back(element);
      for (const std::uint64_t mark : side.MarksOf(element))
        by_mark[mark].Of(side).push_back(element);
    });
    for (const auto& [content, group] : by_content) {
      if (group.IsPair()) MatchAlike(group.old[0], group.fresh[0]);
    }
    std::map<std::size_t, std::set<std::size_t>> forth;
    std::map<std::size_t, std::set<std::size_t>> back;
    for (const auto& [mark, group] : by_mark) {
      if (!group.IsPair() || !AreFree(group.old[0], group.fresh[0])) continue;
      forth[group.old[0]].insert(group.fresh[0]);
      back[group.fresh[0]].insert(group.old[0]);
    }
    for (const auto& [old, fresh] : forth) {
      if (fresh.size() == 1 && back[*fresh.begin()].size() == 1) MatchAlike(old, *fresh.begin());
    }
  }

  /// Groups the unmatched elements by the matched one that they follow, by content, or by both.
  Groups GroupRest(std::size_t list, bool by_gap, bool by_content) const {
    std::unordered_set<std::size_t> members[2];
    ForEachElement(list, [&](const Side& side, std::size_t i) { members[side.old].insert(i); });
    Groups groups;
    std::size_t gaps[2] = {};
    ForEachElement(list, [&](const Side& side, std::size_t i) {
      if (const std::optional<std::size_t> other = side.Counterpart(i)) {
        if (by_gap && members[!side.old].contains(*other))
          gaps[side.old] = (side.old ? i : *other) + 1;
      } else {
        groups[Combine(gaps[side.old], by_content ? side.contents[i] : 0)].Of(side).push_back(i);
      }
    });
    return groups;
  }

  void MatchInOrder(const Group& group) {
    for (std::size_t i = 0; i < std::min(group.old.size(), group.fresh.size()); ++i) {
      if (AreFree(group.old[i], group.fresh[i])) Match(group.old[i], group.fresh[i], true);
    }
  }

  void MatchEqualElements(std::size_t list) {
    for (const bool by_gap : {true, false}) {
      for (const auto& [key, group] : GroupRest(list, by_gap, true)) MatchInOrder(group);
    }
  }

  /// A function that has a new name, or is in another list.
  void MatchMovedCode() {
    Groups groups;
    for (const Side* side : {&old_, &fresh_}) {
      for (std::size_t i = 0; i < side->nodes.size(); ++i) {
        if (side->nodes[i].kind == kCode) groups[side->contents[i]].Of(*side).push_back(i);
      }
    }
    for (const auto& [content, group] : groups) {
      if (group.IsPair()) MatchInOrder(group);
    }
  }

  /// Where as many elements have gone as have come, they were most likely edited.
  void MatchByPlace(std::size_t list) {
    for (const auto& [gap, group] : GroupRest(list, true, false)) {
      for (const std::size_t old : group.old) old_nodes_[old].guessed = edited_;
      if (!edited_ || group.old.size() == group.fresh.size()) MatchInOrder(group);
    }
  }

  std::vector<Node>& old_nodes_;
  std::vector<Node>& fresh_nodes_;
  Side old_;
  Side fresh_;
  bool edited_;
  std::set<std::pair<Step, std::size_t>> tasks_;
  /// For a named element, the one that its content points to.
  std::map<std::size_t, std::size_t> likenesses_;
};

}  // namespace

void MatchHeldObjects(std::vector<Node>& old, std::vector<Node>& fresh, bool edited) {
  Matchmaker(old, fresh, edited).Run();
}

}  // namespace warren::lua
