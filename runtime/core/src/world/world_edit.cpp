#include "warren/world_edit.h"

#include <set>

#include "warren/fields.h"
#include "world/world_state.h"

namespace warren {
namespace detail {

class EditState {
 public:
  EditState(WorldState& edited, const EditOptions& given) : world(edited), options(given) {}

  Status Check(std::string_view call, std::initializer_list<Entity> entities) const {
    for (const Entity entity : entities) {
      if (!world.storage.GetEntities().Exists(entity)) return StaleHandle(call, entity);
    }
    return {};
  }
  Status CheckPlace(std::string_view call, Entity parent, Entity before) const {
    if (!before) return Check(call, {parent});
    if (Status exist = Check(call, {parent, before}); !exist) return exist;
    if (world.context.api.Parent(before) == parent) return {};
    return Error(Code::kBadEdit, call, " was given a sibling that is not a child of the parent");
  }
  Status CheckValues(const TypeInfo& type, std::span<const Value> values) const {
    if (Status known = world.context.CheckType(type, TypeKind::kComponent); !known) return known;
    const bool fit = (type.multi || values.size() <= 1) &&
                     std::all_of(values.begin(), values.end(),
                                 [&](const Value& value) { return &value.Type() == &type; });
    if (fit) return {};
    return Error(Code::kBadEdit, "WorldEdit::Set takes values of ", type.full_name,
                 type.multi ? " alone" : ", and at most one");
  }

  void Set(Entity handle, const ComponentStore& store, std::span<const Value> values, bool enabled);
  void Finish();

  WorldState& world;
  const EditOptions options;
  /// The components that have been set, of those whose hooks would otherwise be out of step.
  std::set<std::pair<EntityIndex, ComponentId>> heard;
  std::vector<Entity> doomed;

