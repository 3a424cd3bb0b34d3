#include "template_link.h"

#include <algorithm>

#include "headroom.h"
#include "imaging.h"
#include "kept_data.h"
#include "spawning/template_values.h"
#include "world/world_state.h"

namespace warren::detail {
namespace {

std::uint32_t NodeNumberOf(Entity number) { return static_cast<std::uint32_t>(number.Bits()); }

/// The names down to a node. One that has none is its place among the siblings, as in `#3`.
std::string PathOf(const Prefab& prefab, std::uint32_t number) {
  constexpr std::size_t kLongest = 200;
  std::string path;
  for (; number != 0 && path.size() < kLongest; number = prefab.nodes[number - 1].links.parent) {
    std::string segment(prefab.NameOf(number - 1));
    if (segment.empty() && prefab.IsExcerpt()) {
      segment = Cat("#", prefab.places[number - 1].rank + 1);
    } else if (segment.empty()) {
      const std::vector<std::uint32_t> siblings =
          prefab.ChildrenOf(prefab.nodes[number - 1].links.parent);
      segment =
          Cat("#", std::find(siblings.begin(), siblings.end(), number) - siblings.begin() + 1);
    }
    path = Cat(segment, path.empty() ? "" : "/", path);
  }
  return path;
}

Diagnostic Guessed(const Prefab& saved, const Prefab& current, const NodeMatch& match) {
  constexpr std::size_t kListed = 5;
  std::string list;
  for (std::size_t i = 0; i < std::min(match.guesses.size(), kListed); ++i) {
    const std::uint32_t number = match.guesses[i];
    list += Cat(i != 0 ? ", " : "", "'", PathOf(saved, number), "' is now '",
                PathOf(current, match.successors[number]), "'");
  }
  if (match.guesses.size() > kListed)
    list += Cat(", and ", match.guesses.size() - kListed, " more");
  return AsWarning(Error(SaveCode::kGuessedMatch, "the template '", current.name,
                         "' has changed since the save, and it is a guess that ", list,
                         "; name such entities, and state a new name with RenamedFrom"));
}

/// Bygone nodes come last.
bool IsList(const Prefab& prefab) {
  return prefab.tops.size() > 1 && !prefab.nodes[prefab.tops[1]].bygone;
}

std::size_t BytesToRemember(const Prefab::Node& node) {
  std::size_t bytes = 6 * kBytesPerEntity;
  for (const Prefab::Part& part : node.parts)
    bytes += part.instances.size() * (kBytesPerEntity + part.type->layout.size);
  return bytes;
}

/// About the most that spawning a node takes, with tables that grow as it does.
std::size_t BytesToSpawn(const Storage& storage, const WorldPrefab& prefab, std::size_t number) {
  std::size_t bytes = kBytesPerEntity;
  for (const Prefab::Part& part : prefab.nodes[number - 1].parts) {
    bytes += 3 * (StoreOf(storage, part).type.CellSize() +
                  part.instances.size() * part.type->layout.size);
  }
  for (const ComponentPatch& component : prefab.source.patch.nodes[number - 1].components) {
    for (const ValuePatch& value : component.values) bytes += 4 * value.bytes.size();
  }
  return bytes;
}

}  // namespace

TemplateLink::TemplateLink(WorldState& world, WorldImage& image, Status& warnings)
    : world_(world), image_(image), sources_(image.templates.size() + 1) {
  for (const ImageOrigin& origin : image.origins) {
    if (origin.source != 0 && image.templates[origin.source - 1].prefab->IsExcerpt())
      sources_[origin.source].members.push_back(origin.node);
  }
  for (std::size_t i = 0; i < image.templates.size(); ++i) {
    Prefab& saved = *image.templates[i].prefab;
    const TemplateSlot* slot = world.templates.TryFind(saved.name);
    // An alias may still name a version that has been replaced.
    const std::shared_ptr<WorldPrefab> current =
        slot != nullptr ? world.templates.lineage.Current(slot->prefab->name) : nullptr;
    if (current != nullptr && !current->nodes.empty()) {
      Source& source = sources_[i + 1];
      source.saved = &saved;
      source.current = current.get();
      Match(source);
      Compare(source, image.templates[i], warnings);
    } else if (image.delta) {
      warnings.Add(
          AsWarning(Error(SaveCode::kTemplateGone, "this world has no template '", saved.name,
                          "', so its entities are as the save recorded them")));
    }
  }
  for (std::uint32_t number = 1; number <= image.Count(); ++number) {
    const ImageOrigin& origin = image.origins[number];
    const Source& source = sources_[origin.source];
    if (source.rebase || !source.dropped.empty())
      spawns_[{origin.spawn, origin.source}].push_back(number);
  }
}

void TemplateLink::Match(Source& source) const {
  const Prefab& saved = *source.saved;
  const WorldPrefab& current = *source.current;
  const TypeInfo* identifier = world_.schema.Identifier();
  std::optional<NodeMatch> known;
  if (saved.IsExcerpt()) known = MatchUnchanged(saved, current, current.Outline(identifier));
  source.match = known ? std::move(*known) : MatchNodes(saved, current, identifier);
  source.witnesses = FindWitnesses(saved, source.members);
  if (!saved.IsExcerpt()) return;
  std::erase_if(source.match.guesses,
                [&](std::uint32_t number) { return source.witnesses[number]; });
  source.counterpart = CounterpartOf(current, source.match, source.members);
}

void TemplateLink::Compare(Source& source, const UnknownData& unknown, Status& warnings) {
  const Prefab& current = *source.current;
  for (std::uint32_t number = 1; number <= source.saved->nodes.size(); ++number) {
    if (source.witnesses[number]) continue;
    const Prefab::Node& node = source.saved->nodes[number - 1];
    const std::uint32_t successor = source.match.successors[number];
    if (successor == 0 && !node.bygone) source.dropped.push_back(number);
    for (const Prefab::Part& part : node.parts) {
      if (successor == 0 || current.nodes[successor - 1].PartOf(*part.type) != nullptr) continue;
      source.dropped_types[number].insert(part.type->full_name);
    }
  }
  for (const OpaqueComponent& component : unknown.opaque) {
    source.dropped_types[NodeNumberOf(component.entity)].insert(component.value.type->full_name);
  }
  if (!image_.delta) return;
  if (!source.match.guesses.empty()) warnings.Add(Guessed(*source.saved, current, source.match));
  const std::optional<Counterpart>& counterpart = source.counterpart;
  source.rebase.emplace(world_.editor, world_.templates, *source.saved,
                        counterpart ? counterpart->prefab : current,
                        counterpart ? counterpart->match : source.match, Rebase::Occasion::kLoad);
  if (!source.rebase->ChangesAnything()) source.rebase.reset();
}

std::size_t TemplateLink::MostAdded() const {
  std::size_t added = 0;
  for (const auto& [key, numbers] : spawns_) {
    if (const auto& rebase = sources_[key.second].rebase) added += rebase->AddedCount();
  }
  return added;
}

std::size_t TemplateLink::MostBytes() const {
  std::vector<std::size_t> spawn_counts(sources_.size());
  for (const auto& [key, numbers] : spawns_) ++spawn_counts[key.second];
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    const Source& source = sources_[i];
    if (spawn_counts[i] == 0) continue;
    std::size_t per_spawn = source.dropped.size() * kBytesPerEntity;
    const std::size_t count =
        source.counterpart ? source.counterpart->numbers.size() : source.current->nodes.size();
    for (std::size_t k = 0; k < count; ++k) {
      per_spawn += BytesToSpawn(world_.storage, *source.current,
                                source.counterpart ? source.counterpart->numbers[k] : k + 1);
    }
    bytes += spawn_counts[i] * per_spawn;
    bytes += source.current->stores.size() * kBytesPerTable;
    for (const std::uint32_t number : source.dropped)
      bytes += BytesToRemember(source.saved->nodes[number - 1]);
  }
  return bytes;
}

