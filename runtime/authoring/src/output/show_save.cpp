#include "warren/detail/show_save.h"

#include <algorithm>
#include <map>
#include <utility>

#include "output/save_matching.h"
#include "output/save_reading.h"
#include "text.h"
#include "warren/text.h"

namespace warren::detail {
namespace {

using authoring::RoundedTime;
using authoring::SaveReading;

std::string OneLine(const Json& value) {
  std::string text;
  value.WriteJson(0, text);
  std::string line;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\n') i = text.find_first_not_of(' ', i + 1) - 1;
    line += text[i] == '\n' ? ' ' : text[i];
  }
  return line;
}

/// They differ only for a time.
struct Spelling {
  std::string shown;
  std::string exact;
};
using Spellings = std::map<std::string, Spelling>;

Spellings FactsOf(const SaveReading& save, std::uint32_t entity) {
  SaveReading::Facts facts;
  save.DescribeEntity(entity, &facts);
  Spellings texts;
  for (const auto& [label, value, exact] : facts) {
    const std::string shown = OneLine(value);
    texts[label] = {shown, exact.Is(Json::Kind::kNull) ? shown : exact.Text()};
  }
  return texts;
}

/// A change that rounding would hide is printed exactly.
std::string ChangeOf(const Spelling& from, const Spelling& to) {
  return from.shown != to.shown ? Cat(from.shown, " -> ", to.shown)
                                : Cat(from.exact, " -> ", to.exact);
}

Spelling TimeOf(const SaveReading& save) {
  return {FormatNumber(RoundedTime(save.Image().time)), FormatNumber(save.Image().time)};
}

void DiffEntity(const std::string& path, const Spellings& first, const Spellings& second,
                std::string& out) {
  const auto list_own = [&](const char* sign, const auto& own, const auto& other) {
    for (const auto& entry : own) {
      const std::string& label = entry.first;
      const auto& text = entry.second;
      const std::size_t dot = label.rfind('.');
      const auto is_missing = [&](std::size_t end) {
        return own.contains(label.substr(0, end)) && !other.contains(label.substr(0, end));
      };
      // A component that only one save has is named, without its fields.
      bool covered = false;
      for (std::size_t end = dot; end != std::string::npos && end != 0;
           end = label.rfind('.', end - 1)) {
        covered = covered || is_missing(end);
      }
      if (other.contains(label) || covered) continue;
      out += Cat(sign, path, " ", label, text.shown == "{}" ? "" : ": " + text.shown, "\n");
    }
  };
  list_own("- ", first, second);
  list_own("+ ", second, first);
  for (const auto& [label, text] : first) {
    const auto other = second.find(label);
    if (other == second.end() || other->second.exact == text.exact) continue;
    out += Cat("~ ", path, " ", label, ": ", ChangeOf(text, other->second), "\n");
  }
}

void DiffEntities(const SaveReading& first, const SaveReading& second, std::string& out) {
  const std::vector<std::uint32_t> matches = authoring::MatchEntities(first, second);
  std::vector<bool> matched(second.Image().parents.size());
  // By the number of a parent in the second save, the last of its children that has been matched.
  std::vector<std::uint32_t> last_child(matched.size());
  for (std::uint32_t entity = 1; entity <= first.Image().Count(); ++entity) {
    const std::string& path = first.PathOf(entity);
    const std::uint32_t other = matches[entity];
    if (other == 0) {
      out += Cat("- ", path, "\n");
      continue;
    }
    matched[other] = true;
    const std::uint32_t parent = second.Image().parents[other];
    if (path != second.PathOf(other) &&
        (parent == 0 || matches[first.Image().parents[entity]] != parent)) {
      out += Cat("~ ", path, " moved to ", second.PathOf(other), "\n");
    } else if (std::exchange(last_child[parent], other) > other) {
      out += Cat("~ ", path, " is earlier among its siblings\n");
    }
    DiffEntity(path, FactsOf(first, entity), FactsOf(second, other), out);
  }
  for (std::uint32_t entity = 1; entity <= second.Image().Count(); ++entity) {
    if (!matched[entity]) out += Cat("+ ", second.PathOf(entity), "\n");
  }
}

void DiffEvents(const SaveReading& first, const SaveReading& second, std::string& out) {
  // By the event as it is shown, and then as it is exactly.
  std::map<std::string, std::map<std::string, int>> gained;
  for (const auto& [save, step] : {std::pair(&first, -1), std::pair(&second, 1)}) {
    for (const ImageEvent& event : save->Image().events) {
      gained[OneLine(save->DescribeEvent(event))]
            [OneLine(save->DescribeEvent(event, /*exact=*/true))] += step;
    }
  }
  for (auto& [shown, alike] : gained) {
    std::erase_if(alike, [](const auto& entry) { return entry.second == 0; });
    for (const auto& [exact, count] : alike) {
      const std::string line = Cat(count < 0 ? "- " : "+ ", alike.size() > 1 ? exact : shown, "\n");
      for (int i = 0; i < std::abs(count); ++i) out += line;
    }
  }
}

}  // namespace

Result<std::string> ShowSave(const Schema& schema, const std::string& file) {
  const Result<SaveReading> save = SaveReading::Open(schema, file);
  if (!save) return Status(save);
  const WorldImage& image = save->Image();
  std::string out =
      Cat("kind: ", image.delta ? "delta" : "snapshot", "\nof: ", image.whole ? "world" : "subtree",
          image.game_version != 0 ? Cat("\ngame_version: ", image.game_version) : "",
          "\ntime: ", TimeOf(*save).shown, "\nentities:\n");
  for (std::uint32_t entity = 1; entity <= image.Count(); ++entity) {
    Json::Array().Add(save->DescribeEntity(entity)).WriteYamlLines(2, out);
  }
  if (!image.events.empty()) out += "events:\n";
  for (const ImageEvent& event : image.events) {
    Json::Array().Add(save->DescribeEvent(event)).WriteYamlLines(2, out);
  }
  return {std::move(out), save};
}

Result<std::string> DiffSaves(const Schema& schema, const std::string& first,
                              const std::string& second) {
  const Result<SaveReading> a = SaveReading::Open(schema, first);
  const Result<SaveReading> b = SaveReading::Open(schema, second);
  Status status = a;
  status.Add(b);
  if (!status) return status;
  std::string out;
  if (a->Image().time != b->Image().time) {
    out = Cat("~ time: ", ChangeOf(TimeOf(*a), TimeOf(*b)), "\n");
  }
  if (a->Image().game_version != b->Image().game_version) {
    out += Cat("~ game_version: ", a->Image().game_version, " -> ", b->Image().game_version, "\n");
  }
  DiffEntities(*a, *b, out);
  DiffEvents(*a, *b, out);
  return {std::move(out), status};
}

}  // namespace warren::detail
