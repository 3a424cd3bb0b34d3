#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include "column_writer.h"
#include "graft.h"
#include "storable.h"
#include "warren/detail/codec/sealing.h"
#include "warren/detail/save_file.h"

namespace warren::detail {
namespace save {
namespace {

constexpr auto kAsNode = [](Entity node) { return NodeNumber(node); };

class SaveWriter {
 public:
  SaveWriter(const WorldImage& image, WireWriter& out) : image_(image), out_(out) {}

  void Write() {
    if (!image_.delta) ReserveSnapshot();
    WriteUnlessZero(out_, SaveField::kWhole, image_.whole ? 1 : 0);
    WriteUnlessZero(out_, SaveField::kDelta, image_.delta ? 1 : 0);
    WriteDouble(out_, SaveField::kTime, image_.time);
    WriteUnlessZero(out_, SaveField::kGameVersion, image_.game_version);
    WriteParents(SaveField::kParents, image_.Count(),
                 [&](std::uint32_t entity) { return image_.parents[entity]; });
    for (const ImageSource& source : image_.templates)
      templates_.push_back(ColumnsOf(*source.prefab));
    GatherKept();
    for (std::size_t i = 0; i < image_.templates.size(); ++i)
      WriteTemplate(*image_.templates[i].prefab, templates_[i], kept_[i + 1]);
    WriteOrigins();
    WriteSerials();
    WriteList(out_, SaveField::kStreamOwners, image_.stream_owners, Listing::kSteps);
    WriteList(out_, SaveField::kStreams, image_.streams, Listing::kPlain);
    if (image_.seed != 0) out_.Field(SaveField::kSeed, FieldKind::kUInt64, {image_.seed});
    WriteFates();
    for (const ImageTable& table : image_.tables) WriteTable(table);
    WriteColumns();
    WriteKept(SaveField::kColumns, kept_[0], image_.number_of);
    for (const ImageEvent& event : image_.events) WriteEvent(event);
    out_.Put(types_.Written());
  }

 private:
  /// Growing would copy the whole save, and touch twice as much memory.
  void ReserveSnapshot() {
    constexpr std::size_t kPerEntity = 24;
    constexpr std::size_t kPerCell = 4;
    std::size_t size = image_.Count() * kPerEntity;
    for (const ImageColumn& column : image_.columns) {
      size += column.cells.size() * (BulkCodec(*column.type).TypicalSize() + kPerCell);
    }
    out_.Room(size);
  }

  void GatherKept() {
    kept_.emplace_back(image_, image_.columns, image_.number_of, types_);
    for (const Removal& removal : image_.removals) {
      kept_[0].AddRemoval(image_.number_of(removal.entity), removal.type, types_);
    }
    for (std::size_t i = 0; i < templates_.size(); ++i)
      kept_.emplace_back(image_.templates[i], templates_[i], kAsNode, types_);
  }

  template <class Fill>
  void WriteColumn(std::uint32_t number, std::uint32_t type, bool multi, Numbering number_of,
                   const Fill& fill) {
    const std::size_t start = out_.BeginLong(number);
    ColumnWriter writer(out_, type, multi, number_of);
    fill(writer);
    writer.Finish();
    out_.EndLong(start);
  }

  void WriteNeeds(const ImageColumn& column) {
    list_.clear();
    for (const TypeInfo* needed : column.needs) list_.push_back(types_.IndexOf(*needed));
    WriteList(out_, ColumnField::kNeeds, list_, Listing::kPlain);
  }

  void WriteNeeds(const OpaqueComponent& component) {
    if (component.needs == nullptr) return;
    list_.clear();
    for (const std::string& needed : *component.needs) list_.push_back(types_.IndexOfName(needed));
    WriteList(out_, ColumnField::kNeeds, list_, Listing::kPlain);
  }

  void WriteWhole(std::uint32_t number, const ImageColumn& column, const KeptCells& kept,
                  Numbering number_of) {
    const KeptRuns* runs = kept.Of(column.type->full_name);
    const BulkCodec codec(*column.type);
    WriteColumn(number, types_.IndexOf(*column.type), column.type->multi, number_of,
                [&](ColumnWriter& writer) {
                  WriteNeeds(column);
                  if (runs == nullptr) return writer.AddWhole(codec, column.cells);
                  ForEachRun(column.cells, [&](std::span<const ImageCell> cells) {
                    if (!runs->contains(cells[0].entity)) writer.AddWhole(codec, cells);
                  });
                });
  }

  template <class ParentOf>
  void WriteParents(std::uint32_t number, std::size_t count, const ParentOf& parent_of) {
    list_.clear();
    for (std::uint32_t each = 1; each <= count; ++each) list_.push_back(each - parent_of(each));
    WriteList(out_, number, list_, Listing::kPlain);
  }

