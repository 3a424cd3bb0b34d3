#include "layouts.h"

#include <algorithm>
#include <map>
#include <utility>

#include "library_format.h"

namespace warren::reload {
namespace {

struct Layout {
  std::string_view owner;
  std::string_view type;
  /// Subjects and their values, in the order of declaration.
  std::vector<std::pair<std::string_view, std::string_view>> facts = {};

  std::string_view ValueOf(std::string_view subject) const {
    const auto found = std::find_if(facts.begin(), facts.end(),
                                    [&](const auto& fact) { return fact.first == subject; });
    return found != facts.end() ? found->second : "absent";
  }
};

std::vector<Layout> Parse(std::string_view text) {
  std::vector<Layout> layouts;
  while (!text.empty()) {
    std::string_view line = TakeUpTo('\n', text);
    const std::string_view subject = TakeUpTo('\t', line);
    if (subject.empty()) {
      const std::string_view owner = TakeUpTo('\t', line);
      layouts.push_back({owner, line});
    } else if (!layouts.empty()) {
      layouts.back().facts.emplace_back(subject, line);
    }
  }
  return layouts;
}

/// A member that has come or gone explains those that have moved, so it is preferred.
std::string_view FindDifference(const Layout& before, const Layout& after) {
  std::string_view first;
  for (const auto& [one, other] : {std::pair(&before, &after), std::pair(&after, &before)}) {
    for (const auto& [subject, value] : one->facts) {
      const std::string_view rival = other->ValueOf(subject);
      if (rival == "absent") return subject;
      if (rival != value && first.empty()) first = subject;
    }
  }
  return first;
}

}  // namespace

std::vector<std::string> CompareLayouts(std::string_view program, std::string_view library) {
  // Types without a name of their own may share one, so the nth of a name is matched with the nth.
  std::multimap<std::string_view, Layout> unmatched;
  for (Layout& layout : Parse(library)) unmatched.emplace(layout.type, std::move(layout));
  std::vector<std::string> sentences;
  for (const Layout& before : Parse(program)) {
    const auto match = unmatched.lower_bound(before.type);
    if (match == unmatched.end() || match->first != before.type) continue;
    const Layout after = std::move(unmatched.extract(match).mapped());
    if (before.facts == after.facts) continue;
    const std::string_view subject = FindDifference(before, after);
    if (subject.empty()) continue;
    std::string& sentence = sentences.emplace_back("the layout of ");
    sentence.append(before.owner).append(" has changed: in ").append(before.type).append(", ");
    sentence.append(subject).append(" was ").append(before.ValueOf(subject));
    sentence.append(", and is now ").append(after.ValueOf(subject));
  }
  return sentences;
}

}  // namespace warren::reload