void TemplateLink::GiveOrigins() {
  Bygones& bygones = world_.templates.bygones;
  for (std::size_t i = 1; i < sources_.size(); ++i) {
    const Source& source = sources_[i];
    if (source.saved == nullptr) continue;
    bygones.Remember(*source.saved, *source.current, source.match, source.witnesses,
                     world_.schema.Identifier());
    GetExtension<KeptData>(world_.context.api).Keep(image_.templates[i - 1]);
  }
  std::uint32_t spawn_count = 0;
  for (const ImageOrigin& origin : image_.origins)
    spawn_count = std::max(spawn_count, origin.spawn + 1);
  first_spawn_ = world_.templates.lineage.NextSpawn(spawn_count);
  const auto origin_of = [&](const ImageOrigin& origin) {
    const Prefab* saved = sources_[origin.source].saved;
    return saved != nullptr ? Origin{saved->nodes[origin.node - 1].key, first_spawn_ + origin.spawn}
                            : Origin();
  };
  for (std::size_t number = 1; number < handles_.size(); ++number) {
    if (const Origin origin = origin_of(image_.origins[number]); origin.key != 0) {
      world_.storage.SetOrigin(IndexOf(handles_[number]), origin);
    }
  }
  for (const ImageOrigin& grave : image_.buried) {
    if (grave.spawn < spawn_count) bygones.Bury(origin_of(grave));
  }
}

