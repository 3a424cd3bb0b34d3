#include "warren/detail/show_save.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "output/save_reading.h"
#include "text.h"
#include "warren/detail/text.h"

namespace warren::detail {
namespace {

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

std::map<std::string, std::string> FactsOf(const SaveReading& save, std::uint32_t entity) {
  SaveReading::Facts facts;
  save.DescribeEntity(entity, &facts);
  std::map<std::string, std::string> texts;
  for (const auto& [label, value] : facts) texts[label] = OneLine(value);
  return texts;
}

void DiffEntity(const std::string& path, const std::map<std::string, std::string>& first,
                const std::map<std::string, std::string>& second, std::string& out) {
  const auto list_own = [&](const char* sign, const auto& own, const auto& other) {
    for (const auto& [label, text] : own) {
      const std::size_t dot = label.rfind('.');
      const auto is_missing = [&, &label = label](std::size_t end) {
        return own.contains(label.substr(0, end)) && !other.contains(label.substr(0, end));
      };
      // A component that only one save has is named, without its fields.
      bool covered = false;
      for (std::size_t end = dot; end != std::string::npos && end != 0;
           end = label.rfind('.', end - 1)) {
        covered = covered || is_missing(end);
      }
      if (other.contains(label) || covered) continue;
      out += Cat(sign, path, " ", label, text == "{}" ? "" : ": " + text, "\n");
    }
  };
  list_own("- ", first, second);
  list_own("+ ", second, first);
  for (const auto& [label, text] : first) {
    const auto other = second.find(label);
    if (other == second.end() || other->second == text) continue;
    out += Cat("~ ", path, " ", label, ": ", text, " -> ", other->second, "\n");
  }
}

void DiffEntities(const SaveReading& first, const SaveReading& second, std::string& out) {
  std::unordered_map<std::string_view, std::uint32_t> unmatched;
  for (std::uint32_t entity = 1; entity <= second.Image().Count(); ++entity) {
    unmatched.emplace(second.PathOf(entity), entity);
  }
  // By the number of a parent in the second save, the last of its children that has been matched.
  std::vector<std::uint32_t> last_child(second.Image().parents.size());
  for (std::uint32_t entity = 1; entity <= first.Image().Count(); ++entity) {
    const std::string& path = first.PathOf(entity);
    const auto match = unmatched.extract(path);
    if (!match) {
      out += Cat("- ", path, "\n");
      continue;
    }
    const std::uint32_t other = match.mapped();
    if (std::exchange(last_child[second.Image().parents[other]], other) > other) {
      out += Cat("~ ", path, " is earlier among its siblings\n");
    }
    DiffEntity(path, FactsOf(first, entity), FactsOf(second, other), out);
  }
  for (std::uint32_t entity = 1; entity <= second.Image().Count(); ++entity) {
    if (unmatched.contains(second.PathOf(entity))) out += Cat("+ ", second.PathOf(entity), "\n");
  }
}

void DiffEvents(const SaveReading& first, const SaveReading& second, std::string& out) {
  std::map<std::string, int> gained;
  for (const auto& event : first.Image().events) --gained[OneLine(first.DescribeEvent(event))];
  for (const auto& event : second.Image().events) ++gained[OneLine(second.DescribeEvent(event))];
  for (const auto& [text, count] : gained) {
    for (int i = 0; i < std::abs(count); ++i) out += Cat(count < 0 ? "- " : "+ ", text, "\n");
  }
}

}  // namespace

Result<std::string> ShowSave(const Schema& schema, const std::string& file) {
  const Result<SaveReading> save = SaveReading::Open(schema, file);
  if (!save) return Status(save);
  const WorldImage& image = save->Image();
  std::string out =
      Cat("kind: ", image.delta ? "delta" : "snapshot", "\nof: ", image.whole ? "world" : "subtree",
          "\ntime: ", FormatNumber(image.time), "\nentities:\n");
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
    out =
        Cat("~ time: ", FormatNumber(a->Image().time), " -> ", FormatNumber(b->Image().time), "\n");
  }
  DiffEntities(*a, *b, out);
  DiffEvents(*a, *b, out);
  return {std::move(out), status};
}

}  // namespace warren::detail
