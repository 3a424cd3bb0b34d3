#include "calls/call_writer.h"

#include <cmath>
#include <list>

namespace warren::replay {
namespace {

std::vector<StoredCall::Rule> RulesOf(const detail::SystemSet& systems) {
  const auto id = [](const TypeInfo* type) { return type != nullptr ? type->id : 0; };
  std::vector<StoredCall::Rule> rules;
  for (const detail::SystemInstance* system : systems.InOrder()) {
    const SystemRule& rule = system->rule;
    if (rule.runs && !rule.drops_commands && !rule.runs_again && rule.only_with == nullptr &&
        rule.not_with == nullptr) {
      continue;
    }
    rules.push_back({system->name, rule.runs, rule.drops_commands, rule.runs_again,
                     id(rule.only_with), id(rule.not_with)});
  }
  return rules;
}

}  // namespace

void CallWriter::Write(const detail::HostCall& call, double due) {
  const auto store = [&](Entity handle) { return references_.Store(handle); };
  bool sound = !std::isnan(call.seconds);
  const auto id_of = [&](const TypeInfo& type) {
    sound = sound && world_.schema.Find(type.id) != nullptr;
    return type.id;
  };
  StoredCall stored = {.kind = call.kind,
                       .entity = store(call.entity),
                       .parent = store(call.parent),
                       .other = store(call.other),
                       .name = call.name,
                       .text = call.text,
                       .number = call.number,
                       .second_number = call.second_number,
                       .seconds = call.seconds,
                       .due = due,
                       .flag = call.flag};
  std::list<std::string> texts;
  const auto add = [&](ConstView value) {
    stored.values.push_back({id_of(*value.type), texts.emplace_back(Encode(value, {store}))});
  };
  if (call.value != nullptr) {
    add({*call.type, call.value});
  } else if (call.type != nullptr) {
    stored.type = id_of(*call.type);
  }
  for (const auto& [type, value] : call.components) add({*type, value});
  for (const Value& value : call.values) add(value);
  for (const Template& each : call.templates)
    stored.templates.emplace_back(texts.emplace_back(EncodeTemplate(each)));
  if (call.patch != nullptr && !call.patch->nodes.empty()) {
    Template holder = {.patch = *call.patch};
    references_.Translate(holder.patch, store);
    stored.templates.emplace_back(texts.emplace_back(EncodeTemplate(holder)));
  }
  if (call.options != nullptr) {
    stored.number = static_cast<std::uint64_t>(call.options->reason);
    stored.flag = call.options->keeps != nullptr;
    for (const TypeInfo* type : world_.schema.Types()) {
      if (stored.flag && type->kind == TypeKind::kComponent && call.options->keeps(*type))
        stored.numbers.push_back(type->id);
    }
  }
  if (call.kind == CallKind::kSetRules) stored.rules = RulesOf(world_.systems);
  if (sound) AppendCall(stored, calls_);
}

void CallWriter::WriteValue(Entity entity, const TypeInfo& type, std::size_t instance) {
  const ConstView value = world_.context.api.Get(entity, type, instance);
  if (value.data == nullptr) return;
  Write({.kind = CallKind::kWrite,
         .entity = entity,
         .type = value.type,
         .value = value.data,
         .number = instance});
}

void CallWriter::WriteEvents(const detail::EventSegment* segment, std::size_t first, bool delayed) {
  for (; segment != nullptr; segment = segment->next, first = 0) {
    const detail::SegmentEntries entries(*segment);
    for (std::size_t i = first; i < entries.Count(); ++i) {
      Write({.kind = CallKind::kQueueEvent,
             .entity = entries.Target(i),
             .type = segment->type,
             .value = entries.Event(i),
             .number = segment->targets,
             .seconds = segment->lifetime,
             .flag = delayed},
            segment->due);
    }
  }
}

}  // namespace warren::replay
