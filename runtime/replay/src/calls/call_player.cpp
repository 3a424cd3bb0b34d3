#include "calls/call_player.h"

#include <map>
#include <set>
#include <utility>

#include "codes.h"
#include "imaging.h"
#include "warren/introspection.h"
#include "warren/save.h"

namespace warren::replay {
namespace {

/// Marks a failure as read.
void Forgive(const Status& status) { static_cast<void>(static_cast<bool>(status)); }

Diagnostic MalformedCall() {
  return Error(Code::kMalformed, "the recording has a malformed call; record it again");
}

/// What sort of type the call has, if it must have one.
std::optional<TypeKind> TypeKindOf(CallKind kind) {
  if (kind == CallKind::kSendNow || kind == CallKind::kQueueEvent) return TypeKind::kEvent;
  const bool of_component = (kind >= CallKind::kAdd && kind <= CallKind::kOverwrite) ||
                            kind == CallKind::kEditSet || kind == CallKind::kWrite;
  return of_component ? std::optional(TypeKind::kComponent) : std::nullopt;
}

bool NeedsValue(CallKind kind) {
  return TypeKindOf(kind) && kind != CallKind::kEditSet &&
         (kind < CallKind::kRemove || kind > CallKind::kSetEnabled);
}

/// `Editor::Create` trusts the compiler to have refused these.
bool HasRepeats(std::span<const Value> values) {
  std::set<const TypeInfo*> seen;
  return std::ranges::any_of(values, [&](const Value& value) {
    return !value.Type().multi && !seen.insert(&value.Type()).second;
  });
}

}  // namespace

void CallPlayer::Restart() {
  references_.ForgetCommands();
  references_.ForgetEntities();
}

Status CallPlayer::Play(std::string_view message) {
  std::vector<StoredCall> calls;
  if (!ReadCalls(message, calls)) return MalformedCall();
  Calls rest = calls;
  PlayCalls(rest, nullptr);
  return std::exchange(faults_, {});
}

detail::RelationWatch* RelationsOf(detail::WorldState& world, const detail::SystemInstance& system,
                                   std::size_t phase) {
  detail::RelationWatch* relations = system.filters[phase]->Relations();
  if (relations == nullptr) return nullptr;
  world.storage.RepairLinks();
  system.matcher->FollowLinks(world.links, detail::Moment::kOpen, detail::Matcher::Use::kCall);
  return relations;
}

Status CallPlayer::Play(const FrameView& frame) {
  commands_.clear();
  const bool sound = detail::ForEachRecord(frame.commands, [&](const detail::Record& command) {
    if (command.number != kCommandsField) return true;
    std::uint64_t mark = 0;
    return detail::TakeMessage(command,
                               [&](const detail::Record& part) {
                                 return part.number != kMarkField ||
                                        TakeUpTo(part, mark, UINT64_MAX);
                               }) &&
           ReadCalls(command.value.text, commands_[mark]);
  });
  if (!sound) return MalformedCall();
  if (Status played = Play(frame.calls); !played) return played;
  references_.FollowCommands();
  World& world = world_.context.api;
  const std::function<void(std::uint32_t)> input = [&](std::uint32_t mark) {
    Calls calls = commands_[mark];
    PlayCalls(calls, nullptr);
  };
  const detail::Override<decltype(&input)> standing_in(world_.context.input_stand_in, &input);
  world_.context.exceptions.Hold([&] {
    frame.system.empty() ? world.Update(frame.dt)
                         : faults_.Add(world.RunSystem(frame.system, frame.dt));
  });
  references_.ForgetCommands();
  commands_.clear();
  world_.context.exceptions.Rethrow();
  return std::exchange(faults_, {});
}

void CallPlayer::PlayCalls(Calls& calls, WorldEdit* edit) {
  while (!calls.empty() && faults_) {
    const StoredCall& call = calls.front();
    calls = calls.subspan(1);
    if (call.kind == CallKind::kEndEdit) return;
    if (!world_.context.IsUpdating()) references_.FollowCommands();
    Arguments arguments = {references_.Load(call.entity), references_.Load(call.parent),
                           references_.Load(call.other)};
    if (!Resolve(call, arguments)) return;
    // The host went on after a hook had thrown. The exception comes at the end of the frame.
    world_.context.exceptions.Hold([&] { PlayCall(call, arguments, calls, edit); });
  }
}

void CallPlayer::PlayCall(const StoredCall& call, Arguments& arguments, Calls& rest,
                          WorldEdit* edit) {
  const bool of_edit = call.kind > CallKind::kBeginEdit && call.kind < CallKind::kEndEdit;
  if (call.kind >= CallKind::kQueueEvent && call.kind <= CallKind::kQueueCommand) {
    Queue(call, arguments);
  } else if (of_edit != (edit != nullptr) && call.kind != CallKind::kWrite &&
             call.kind != CallKind::kSetStream) {
    faults_.Add(MalformedCall());
  } else if (of_edit) {
    Forgive(Edit(call, arguments, *edit));
  } else if (call.kind == CallKind::kBeginEdit) {
    Forgive(BeginEdit(call, rest));
  } else {
    Forgive(TypeKindOf(call.kind) ? ChangeComponent(call, arguments)
                                  : ChangeEntity(call, arguments));
  }
}

bool CallPlayer::Resolve(const StoredCall& call, Arguments& arguments) {
  const auto load = [&](Entity stored) { return references_.Load(stored); };
  const TypeKind kind = TypeKindOf(call.kind).value_or(TypeKind::kComponent);
  const auto find = [&](TypeId id) {
    const TypeInfo* type = world_.schema.Find(id);
    if (type != nullptr && type->kind == kind) return type;
    faults_.Add(Error(Code::kUnfit,
                      "the recording uses a type that this world lacks; play it with ",
                      "the modules that it was made with"));
    return static_cast<const TypeInfo*>(nullptr);
  };
  for (const StoredCall::StoredValue& stored : call.values) {
    arguments.type = find(stored.type);
    if (arguments.type == nullptr) return false;
    const Status decoded = Decode(stored.bytes, arguments.values.emplace_back(*arguments.type),
                                  {.references = load, .lenient = true});
    if (!decoded) faults_.Add(decoded);
  }
  if (call.type != 0) arguments.type = find(call.type);
  for (const std::string_view stored : call.templates) {
    Result<Template> decoded =
        DecodeTemplate(stored, {}, world_.context.options.limits.max_template_entities);
    faults_.Add(decoded);
    if (!decoded) return false;
    references_.Translate(arguments.templates.emplace_back(std::move(*decoded)).patch, load);
  }
  const bool creates = call.kind == CallKind::kCreate || call.kind == CallKind::kReset ||
                       call.kind == CallKind::kSpawn;
  if (creates && !IsPromised(world_.context.api, arguments.other)) arguments.other = {};
  const bool sound = (!TypeKindOf(call.kind) || arguments.type != nullptr) &&
                     (!NeedsValue(call.kind) || (call.values.size() == 1 && call.type == 0)) &&
                     (call.kind != CallKind::kCreate || !HasRepeats(arguments.values));
  if (faults_ && !sound) faults_.Add(MalformedCall());
  return static_cast<bool>(faults_);
}

Status CallPlayer::ChangeEntity(const StoredCall& call, Arguments& arguments) {
  World& world = world_.context.api;
  const Patch patch = arguments.templates.empty() ? Patch() : arguments.templates.front().patch;
  std::vector<detail::NewComponent> components;
  switch (call.kind) {
    case CallKind::kCreate:
      for (Value& value : arguments.values) components.push_back({&value.Type(), value.Data()});
      components.empty() ? world_.editor.Create(arguments.parent, arguments.other)
                         : world_.editor.Create(arguments.parent, arguments.other, components);
      return {};
    case CallKind::kReset:
      world_.editor.Reset(arguments.entity, arguments.other);
      return {};
    case CallKind::kDestroy:
      return world.Destroy(arguments.entity);
    case CallKind::kSetParent:
      return world.SetParent(arguments.entity, arguments.parent);
    case CallKind::kSpawn:
      if (call.name.empty())
        return world_.spawner.SpawnPatch(patch, arguments.parent, arguments.other);
      if (const detail::TemplateSlot* slot = world_.templates.TryFind(call.name))
        return world_.spawner.Spawn(*slot->prefab, arguments.parent, patch, arguments.other);
      faults_.Add(world_.templates.Find(call.name));
      return {};
    case CallKind::kSpawnMany:
      return world.SpawnMany(call.name, arguments.parent, call.number);
    case CallKind::kMerge:
      return call.name.empty() ? world.ApplyTemplateToEntity(patch, arguments.entity)
                               : world.ApplyTemplateToEntity(call.name, arguments.entity);
    case CallKind::kUnload:
      if (!world.Exists(arguments.entity)) return {};
      return detail::UnloadSubtree(world, arguments.entity);
    case CallKind::kSetStream:
      world_.random.Set(arguments.entity, call.number);
      return {};
    default:
      return ChangeWorld(call, arguments);
  }
}

Status CallPlayer::ChangeComponent(const StoredCall& call, Arguments& arguments) {
  World& world = world_.context.api;
  const Entity entity = arguments.entity;
  const TypeInfo& type = *arguments.type;
  const auto seconds = static_cast<float>(call.seconds);
  switch (call.kind) {
    case CallKind::kAdd:
      return world.Add(entity, std::move(arguments.values.front()), seconds);
    case CallKind::kSet:
      return world.Set(entity, std::move(arguments.values.front()), seconds);
    case CallKind::kRemove:
      return world.Remove(entity, type);
    case CallKind::kRemoveInstance:
      return world.Remove(entity, type, call.number);
    case CallKind::kSetLifetime:
      return world.SetLifetime(entity, type, seconds, call.number);
    case CallKind::kSetEnabled:
      return world.SetEnabled(entity, type, call.flag);
    case CallKind::kSendNow:
      return world.SendNow(entity, std::move(arguments.values.front()),
                           static_cast<std::uint32_t>(call.number));
    default:
      if (world.Get(entity, type, call.number).data == nullptr) return {};
      call.kind == CallKind::kOverwrite
          ? Overwrite(world, entity, call.number, arguments.values.front())
          : Assign(world.Modify(entity, type, call.number), arguments.values.front());
      return {};
  }
}

Status CallPlayer::ChangeWorld(const StoredCall& call, Arguments& arguments) {
  World& world = world_.context.api;
  Status status;
  switch (call.kind) {
    case CallKind::kSpawnAsRoot:
      return world.SetRootTemplate(call.name);
    case CallKind::kSetSystemEnabled:
      return world.SetSystemEnabled(call.name, call.flag);
    case CallKind::kReplaceSystem:
      return world.ReplaceSystem(call.name, call.text);
    case CallKind::kSetRules:
      return SetRules(call);
    case CallKind::kRunAgain:
      return RunAgain(world, static_cast<float>(call.seconds));
    case CallKind::kBacklog:
      SetBacklog(call);
      return {};
    case CallKind::kAddTemplates:
      if (templates_ == Templates::kSkip || arguments.templates.empty()) return {};
      return call.flag ? world.ReloadTemplates(std::move(arguments.templates))
                       : world.AddTemplate(std::move(arguments.templates.front()));
    case CallKind::kLoad:
      status = LoadFromMemory(
          world, call.text, {.parent = call.flag ? std::optional(arguments.parent) : std::nullopt});
      break;
    default:
      if (!world_.context.IsBetweenFrames()) return {};
      const detail::UpdateScope updating(world_.context);
      world_.sync.Run();
  }
  if (!world_.context.IsUpdating()) references_.ForgetCommands();
  world_.context.exceptions.Rethrow();
  return status;
}

Status CallPlayer::BeginEdit(const StoredCall& call, Calls& rest) {
  EditOptions options = {static_cast<LoadReason>(call.number)};
  if (call.flag) {
    options.keeps = [kept = std::set(call.numbers.begin(), call.numbers.end())](
                        const TypeInfo& type) { return kept.contains(type.id); };
  }
  return WorldEdit::Apply(world_.context.api, options,
                          [&](WorldEdit& edit) { PlayCalls(rest, &edit); });
}

Status CallPlayer::Edit(const StoredCall& call, const Arguments& arguments, WorldEdit& edit) {
  switch (call.kind) {
    case CallKind::kEditCreate:
      edit.Create(arguments.parent, arguments.other);
      return {};
    case CallKind::kEditMove:
      return edit.Move(arguments.entity, arguments.parent, arguments.other);
    case CallKind::kEditDestroy:
      return edit.Destroy(arguments.entity);
    case CallKind::kEditSet:
      return edit.Set(arguments.entity, *arguments.type, arguments.values, call.flag);
    default:
      const auto spawn = static_cast<std::uint32_t>(call.second_number);
      // This is how the world learns what such spawns keep.
      if ((spawn & detail::kKeptSpawn) != 0) edit.NewSpawn();
      edit.SetOrigin(arguments.entity,
                     {std::string(call.name), static_cast<std::size_t>(call.number), spawn});
      return {};
  }
}

void CallPlayer::Queue(const StoredCall& call, const Arguments& arguments) {
  detail::Outbox& outbox = world_.queues.outbox;
  if (call.kind == CallKind::kQueueDestroy) {
    if (!world_.storage.GetEntities().IsStale(arguments.entity))
      outbox.command_api.Destroy(arguments.entity);
  } else if (call.kind == CallKind::kQueueEvent) {
    const auto targets = static_cast<std::uint32_t>(call.number);
    detail::EventSegment& segment =
        (call.flag ? outbox.delayed_events : outbox.events)
            .Open(*arguments.type, targets == kEveryone ? targets : targets & ~kEveryone,
                  static_cast<float>(call.seconds), call.due);
    segment.epoch = world_.queues.destruction.Epoch();
    detail::AppendCopy(segment, arguments.entity, arguments.values.front());
  } else {
    auto action = [weak = std::weak_ptr(self_), mark = call.number](World& /*world*/) {
      const std::shared_ptr<CallPlayer*> player = weak.lock();
      if (!player) return;
      if (const auto command = (*player)->commands_.extract(mark)) {
        Calls calls = command.mapped();
        (*player)->PlayCalls(calls, nullptr);
      }
    };
    using Action = decltype(action);
    new (outbox.commands.Add(detail::kCommandOps<Action, true>, nullptr,
                             call.flag ? world_.storage.Reserve() : Entity()))
        Action(std::move(action));
  }
}

Status CallPlayer::SetRules(const StoredCall& call) {
  const auto marker = [&](TypeId id) {
    const detail::ComponentStore* store = world_.storage.Find(id);
    return store != nullptr && !store->sparse ? &store->type.Info() : nullptr;
  };
  std::map<std::string, SystemRule, std::less<>> rules;
  for (const StoredCall::Rule& rule : call.rules) {
    rules[std::string(rule.system)] = {
        rule.runs,           marker(rule.only_with), marker(rule.not_with),
        rule.drops_commands, rule.runs_again,        "it did not run here when recorded"};
  }
  return SetSystemRules(world_.context.api, [rules](const SystemTraits& system) {
    const auto found = rules.find(system.name);
    return found != rules.end() ? found->second : SystemRule();
  });
}

void CallPlayer::SetBacklog(const StoredCall& call) {
  const Result<std::size_t> place = detail::FindSystem(world_.systems.InOrder(), call.name);
  if (!place || call.number >= detail::kPhaseCount) return;
  detail::ChangeFilter* filter = world_.systems.InOrder()[*place]->filters[call.number].get();
  if (filter == nullptr) return;
  const auto sets = call.second_number == 0 ? filter->EmptySets() : filter->Sets();
  if (call.second_number >= sets.size()) {
    std::vector<Entity> pending;
    pending.reserve(call.numbers.size());
    for (const std::uint64_t each : call.numbers)
      pending.push_back(references_.Load(Entity::FromBits(each)));
    if (auto* relations = RelationsOf(world_, *world_.systems.InOrder()[*place], call.number))
      relations->SetPending(pending);
    return;
  }
  for (const std::uint64_t stored : call.numbers) {
    const detail::Location location =
        world_.storage.GetEntities().Locate(references_.Load(Entity::FromBits(stored)));
    if (location.Table() == 0) continue;
    sets[call.second_number]->In(world_.storage.GetTables()[location.Table()]).Set(location.Row());
  }
}

}  // namespace warren::replay
