#include "scene.h"

#include "calls/call_writer.h"
#include "codes.h"
#include "imaging.h"
#include "warren/detail/save_file.h"

namespace warren::replay {
namespace {

using detail::ComponentStore;
using detail::WorldState;

void WriteSystems(const detail::SystemSet& systems, CallWriter& writer) {
  for (const auto& [replacement, replaced] : systems.Chosen().stands_in_for)
    writer.Write({.kind = CallKind::kReplaceSystem, .name = replaced, .text = replacement});
  for (const detail::SystemInstance* system : systems.InOrder()) {
    writer.Write({.kind = CallKind::kSetSystemEnabled,
                  .name = system->name,
                  .flag = systems.IsEnabled(*system)});
  }
  writer.Write({CallKind::kSetRules});
}

/// A `transient` field of a component that has `OnLoaded` is that hook's to fill in.
void WriteTransients(WorldState& world, CallWriter& writer) {
  const auto is_transient = [](const FieldInfo& field) { return field.transient; };
  const Entity root = world.context.api.Root();
  const detail::ComponentRegistry& components = world.storage.Components();
  for (detail::ComponentId id = detail::kFirstSchemaComponent; id < components.Count(); ++id) {
    const ComponentStore& store = components[id];
    const TypeInfo& type = store.type.Info();
    const bool hooked = detail::HooksOf(store).on_loaded != nullptr;
    if (const ConstView own = world.context.api.Get(root, type); type.transient && own.data) {
      writer.Write({.kind = CallKind::kAdd,
                    .entity = root,
                    .type = &type,
                    .value = own.data,
                    .seconds = kForever});
      if (!hooked) writer.WriteValue(root, type, 0);
    }
    if (hooked || !HasField(type, is_transient)) continue;
    world.storage.ForEachHolder(store, [&](detail::EntityIndex entity, void* cell) {
      for (std::size_t i = 0; i < store.type.InstanceCount(cell); ++i)
        writer.WriteValue(store.entities.HandleOf(entity), type, i);
    });
  }
}

void WriteBacklogs(WorldState& world, References& references, std::string& calls) {
  for (const detail::SystemInstance* system : world.systems.InOrder()) {
    for (std::size_t phase = 0; phase < detail::kPhaseCount; ++phase) {
      if (!system->filters[phase]) continue;
      StoredCall call = {.kind = CallKind::kBacklog, .name = system->name, .number = phase};
      for (const detail::RowSet* set : system->filters[phase]->Sets()) {
        for (const detail::RowBits* bits : set->Parts())
          bits->ForEachEntity(
              [&](Entity each) { call.numbers.push_back(references.Store(each).Bits()); });
        if (call.second_number == 0 || !call.numbers.empty()) AppendCall(call, calls);
        call.numbers.clear();
        ++call.second_number;
      }
      const detail::RelationWatch* relations = RelationsOf(world, *system, phase);
      if (relations == nullptr || call.second_number == 0) continue;
      for (const Entity each : relations->Pending())
        call.numbers.push_back(references.Store(each).Bits());
      AppendCall(call, calls);
    }
  }
}

/// The root keeps its own `transient` components through a load, and cannot be given them again.
Status CheckScene(const Result<detail::WorldImage>& image) {
  const bool lacks_types = std::ranges::count(image.Diagnostics(), "W0504", &Diagnostic::code) != 0;
  const auto is_roots = [](const detail::ImageColumn& column) {
    return column.type->transient &&
           std::ranges::any_of(column.cells, [](const auto& cell) { return cell.entity == 1; });
  };
  if (!lacks_types && image->whole && std::ranges::none_of(image->columns, is_roots)) return {};
  Status refusal =
      Error(Code::kUnfit, "the recording does not hold a world that this one can take; ",
            "play it with the modules that it was made with");
  refusal.Add(image);
  return refusal;
}

}  // namespace

Result<std::string> WriteScene(World& world) {
  WorldState& state = WorldState::Of(world);
  const auto image = detail::CaptureImage(world, world.Root(), detail::Imaging::kEverything);
  if (!image) return Status(image);
  const Result<std::string> save = detail::EncodeSave(*image);
  if (!save) return Status(save);

  std::string scene;
  References references(state);
  CallWriter writer(state, references, scene);
  WriteSystems(state.systems, writer);
  WriteTransients(state, writer);
  writer.WriteEvents(state.queues.outbox.events.First(), 0, false);
  writer.WriteEvents(state.queues.outbox.delayed_events.First(), 0, true);
  WriteBacklogs(state, references, scene);
  detail::WireWriter out;
  out.Put(scene);
  out.TextField(kSaveField, *save);
  return out.Finish();
}

Status LoadScene(World& world, std::string_view scene, CallPlayer& player) {
  WorldState& state = WorldState::Of(world);
  std::string_view save;
  detail::ForEachRecord(scene, [&](const detail::Record& record) {
    if (record.number == kSaveField) save = record.value.text;
    return true;
  });
  Result<detail::WorldImage> image = detail::OutOfMemory();
  detail::FitsInMemory([&] {
    image = detail::DecodeSave(save, {}, state.schema,
                               {.max_bytes = kMaxFileBytes, .with_transient = true});
  });
  if (!image) return Status(image);
  if (Status fits = CheckScene(image); !fits) return fits;
  Status status = image;
  {
    const detail::HostScope host(state.context.Host(), CallKind::kOpaque);
    status.Add(detail::RestoreImage(world, *image, {}));
    if (!status) return status;
    // The recorded world ran no hooks here, so what they have asked for is dropped.
    state.queues.DiscardCommands();
    state.queues.outbox.destroys.clear();
    state.queues.outbox.events.Clear();
    state.queues.outbox.delayed_events.Clear();
    state.systems.Choose({});
  }
  player.Restart();
  status.Add(player.Play(scene));
  return status;
}

}  // namespace warren::replay