  void WritePlaces(const Prefab& excerpt) {
    for (const Prefab::Place& place : excerpt.places) {
      const std::size_t start = out_.Begin(TemplateField::kPlaces);
      WriteUnlessZero(out_, PlaceField::kNumber, place.number);
      WriteUnlessZero(out_, PlaceField::kRank, place.rank);
      if (place.seal != 0) out_.Field(PlaceField::kSeal, FieldKind::kFixed64, {place.seal});
      WriteUnlessZero(out_, PlaceField::kSoleName, place.sole_name ? 1 : 0);
      WriteUnlessZero(out_, PlaceField::kSoleContent, place.sole_content ? 1 : 0);
      out_.End(start);
    }
    out_.Field(TemplateField::kWholeDigest, FieldKind::kFixed64, {excerpt.whole_digest});
  }

  void WriteTemplate(const Prefab& prefab, const TemplateColumns& columns, const KeptCells& kept) {
    const std::size_t start = out_.Begin(SaveField::kTemplates);
    out_.TextField(TemplateField::kName, prefab.name);
    WriteParents(TemplateField::kParents, prefab.nodes.size(),
                 [&](std::uint32_t number) { return prefab.nodes[number - 1].links.parent; });
    for (const Prefab::Node& node : prefab.nodes) out_.TextField(TemplateField::kNames, node.name);
    list_.clear();
    for (std::uint32_t number = 1; number <= prefab.nodes.size(); ++number) {
      const Prefab::Node& node = prefab.nodes[number - 1];
      if (node.bygone) list_.push_back(number);
      for (const std::string& name : node.renamed_from) {
        const std::size_t rename = out_.Begin(TemplateField::kRenamedFrom);
        WriteUnlessZero(out_, RenameField::kNode, number);
        out_.TextField(RenameField::kName, name);
        out_.End(rename);
      }
    }
    WriteList(out_, TemplateField::kBygone, list_, Listing::kPlain);
    if (prefab.IsExcerpt()) WritePlaces(prefab);
    for (const ImageColumn& column : columns) {
      WriteWhole(TemplateField::kColumns, column, kept, kAsNode);
    }
    WriteKept(TemplateField::kColumns, kept, kAsNode);
    out_.End(start);
  }

  void WriteFates() {
    std::vector<std::uint64_t> pairs;
    for (const auto& [name, time] : image_.fates)
      pairs.insert(pairs.end(), {name, std::bit_cast<std::uint64_t>(time)});
    WriteList(out_, SaveField::kFates, pairs, Listing::kPlain);
  }

  void WriteSerials() {
    // They are distinct, so these are then 0, 1, 2 and so on.
    if (image_.serials.empty() ||
        (image_.last_serial + 1 == image_.Count() && std::ranges::is_sorted(image_.serials)))
      return;
    WriteList(out_, SaveField::kSerials, image_.serials, Listing::kSteps);
    out_.Field(SaveField::kLastSerial, FieldKind::kUInt64, {image_.last_serial});
  }

  void WriteOrigins() {
    if (image_.templates.empty()) return;
    list_.clear();
    for (std::uint32_t entity = 1; entity <= image_.Count(); ++entity) {
      list_.push_back(origins_.IdOf(entity));
    }
    WriteList(out_, SaveField::kNodes, list_, Listing::kSteps);
    for (std::size_t i = 0; i < list_.size(); ++i) list_[i] = image_.origins[i + 1].spawn;
    WriteList(out_, SaveField::kSpawns, list_, Listing::kSteps);
    list_.clear();
    for (const auto& [source, node, spawn] : image_.buried) {
      list_.insert(list_.end(), {origins_.IdOf(source - 1, node), spawn});
    }
    WriteList(out_, SaveField::kBuried, list_, Listing::kPlain);
  }

  void WriteTable(const ImageTable& table) {
    const std::size_t start = out_.Begin(SaveField::kTables);
    WriteUnlessZero(out_, TableField::kDepth, table.depth);
    WriteList(out_, TableField::kEntities, table.entities, Listing::kSteps);
    WriteList(out_, TableField::kHoles, table.holes, Listing::kPlain);
    out_.End(start);
  }

  void WriteColumns() {
    if (!image_.delta) {
      for (const ImageColumn& column : image_.columns) {
        WriteWhole(SaveField::kColumns, column, kept_[0], image_.number_of);
      }
      return;
    }
    // A type that every entity has lost needs a column too, to say so.
    std::map<std::string_view, ImageColumn> emptied;
    std::map<std::string_view, const ImageColumn*> columns;
    for (const TemplateColumns& of_template : templates_) {
      for (const ImageColumn& column : of_template) {
        const std::string_view name = column.type->full_name;
        columns[name] = &(emptied[name] = {column.type});
      }
    }
    for (const ImageColumn& column : image_.columns) columns[column.type->full_name] = &column;
    for (const auto& entry : columns) {
      const ImageColumn& column = *entry.second;
      WriteColumn(SaveField::kColumns, types_.IndexOf(*column.type), column.type->multi,
                  image_.number_of, [&](ColumnWriter& writer) {
                    WriteNeeds(column);
                    writer.AddDifferences(image_, origins_, column, templates_, kept_);
                  });
    }
  }

