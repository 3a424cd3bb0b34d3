#include "carry.h"

#include <algorithm>
#include <map>
#include <queue>
#include <unordered_map>

#include "counterparts.h"

namespace warren::lua {
namespace {

/// Sets `marks` on all that `links` lead to from what is marked.
void Spread(const std::vector<std::vector<std::size_t>>& links, std::vector<bool>& marks) {
  std::vector<std::size_t> waiting;
  for (std::size_t i = 0; i < marks.size(); ++i) {
    if (marks[i]) waiting.push_back(i);
  }
  while (!waiting.empty()) {
    const std::size_t from = waiting.back();
    waiting.pop_back();
    for (const std::size_t to : links[from]) {
      if (!marks[to]) waiting.push_back(to);
      marks[to] = true;
    }
  }
}

/// A three-way merge of the old top level, what play made of it, and the new top level.
class Planner {
 public:
  Planner(const Variables& saved, const History& history, const Variables& fresh, bool edited)
      : edited_(edited) {
    ReadOld(saved, history);
    fresh_ = Read(fresh);
    if (edited || !MatchInOrder()) {
      MatchScopes();
      MatchHeldObjects(nodes_, fresh_, edited);
    }
    AdoptFresh();
    FindChanges();
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (nodes_[i].fresh) Queue(i);
    }
    for (; !queue_.empty(); queue_.pop()) Plan(queue_.front());
    carry.things.assign(nodes_.begin(), nodes_.end());
  }

  Carry carry;

 private:
  /// Gives equal texts one index. The entries become `given`.
  std::vector<Node> Read(const Variables& variables) {
    std::vector<std::int64_t> texts;
    for (const std::string& text : variables.texts) {
      const auto [entry, added] = text_ids_.try_emplace(text, carry.texts.size());
      if (added) carry.texts.emplace_back(text);
      texts.push_back(entry->second);
    }
    const auto term = [&](Atom atom) {
      return Term(atom.kind, atom.kind == kString ? texts[atom.bits] : atom.bits);
    };
    std::vector<Node> nodes;
    nodes.reserve(variables.objects.size());
    for (const Object& object : variables.objects) {
      Node& node = nodes.emplace_back(Node{{object.kind, texts[object.name]}});
      const auto append = [&](Term part) {
        node.given.emplace(Term(kInteger, node.given.size()), part);
      };
      if (object.kind == kView) append({kInteger, object.entity.Bits()});
      for (const Entry& entry : object.entries) {
        if (object.kind == kView) {
          append(term(entry.key));
          append(term(entry.value));
        } else if (entry.key.kind != kLost) {
          node.given.emplace(term(entry.key), term(entry.value));
        }
      }
    }
    return nodes;
  }

  static Terms Renumbered(const Terms& entries, const std::vector<std::size_t>& numbers) {
    const auto term = [&](Term old) {
      return old.first == kObject ? Term(kObject, numbers[old.second]) : old;
    };
    Terms renumbered;
    for (const auto& [key, value] : entries) renumbered.emplace(term(key), term(value));
    return renumbered;
  }

  void ReadOld(const Variables& saved, const History& history) {
    nodes_ = Read(history.top_level);
    made_ = nodes_.size();
    const std::vector<Node> played = Read(saved);
    std::vector<std::size_t> numbers;
    for (std::size_t i = 0; i < played.size(); ++i) {
      const History::Trace& trace = history.traces[i];
      numbers.push_back(trace.origin != 0 ? trace.origin - 1 : nodes_.size());
      if (trace.origin == 0) nodes_.push_back({{played[i].kind, played[i].name}});
      nodes_[numbers[i]].saved = i;
      nodes_[numbers[i]].severed = trace.existed && !saved.objects[i].entity;
    }
    for (std::size_t i = 0; i < played.size(); ++i) {
      nodes_[numbers[i]].played = Renumbered(played[i].given, numbers);
    }
  }

  void Match(std::size_t old, std::size_t fresh) {
    nodes_[old].fresh = fresh;
    fresh_[fresh].saved = old;
  }