 private:
  std::vector<Arrival> arrivals_;
  std::vector<EntityComponent> needy_;
};

void EditState::Set(Entity handle, const ComponentStore& store, std::span<const Value> values,
                    bool enabled) {
  Editor& editor = world.editor;
  const EntityIndex entity = IndexOf(handle);
  const void* cell = store.Find(entity);
  std::size_t kept = cell != nullptr ? store.type.InstanceCount(cell) : 0;
  bool retired = false;
  for (std::size_t i = 0; i < kept && editor.lifetimes.IsUsedFor(store); ++i) {
    retired = retired || editor.lifetimes.ExpiryOf({handle, &store}, i) == kRetired;
  }
  if (kept > values.size() || retired) {
    editor.Remove(entity, store);
    kept = 0;
  }
  if (kept != 0) {
    if (!enabled) editor.Toggle(entity, store, false);
    for (std::size_t i = 0; i < kept; ++i) {
      const View instance(store.type.Info(), store.type.Instance(store.Find(entity), i));
      if (Equal(instance, values[i])) continue;
      Assign(instance, values[i]);
      editor.NoteWrite(entity, store);
      if (store.IsFlagged()) arrivals_.push_back({entity, &store, i, true});
    }
    if (enabled) editor.Toggle(entity, store, true);
  }
  for (const Value& value : values.subspan(kept))
    editor.PlaceCopy(entity, store, value.Data(), arrivals_);
  if (kept != 0 || values.empty()) return;
  if (!store.type.Info().needs.empty()) needy_.push_back({handle, &store});
  const Editor::Unannounced scope(editor, true);
  editor.Toggle(entity, store, enabled);
}

void EditState::Finish() {
  Editor& editor = world.editor;
  const auto is_kept = [&](const TypeInfo& type) {
    return options.keeps != nullptr && options.keeps(type);
  };
  for (const auto& [entity, store] : needy_) {
    if (store->Find(IndexOf(entity)) != nullptr)
      editor.PlaceNeeds(IndexOf(entity), *store, arrivals_, is_kept);
  }
  world.context.exceptions.Hold([&] { editor.hooks.Welcome(arrivals_, options.reason); });
  for (const Entity entity : doomed) {
    if (world.storage.GetEntities().Exists(entity)) editor.Destroy(IndexOf(entity));
  }
}

}  // namespace detail

using detail::IndexOf;

Status WorldEdit::Apply(World& world, const EditOptions& options,
                        FunctionRef<void(WorldEdit&)> edit) {
  detail::EditState state(detail::WorldState::Of(world), options);
  detail::Context& context = state.world.context;
  if (!context.IsFree()) return context.Refuse("WorldEdit::Apply");
  { WARREN_HOST_CALL(context, kBeginEdit, .options = &options); }
  context.exceptions.Hold([&] {
    const detail::ActivityScope scope(context, detail::Activity::kCallback);
    WorldEdit batch(state);
    edit(batch);
  });
  const detail::HostScope host(context.Host(), detail::HostCall::Kind::kEndEdit);
  state.Finish();
  context.exceptions.Rethrow();
  return {};
}

Entity WorldEdit::Create(Entity parent, Entity before) {
  WARREN_HOST_CALL(state_.world.context, kEditCreate, .parent = parent, .other = before);
  detail::WorldState& world = state_.world;
  if (Status valid = state_.CheckPlace("WorldEdit::Create", parent, before); !valid) {
    world.context.Fail(std::move(valid));
    return {};
  }
  if (world.storage.HasRoomFor(1))
    return world.editor.CreateBefore(IndexOf(parent), IndexOf(before));
  world.context.RefuseMoreEntities();
  return {};
}

Status WorldEdit::Move(Entity entity, Entity parent, Entity before) {
  WARREN_HOST_CALL(state_.world.context, kEditMove, .entity = entity, .parent = parent,
                   .other = before);
  constexpr std::string_view kCall = "WorldEdit::Move";
  Status valid = state_.Check(kCall, {entity});
  if (valid) valid = state_.CheckPlace(kCall, parent, before);
  if (valid) valid = state_.world.editor.CheckMove(kCall, entity, parent);
  if (!valid) return state_.world.context.Fail(valid);
  if (before != entity)
    state_.world.storage.SetParent(IndexOf(entity), IndexOf(parent), IndexOf(before));
  return {};
}

Status WorldEdit::Destroy(Entity entity) {
  WARREN_HOST_CALL(state_.world.context, kEditDestroy, .entity = entity);
  Status valid = state_.Check("WorldEdit::Destroy", {entity});
  if (valid && IndexOf(entity) == detail::kRootIndex)
    valid = detail::RootIsFixed("WorldEdit::Destroy");
  if (!valid) return state_.world.context.Fail(valid);
  state_.doomed.push_back(entity);
  return {};
}

Status WorldEdit::Set(Entity entity, const TypeInfo& type, std::span<const Value> values,
                      bool enabled) {
  WARREN_HOST_CALL(state_.world.context, kEditSet, .entity = entity, .type = &type,
                   .values = values, .flag = enabled);
  Status valid = state_.Check("WorldEdit::Set", {entity});
  if (valid) valid = state_.CheckValues(type, values);
  if (!valid) return state_.world.context.Fail(valid);
  const detail::ComponentStore& store = *state_.world.storage.Find(type.id);
  if (store.IsFlagged() && !state_.heard.emplace(IndexOf(entity), store.id).second) {
    return state_.world.context.Fail(Error(detail::Code::kBadEdit, "WorldEdit::Set was given ",
                                           type.full_name,
                                           " twice for one entity; set it once in each edit"));
  }
  state_.Set(entity, store, values, enabled);
  return {};
}

std::uint32_t WorldEdit::NewSpawn() {
  detail::Lineage& lineage = state_.world.templates.lineage;
  if (state_.options.keeps == nullptr) return lineage.NextSpawn();
  lineage.keeper = state_.options;
  return lineage.NextSpawn() | detail::kKeptSpawn;
}

bool WorldEdit::SetOrigin(Entity entity, const TemplateOrigin& origin) {
  WARREN_HOST_CALL(state_.world.context, kEditSetOrigin, .entity = entity, .name = origin.name,
                   .number = origin.node, .second_number = origin.spawn);
  const detail::TemplateSlot* slot = state_.world.templates.TryFind(origin.name);
  if (slot == nullptr || origin.node >= slot->prefab->nodes.size() ||
      !state_.world.storage.GetEntities().Exists(entity)) {
    return false;
  }
  state_.world.storage.SetOrigin(IndexOf(entity),
                                 {slot->prefab->nodes[origin.node].key, origin.spawn});
  return true;
}

}  // namespace warren