  /// Whether a delta can leave an entity's run out, since its node has the same.
  bool IsInherited(std::string_view name, std::uint32_t entity, const KeptRun& run) {
    const ImageOrigin& origin = image_.origins[entity];
    const KeptRun* of_node =
        image_.delta && origin.source != 0 ? kept_[origin.source].Of(name, origin.node) : nullptr;
    const auto same_target = [&](Entity target, Entity node) {
      return image_.number_of(target) == origins_.SpawnedWith(entity, NodeNumber(node));
    };
    const auto same = [&](const OpaqueComponent& own, const OpaqueComponent& inherited) {
      return !own.disabled && own.expiry == kNever && own.value.patch == inherited.value.patch &&
             std::ranges::equal(own.value.references, inherited.value.references, same_target);
    };
    return of_node != nullptr && of_node->type == run.type &&
           std::ranges::equal(run.cells, of_node->cells, same);
  }

  void WriteKept(std::uint32_t number, const KeptCells& kept, Numbering number_of) {
    for (const auto& [name, runs] : kept.ByName()) {
      std::map<std::uint32_t, std::vector<const KeptRuns::value_type*>> by_type;
      for (const auto& entry : runs) by_type[entry.second.type].push_back(&entry);
      for (const auto& [type, entries] : by_type)
        WriteKept(number, name, entries, &kept == kept_.data(), number_of);
    }
  }

  void WriteKept(std::uint32_t number, std::string_view name,
                 std::span<const KeptRuns::value_type* const> entries, bool of_entities,
                 Numbering number_of) {
    const OpaqueComponent none;
    const OpaqueComponent* sample = &none;
    for (const auto* entry : entries) {
      if (!entry->second.cells.empty() && !sample->multi) sample = entry->second.cells.data();
    }
    WriteColumn(number, entries[0]->second.type, sample->multi, number_of,
                [&](ColumnWriter& writer) {
                  WriteUnlessZero(out_, ColumnField::kWhole, 1);
                  WriteNeeds(*sample);
                  for (const auto* entry : entries) {
                    const auto& [entity, run] = *entry;
                    if (!of_entities || !IsInherited(name, entity, run))
                      writer.AddKept(entity, run);
                  }
                });
  }

  /// Lists its references.
  void WriteEventValue(const ImageEvent& event) {
    if (event.opaque.type == nullptr) {
      const ReferenceLister lister = {image_.number_of, list_};
      WriteUnlessZero(out_, EventField::kType, types_.IndexOf(event.value->Type()));
      return WriteUnlessEmpty(out_, EventField::kValue,
                              Diff({}, *event.value, {lister, true}).bytes);
    }
    const TypeInfo& kept = *event.opaque.type;
    const OpaqueValue value =
        event.value ? Graft(std::array{ConstView(*event.value)}, {&event.opaque, 1})[0]
                    : event.opaque;
    WriteUnlessZero(
        out_, EventField::kType,
        event.value ? types_.IndexOf(event.value->Type(), &kept) : types_.IndexOf(kept));
    WriteUnlessEmpty(out_, EventField::kValue, value.patch);
    for (const Entity target : value.references) list_.push_back(image_.number_of(target));
  }

  void WriteEvent(const ImageEvent& event) {
    const std::size_t start = out_.Begin(SaveField::kEvents);
    list_.clear();
    WriteEventValue(event);
    WriteList(out_, EventField::kReferences, list_, Listing::kPlain);
    WriteUnlessZero(out_, EventField::kStage, static_cast<std::uint32_t>(event.stage));
    WriteUnlessZero(out_, EventField::kTargets, event.targets);
    list_.clear();
    for (const Entity entity : event.entities) {
      if (const std::uint32_t number = image_.number_of(entity)) list_.push_back(number);
    }
    WriteList(out_, EventField::kEntities, list_, Listing::kPlain);
    if (event.time != 0) WriteDouble(out_, EventField::kTime, event.time);
    if (event.lifetime != 0) WriteDouble(out_, EventField::kLifetime, event.lifetime);
    out_.End(start);
  }

  const WorldImage& image_;
  WireWriter& out_;
  OriginIndex origins_{image_};
  TypeTable types_;
  std::vector<TemplateColumns> templates_;
  /// The entities', and then each template's.
  std::vector<KeptCells> kept_;
  std::vector<std::uint32_t> list_;
};

}  // namespace
}  // namespace save

Result<std::string> EncodeSave(const WorldImage& image) {
  if (Status storable = save::CheckStorable(image); !storable) return storable;
  return SealInPlace(save::kFormat, [&](WireWriter& out) { save::SaveWriter(image, out).Write(); });
}

}  // namespace warren::detail
