#include <map>

#include "save/column_writer.h"
#include "sealing.h"
#include "warren/detail/save_file.h"

namespace warren::detail {
namespace save {
namespace {

class SaveWriter {
 public:
  SaveWriter(const WorldImage& image, WireWriter& out) : image_(image), out_(out) {}

  void Write() {
    if (!image_.delta) ReserveSnapshot();
    WriteUnlessZero(out_, SaveField::kWhole, image_.whole ? 1 : 0);
    WriteUnlessZero(out_, SaveField::kDelta, image_.delta ? 1 : 0);
    WriteDouble(out_, SaveField::kTime, image_.time);
    WriteParents(SaveField::kParents, image_);
    for (const ImageTemplate& source : image_.templates) WriteTemplate(source);
    WriteOrigins();
    for (const ImageTable& table : image_.tables) WriteTable(table);
    WriteColumns();
    WriteOpaqueColumns();
    for (const ImageEvent& event : image_.events) WriteEvent(event);
    for (const std::string_view name : types_) out_.TextField(SaveField::kTypes, name);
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

  std::uint32_t IndexOfType(std::string_view name) {
    const auto [entry, added] = type_indices_.emplace(name, types_.size());
    if (added) types_.push_back(name);
    return entry->second;
  }

  template <class Fill>
  void WriteColumn(std::uint32_t number, std::string_view type, bool multi, Numbering number_of,
                   const Fill& fill) {
    const std::size_t start = out_.BeginLong(number);
    ColumnWriter writer(out_, IndexOfType(type), multi, number_of);
    fill(writer);
    writer.Finish();
    out_.EndLong(start);
  }

  void WriteNeeds(const ImageColumn& column) {
    list_.clear();
    for (const TypeInfo* needed : column.needs) list_.push_back(IndexOfType(needed->full_name));
    WriteList(out_, ColumnField::kNeeds, list_, Listing::kPlain);
  }

  void WriteNeeds(const OpaqueComponent& component) {
    if (component.needs == nullptr) return;
    list_.clear();
    for (const std::string& needed : *component.needs) list_.push_back(IndexOfType(needed));
    WriteList(out_, ColumnField::kNeeds, list_, Listing::kPlain);
  }

  void WriteWhole(std::uint32_t number, const ImageColumn& column, Numbering number_of) {
    WriteColumn(number, column.type->full_name, column.type->multi, number_of,
                [&](ColumnWriter& writer) {
                  WriteNeeds(column);
                  writer.AddWhole(BulkCodec(*column.type), column.cells);
                });
  }

  void WriteParents(std::uint32_t number, const ImageTree& tree) {
    list_.clear();
    for (std::uint32_t entity = 1; entity <= tree.Count(); ++entity) {
      list_.push_back(entity - tree.parents[entity]);
    }
    WriteList(out_, number, list_, Listing::kPlain);
  }

  void WriteTemplate(const ImageTemplate& source) {
    const std::size_t start = out_.Begin(SaveField::kTemplates);
    out_.TextField(TemplateField::kName, source.name);
    WriteParents(TemplateField::kParents, source);
    for (std::size_t node = 1; node <= source.Count(); ++node) {
      out_.TextField(TemplateField::kNames, source.names[node]);
    }
    const auto as_node = [](Entity node) { return NodeNumber(node); };
    for (const ImageColumn& column : source.columns) {
      WriteWhole(TemplateField::kColumns, column, as_node);
    }
    out_.End(start);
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
        WriteWhole(SaveField::kColumns, column, image_.number_of);
      }
      return;
    }
    // A type that every entity has lost needs a column too, to say so.
    std::map<std::string_view, ImageColumn> emptied;
    std::map<std::string_view, const ImageColumn*> columns;
    for (const ImageTemplate& source : image_.templates) {
      for (const ImageColumn& column : source.columns) {
        const std::string_view name = column.type->full_name;
        columns[name] = &(emptied[name] = {column.type});
      }
    }
    for (const ImageColumn& column : image_.columns) columns[column.type->full_name] = &column;
    for (const auto& entry : columns) {
      const ImageColumn& column = *entry.second;
      WriteColumn(SaveField::kColumns, entry.first, column.type->multi, image_.number_of,
                  [&](ColumnWriter& writer) {
                    WriteNeeds(column);
                    writer.AddDifferences(image_, origins_, *column.type, column.cells);
                  });
    }
  }

  void WriteOpaqueColumns() {
    std::map<std::string_view, std::multimap<std::uint32_t, const OpaqueComponent*>> columns;
    for (const OpaqueComponent& component : image_.opaque) {
      columns[component.value.type].emplace(image_.number_of(component.entity), &component);
    }
    for (const auto& entry : columns) {
      bool multi = false;
      for (const auto& [entity, component] : entry.second) multi = multi || component->multi;
      WriteColumn(SaveField::kColumns, entry.first, multi, image_.number_of,
                  [&](ColumnWriter& writer) {
                    WriteNeeds(*entry.second.begin()->second);
                    for (const auto& [entity, component] : entry.second)
                      writer.AddOpaque(*component);
                  });
    }
  }

  void WriteEvent(const ImageEvent& event) {
    const std::size_t start = out_.Begin(SaveField::kEvents);
    list_.clear();
    if (event.value) {
      const ReferenceLister lister = {image_.number_of, list_};
      WriteUnlessZero(out_, EventField::kType, IndexOfType(event.value->Type().full_name));
      WriteUnlessEmpty(out_, EventField::kValue, Diff({}, *event.value, {lister, true}).bytes);
    } else {
      WriteUnlessZero(out_, EventField::kType, IndexOfType(event.opaque.type));
      WriteUnlessEmpty(out_, EventField::kValue, event.opaque.patch);
      for (const Entity target : event.opaque.references) list_.push_back(image_.number_of(target));
    }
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
  std::vector<std::string_view> types_;
  std::map<std::string_view, std::uint32_t> type_indices_;
  std::vector<std::uint32_t> list_;
};

}  // namespace
}  // namespace save

std::string EncodeSave(const WorldImage& image) {
  return SealInPlace(save::kFormat, [&](WireWriter& out) { save::SaveWriter(image, out).Write(); });
}

}  // namespace warren::detail