  /// The same code nearly always makes the same objects again.
  bool MatchInOrder() {
    if (fresh_.size() != made_) return false;
    for (std::size_t i = 0; i < made_; ++i) {
      const Node& old = nodes_[i];
      const auto same_key = [](const auto& a, const auto& b) { return a.first == b.first; };
      if (old.kind != fresh_[i].kind || old.name != fresh_[i].name ||
          CodeOf(old) != CodeOf(fresh_[i]) ||
          !std::ranges::equal(old.given, fresh_[i].given, same_key)) {
        return false;
      }
    }
    for (std::size_t i = 0; i < made_; ++i) {
      if (MayMatch(nodes_[i], fresh_[i])) Match(i, i);
    }
    return true;
  }

  static void MoveVariable(Term key, Node& from, Node& to) {
    to.given.insert(from.given.extract(key));
    to.played.insert(from.played.extract(key));
  }

  /// Matches the libraries and the locals whose name is not shared, and follows a variable that an
  /// edit has made local or global.
  void MatchScopes() {
    struct Namesakes {
      std::vector<std::size_t> old;
      std::vector<std::size_t> fresh;
    };
    std::map<std::pair<Object::Kind, std::int64_t>, Namesakes> scopes;
    for (std::size_t i = 0; i < made_; ++i) {
      if (IsScope(nodes_[i].kind)) scopes[{nodes_[i].kind, nodes_[i].name}].old.push_back(i);
    }
    for (std::size_t i = 0; i < fresh_.size(); ++i) {
      if (IsScope(fresh_[i].kind)) scopes[{fresh_[i].kind, fresh_[i].name}].fresh.push_back(i);
    }
    for (const auto& [label, scope] : scopes) {
      const auto& [old, fresh] = scope;
      if (old.size() == 1 && fresh.size() == 1) Match(old[0], fresh[0]);
      if (label.first != kLocal || old.size() + fresh.size() != 1) continue;
      const Term key = {kString, label.second};
      const bool is_global = fresh_[0].given.contains(key);
      const bool was_global = nodes_[0].given.contains(key) || nodes_[0].played.contains(key);
      if (fresh.empty() && is_global && !was_global) MoveVariable(key, nodes_[old[0]], nodes_[0]);
      if (old.empty() && was_global && !is_global) {
        nodes_.push_back({{kLocal, label.second}});
        MoveVariable(key, nodes_[0], nodes_.back());
        Match(nodes_.size() - 1, fresh[0]);
      }
    }
  }

  /// Gives the new top level's objects numbers among the old, and fills in `remade`.
  void AdoptFresh() {
    std::vector<std::size_t> numbers;
    for (std::size_t i = 0; i < fresh_.size(); ++i) {
      numbers.push_back(fresh_[i].saved.value_or(nodes_.size()));
      if (!fresh_[i].saved) nodes_.push_back({{fresh_[i].kind, fresh_[i].name, {}, i}});
    }
    for (std::size_t i = 0; i < fresh_.size(); ++i) {
      nodes_[numbers[i]].remade = Renumbered(fresh_[i].given, numbers);
    }
  }

  void FindChanges() {
    std::vector<std::vector<std::size_t>> links(nodes_.size());
    const auto for_each_held = [&](const auto& visit) {
      links.assign(nodes_.size(), {});
      for (std::size_t i = 0; i < nodes_.size(); ++i) {
        for (const auto& [key, value] : nodes_[i].given) {
          if (key.first == kObject && nodes_[key.second].kind == kTable)
            visit(i, key.second, false);
          if (value.first != kObject || nodes_[value.second].kind != kTable) continue;
          visit(i, value.second, IsName(key));
        }
      }
    };
    std::vector<bool> named;
    for (const Node& node : nodes_) {
      named.push_back(IsScope(node.kind));
      changed_.push_back(node.kind == kTable && node.saved && node.given != node.played);
    }
    for_each_held([&](std::size_t holder, std::size_t held, bool by_name) {
      if (by_name) links[holder].push_back(held);
    });
    Spread(links, named);
    // An edit can shift the tables in a list, so they count as one with it.
    for_each_held([&](std::size_t holder, std::size_t held, bool /*by_name*/) {
      if (named[held]) return;
      links[holder].push_back(held);
      links[held].push_back(holder);
    });
    Spread(links, changed_);
    for_each_held([&](std::size_t holder, std::size_t held, bool /*by_name*/) {
      links[held].push_back(holder);
    });
    holds_change_ = changed_;
    Spread(links, holds_change_);
  }