void TemplateLink::Bury(const Source& source, std::span<const std::uint32_t> numbers,
                        std::uint32_t spawn) {
  if (source.dropped.empty()) return;
  std::vector<bool> alive(source.saved->nodes.size() + 1);
  alive[0] = true;
  for (const std::uint32_t number : numbers) alive[image_.origins[number].node] = true;
  for (const std::uint32_t number : source.dropped) {
    const Prefab::Node& node = source.saved->nodes[number - 1];
    if (!alive[number] && alive[node.links.parent])
      world_.templates.bygones.Bury({node.key, first_spawn_ + spawn});
  }
}

void TemplateLink::NoteRemovals() {
  const auto drops_none = [](const Source& source) { return source.dropped_types.empty(); };
  if (std::all_of(sources_.begin(), sources_.end(), drops_none)) return;
  std::set<std::pair<std::uint32_t, std::string_view>> noted;
  for (const OpaqueComponent& component : image_.opaque)
    noted.emplace(NodeNumberOf(component.entity), component.value.type->full_name);
  for (const Removal& removal : image_.removals)
    noted.emplace(NodeNumberOf(removal.entity), removal.type);
  std::vector<Removal> added;
  for (std::uint32_t number = 1; number < handles_.size(); ++number) {
    const ImageOrigin& origin = image_.origins[number];
    const auto& dropped_types = sources_[origin.source].dropped_types;
    if (!dropped_types.contains(origin.node)) continue;
    for (const std::string_view name : dropped_types.at(origin.node)) {
      const ComponentStore* store = world_.storage.Find(TypeIdOf(name));
      const bool has = store != nullptr && store->Find(IndexOf(handles_[number])) != nullptr;
      if (!has && !noted.contains({number, name}))
        added.push_back({Entity::FromBits(number), std::string(name)});
    }
  }
  image_.removals.insert(image_.removals.end(), added.begin(), added.end());
}

Rebase::Spared TemplateLink::FindSpared() const {
  Rebase::Spared spared = {{IndexOf(handles_[1]), nullptr}};
  for (const OpaqueComponent& component : image_.opaque)
    spared.emplace(EntityOf(component.entity), nullptr);
  for (const Remainder& remainder : image_.remainders) {
    if (remainder.played) spared.emplace(EntityOf(remainder.entity), remainder.type);
  }
  for (const Removal& removal : image_.removals) {
    spared.emplace(EntityOf(removal.entity), world_.schema.Find(TypeIdOf(removal.type)));
  }
  return spared;
}

/// Once the node has the component again, a delta says by itself that the entity has not.
void TemplateLink::ForgetSpentRemovals() {
  std::erase_if(image_.removals, [&](const Removal& removal) {
    const TypeInfo* type = world_.schema.Find(TypeIdOf(removal.type));
    const auto [prefab, node] = world_.templates.lineage.MeaningOf(
        world_.storage.GetEntities().OriginOf(EntityOf(removal.entity)).key);
    return type != nullptr && prefab != nullptr && prefab->nodes[node].PartOf(*type) != nullptr;
  });
}

void TemplateLink::Apply(std::span<const Entity> handles) {
  if (image_.templates.empty()) return;
  handles_ = handles;
  GiveOrigins();
  NoteRemovals();
  const Rebase::Spared spared = spawns_.empty() ? Rebase::Spared() : FindSpared();
  ForgetSpentRemovals();
  std::vector<Rebase::Member> members;
  std::vector<Arrival> ignored;
  for (const auto& [key, numbers] : spawns_) {
    Source& source = sources_[key.second];
    Bury(source, numbers, key.first);
    if (!source.rebase) continue;
    members.clear();
    ignored.clear();
    for (const std::uint32_t number : numbers)
      members.push_back({IndexOf(handles[number]), image_.origins[number].node});
    source.rebase->Apply(members, ignored, numbers.front() == 1 || source.saved->IsExcerpt(),
                         &spared);
  }
  const Entities& entities = world_.storage.GetEntities();
  world_.templates.bygones.Sweep(entities);

  // A copy of one entity of a level is not another level, which would gain each new entity too.
  const ImageOrigin& top = image_.origins[1];
  const Source& source = sources_[top.source];
  if (source.saved == nullptr || (!IsList(*source.saved) && !IsList(*source.current))) return;
  const EntityIndex first = IndexOf(handles[1]);
  for (EntityIndex entity = first; entity != 0; entity = entities.Next(entity, first)) {
    if (entities.OriginOf(entity).spawn == first_spawn_ + top.spawn)
      world_.storage.SetOrigin(entity, {});
  }
}

}  // namespace warren::detail
