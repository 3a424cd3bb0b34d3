#include <algorithm>
#include <map>
#include <utility>

#include "generator/model/resolve.h"
#include "generator/model/strings.h"
#include "warren/detail/cycles.h"

namespace warren::generator {
namespace {

/// A message that is being visited, and how many of its fields have been followed.
struct Step {
  Message* message;
  std::size_t followed;
};

/// The top of `path` has just followed a field back to `start`.
void ReportCycle(const std::vector<Step>& path, const Message& start, Report& report) {
  std::vector<std::string> links;
  bool only_bases = true;
  for (const Step& step : path) {
    if (links.empty() && step.message != &start) continue;
    const Field& field = step.message->fields[step.followed - 1];
    only_bases = only_bases && field.IsBase();
    links.push_back(field.IsBase() ? Cat("the base of ", step.message->info.name)
                                   : Qualify(step.message->info.name, field.info.name));
  }
  report.Error(
      "W0105", path.back().message->fields[path.back().followed - 1].place,
      Cat(start.info.name, only_bases ? " extends" : " contains", " itself through ",
          Join(links, ", "),
          only_bases ? "; remove one 'extends'"
                     : " without end; make a field optional, or a list of no fixed count"));
}

}  // namespace

void FindCycles(File& file) {
  std::vector<Message*> messages;
  std::map<const Message*, std::size_t> places;
  for (Message& message : file.messages) {
    if (message.skipped) continue;
    places[&message] = messages.size();
    messages.push_back(&message);
  }
  // Imports have no cycles, so a cycle is within one file.
  detail::Graph graph(messages.size());
  for (std::size_t i = 0; i < messages.size(); ++i) {
    for (const Field& field : messages[i]->fields) {
      if (places.contains(field.message)) graph[i].push_back(places[field.message]);
    }
  }
  for (const std::vector<std::size_t>& group : detail::GroupCycles(graph)) {
    for (const std::size_t member : group) {
      file.ordered.push_back(messages[member]);
      for (Field& field : messages[member]->fields) {
        field.in_cycle = places.contains(field.message) &&
                         std::binary_search(group.begin(), group.end(), places[field.message]);
      }
    }
  }
}

void OrderMessages(File& file, Report& report) {
  const std::vector<Message*> grouped = std::exchange(file.ordered, {});
  std::map<const Message*, Message*> unvisited;
  for (Message* message : grouped) unvisited[message] = message;
  std::map<const Message*, bool> open;
  std::vector<Step> path;
  const auto enter = [&](const Message* message) {
    const auto found = unvisited.find(message);
    if (found == unvisited.end()) return;
    path.push_back({found->second, 0});
    open[message] = true;
    unvisited.erase(found);
  };
  for (const Message* first : grouped) {
    enter(first);
    while (!path.empty()) {
      Step& step = path.back();
      if (step.followed == step.message->fields.size()) {
        open[step.message] = false;
        file.ordered.push_back(step.message);
        path.pop_back();
        continue;
      }
      Field& field = step.message->fields[step.followed++];
      if (field.info.recursive) continue;
      if (open[field.message]) {
        ReportCycle(path, *field.message, report);
        // Later steps walk from a message into its fields, and must come to an end.
        field.message = nullptr;
      } else {
        enter(field.message);
      }
    }
  }
}

}  // namespace warren::generator