  void Queue(std::size_t thing) {
    Node& node = nodes_[thing];
    const bool has_contents = IsScope(node.kind) || node.kind == kTable;
    // A local that was a global has no object among the saved.
    const bool played = node.saved || !node.given.empty() || !node.played.empty();
    if (!has_contents || node.queued || !(node.kind == kLocal ? played : node.saved.has_value())) {
      return;
    }
    node.queued = true;
    queue_.push(thing);
  }

  void Write(std::size_t thing, Term key, Term value) {
    carry.writes.push_back({thing, {key.first, key.second}, {value.first, value.second}});
    for (const auto& [kind, bits] : {key, value}) {
      if (kind != kObject) continue;
      Queue(bits);
      // A table that play has changed keeps its own contents, and a missing function is named
      // anyway.
      Node& node = nodes_[bits];
      node.in_doubt =
          node.guessed && (node.kind == kTable ? !changed_[bits] : node.fresh.has_value());
    }
  }

  bool IsSevered(Term term) const { return term.first == kObject && nodes_[term.second].severed; }

  /// Whether an entry that play has not changed is left as the new top level made it.
  bool Follows(const Node& node, bool whole, Term key, Term value) const {
    const Node* held = value.first == kObject ? &nodes_[value.second] : nullptr;
    if (held != nullptr && !held->fresh && holds_change_[value.second]) return false;
    if (whole || IsSevered(value)) return true;
    const bool stands_alone = IsName(key) && held != nullptr && CanMatch(held->kind);
    return edited_ && (IsScope(node.kind) || stands_alone);
  }

  void Plan(std::size_t thing) {
    const Node& node = nodes_[thing];
    // Play cannot change what is required, so that is for the new top level alone to say.
    if (edited_ && node.kind == kLibrary && carry.texts[node.name] == kRequired) return;
    const bool table = node.kind == kTable;
    const bool whole = table && !changed_[thing] &&
                       (edited_ || std::ranges::any_of(node.played, [&](const auto& entry) {
                          return IsSevered(entry.first) || IsSevered(entry.second);
                        }));
    // A message gains the fields that its schema has gained.
    const bool gains = edited_ || (table && !carry.texts[node.name].empty());
    for (const auto& [key, value] : node.remade) {
      if (whole || node.played.contains(key)) continue;
      if (node.given.contains(key) || !gains || (table && !IsName(key))) Write(thing, key, {});
    }
    for (const auto& [key, value] : node.played) {
      if (node.fresh && ValueUnder(node.given, key) == value && Follows(node, whole, key, value)) {
        continue;
      }
      // What is lost is left as the top level made it, unless that is another element of a list.
      if (table && !IsName(key) && node.remade.contains(key)) Write(thing, key, {});
      if (value.first != kLost) Write(thing, key, value);
    }
  }

  bool edited_;
  std::unordered_map<std::string_view, std::int64_t> text_ids_;
  /// The old top level's objects come first.
  std::vector<Node> nodes_;
  std::size_t made_ = 0;
  /// The new top level's. Their `saved` is an index into `nodes_`.
  std::vector<Node> fresh_;
  /// Whether play has changed a table; and whether it, or any table inside it, has been changed.
  std::vector<bool> changed_;
  std::vector<bool> holds_change_;
  std::queue<std::size_t> queue_;
};

}  // namespace

Carry PlanCarry(const Variables& saved, const History& history, const Variables& fresh,
                bool edited) {
  return std::move(Planner(saved, history, fresh, edited).carry);
}

}  // namespace warren::lua
