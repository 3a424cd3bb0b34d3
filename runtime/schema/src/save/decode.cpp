// The second half of reading a save: its values, under whatever the schema is now.

#include <algorithm>
#include <map>
#include <memory_resource>
#include <set>

#include "lifetime.h"
#include "save/bulk_codec.h"
#include "save/origin_index.h"
#include "save/parse.h"
#include "warren/detail/save_file.h"

namespace warren::detail {
namespace save {
namespace {

/// Owns the values that an image's cells point to.
class ValueMemory {
 public:
  ValueMemory() = default;
  ValueMemory(const ValueMemory&) = delete;
  ValueMemory& operator=(const ValueMemory&) = delete;
  ~ValueMemory() {
    for (const View value : to_destroy_) Destroy(*value.type, value.data);
  }

  void* Copy(const TypeInfo& type, const void* original) {
    void* value = memory_.allocate(type.layout.size, type.layout.alignment);
    CopyConstruct(type, value, original);
    if (type.layout.lifetime != nullptr) to_destroy_.emplace_back(type, value);
    return value;
  }

 private:
  std::pmr::monotonic_buffer_resource memory_;
  std::vector<View> to_destroy_;
};

/// A template's cell, as it is stored.
struct Inherited {
  std::string_view patch = {};
  std::vector<std::uint32_t> nodes = {};
};

/// The stored columns of one type.
struct Gathered {
  const StoredColumn* entities = nullptr;
  /// By the index of their template.
  std::map<std::size_t, const StoredColumn*> templates = {};
};

/// Where the cells of one type go.
struct Destination {
  std::string_view name;
  /// Null when the schema lacks the type.
  const TypeInfo* type;
  std::optional<BulkCodec> codec = {};
  ImageColumn* column = nullptr;
  bool multi = false;
  std::shared_ptr<const std::vector<std::string>> opaque_needs = {};
  /// What diagnostics call the owner of a cell, before its number.
  std::string owner = {};
};

class SaveReader {
 public:
  SaveReader(const Schema& schema, std::string_view file, std::size_t max_bytes)
      : schema_(schema), file_(file), max_bytes_(max_bytes) {}

  Result<WorldImage> Read(std::string_view payload) {
    if (!ParseSave(payload, image_, stored_)) return Malformed();
    origins_.emplace(image_);
    if (!ReadColumns() || !ReadEvents()) return status_;
    for (const auto& [name, count] : unknown_) {
      status_.Add(Fault("W0504",
                        "the schema has no " + std::string(name) + "; its " +
                            std::to_string(count) + (count == 1 ? " value is" : " values are") +
                            " kept as stored, and written back when saved",
                        Severity::kWarning));
    }
    image_.memory = memory_;
    return {std::move(image_), std::move(status_)};
  }

 private:
  Diagnostic Fault(const char* code, std::string message,
                   Severity severity = Severity::kError) const {
    return {code, std::move(message), {std::string(file_)}, severity};
  }
  Diagnostic Malformed() const {
    return Fault("W0501", "the save does not hold a well-formed world; restore it from a copy");
  }
  bool Fail(Diagnostic fault) {
    status_.Add(std::move(fault));
    return false;
  }

  /// Moves a value's faults into the result. Returns whether none was an error.
  bool Relay(Status& faults, const std::string& where) {
    constexpr std::size_t kMostWarnings = 100;
    const Status taken = std::exchange(faults, {});
    for (const Diagnostic& fault : taken.Diagnostics()) {
      if (fault.severity == Severity::kWarning && status_.Diagnostics().size() >= kMostWarnings) {
        continue;
      }
      status_.Add(Fault(fault.code.c_str(), where + ": " + fault.message, fault.severity));
    }
    return static_cast<bool>(status_);
  }

  /// A small delta can stand for a great many values.
  bool Spend(std::size_t bytes) {
    spent_ += bytes + sizeof(ImageCell);
    return spent_ <= max_bytes_ ||
           Fail(Fault("W0503", "the save's values take more than the limit of " +
                                   std::to_string(max_bytes_) + " bytes; raise max_bytes"));
  }

  const TypeInfo* Find(std::string_view name, TypeKind kind) const {
    const TypeInfo* type = schema_.Find(TypeIdOf(name));
    return type != nullptr && type->kind == kind ? type : nullptr;
  }

  bool ReadColumns() {
    std::map<std::string_view, Gathered> by_name;
    for (const StoredColumn& column : stored_.columns) {
      const StoredColumn*& slot = by_name[stored_.types[column.type]].entities;
      if (std::exchange(slot, &column) != nullptr) return Fail(Malformed());
    }
    for (std::size_t i = 0; i < stored_.template_columns.size() && image_.delta; ++i) {
      for (const StoredColumn& column : stored_.template_columns[i]) {
        if (!by_name[stored_.types[column.type]].templates.emplace(i, &column).second) {
          return Fail(Malformed());
        }
      }
    }
    return std::all_of(by_name.begin(), by_name.end(),
                       [&](const auto& entry) { return ReadType(entry.first, entry.second); });
  }

  bool ReadType(std::string_view name, const Gathered& columns) {
    Destination to = {name, Find(name, TypeKind::kComponent)};
    if (to.type != nullptr && to.type->transient) return true;
    if (to.type != nullptr) to.codec.emplace(*to.type);
    // By node id.
    std::map<std::uint32_t, std::vector<Inherited>> inherited;
    for (const auto& entry : columns.templates) {
      ImageTemplate& source = image_.templates[entry.first];
      to.multi = to.multi || entry.second->multi;
      to.owner = "template '" + source.name + "', entity ";
      const auto add = [&](std::uint32_t node, std::string_view patch, const CellDetail& detail) {
        inherited[origins_->IdOf(entry.first, node)].push_back({patch, detail.references});
        return to.type == nullptr || AddCell(to, node, nullptr, patch, {detail.references});
      };
      if (!Fill(source, to, [&] { return ForEachCell(*entry.second, add); })) return false;
    }
    to.owner = "entity ";
    return Fill(image_, to, [&] { return ReadEntities(to, columns.entities, inherited); });
  }

  /// Calls `read` with `to` pointing at the tree's column of its type.
  template <class Read>
  bool Fill(ImageTree& tree, Destination& to, const Read& read) {
    if (to.type == nullptr) return read();
    // A type and its earlier name can both be in one save.
    auto column = std::find_if(tree.columns.begin(), tree.columns.end(),
                               [&](const ImageColumn& known) { return known.type == to.type; });
    if (column == tree.columns.end()) column = tree.columns.insert(column, {to.type});
    to.column = &*column;
    const std::size_t earlier = column->cells.size();
    if (!read()) return false;
    if (earlier == 0 && (!to.multi || to.type->multi)) return true;
    std::vector<ImageCell>& cells = column->cells;
    std::stable_sort(cells.begin(), cells.end(),
                     [](const ImageCell& a, const ImageCell& b) { return a.entity < b.entity; });
    const auto twice = std::adjacent_find(
        cells.begin(), cells.end(),
        [](const ImageCell& a, const ImageCell& b) { return a.entity == b.entity; });
    return twice == cells.end() || to.type->multi ||
           Fail(Fault("W0502", to.owner + std::to_string(twice->entity) + " has several of " +
                                   std::string(to.type->full_name) +
                                   ", which is not multi; make it multi to load this save"));
  }

  bool ReadEntities(Destination& to, const StoredColumn* column,
                    const std::map<std::uint32_t, std::vector<Inherited>>& inherited) {
    std::vector<bool> listed(inherited.empty() ? 0 : image_.parents.size());
    const auto add = [&](std::uint32_t entity, std::string_view patch, const CellDetail& detail) {
      const Inherited* base = nullptr;
      if (!inherited.empty()) {
        listed[entity] = true;
        const auto found = inherited.find(origins_->IdOf(entity));
        if (found != inherited.end() && !column->multi) base = &found->second.front();
      }
      return detail.removed || AddCell(to, entity, base, patch, detail);
    };
    if (column != nullptr) {
      to.multi = to.multi || column->multi;
      if (to.column != nullptr) {
        to.column->cells.reserve(column->entities.size());
        ReadNeeds(*column, to.column->needs);
      } else if (!KeepNeeds(*column, to)) {
        return false;
      }
      if (!ForEachCell(*column, add)) return false;
    }
    for (const auto& [id, cells] : inherited) {
      for (const std::uint32_t entity : origins_->EntitiesOf(id)) {
        for (std::size_t i = 0; i < cells.size() && !listed[entity]; ++i) {
          if (!AddCell(to, entity, &cells[i], {}, {})) return false;
        }
      }
    }
    return true;
  }

  void ReadNeeds(const StoredColumn& column, std::vector<const TypeInfo*>& needs) const {
    for (const std::uint32_t index : column.needs) {
      const TypeInfo* type = Find(stored_.types[index], TypeKind::kComponent);
      if (type != nullptr) needs.push_back(type);
    }
  }

  bool KeepNeeds(const StoredColumn& column, Destination& to) {
    std::vector<std::string> names;
    for (const std::uint32_t index : column.needs) {
      if (!Spend(sizeof(std::string) + stored_.types[index].size())) return false;
      names.emplace_back(stored_.types[index]);
    }
    to.opaque_needs = std::make_shared<const std::vector<std::string>>(std::move(names));
    return true;
  }

  bool AddCell(Destination& to, std::uint32_t entity, const Inherited* base, std::string_view patch,
               const CellDetail& detail) {
    references_.clear();
    const std::string_view first = base != nullptr ? base->patch : std::string_view();
    for (std::size_t i = 0; base != nullptr && i < base->nodes.size(); ++i) {
      references_.push_back(Entity::FromBits(origins_->SpawnedWith(entity, base->nodes[i])));
    }
    for (const std::uint32_t target : detail.references) {
      references_.push_back(Entity::FromBits(target));
    }
    const std::size_t size = to.type != nullptr ? to.type->layout.size : sizeof(OpaqueComponent);
    if (!Spend(size + first.size() + references_.size() * sizeof(Entity))) return false;
    if (to.type == nullptr) {
      ++unknown_[to.name];
      image_.opaque.push_back(
          {Entity::FromBits(entity),
           {std::string(to.name), std::string(first).append(patch), references_},
           detail.expiry,
           detail.disabled,
           to.multi,
           to.opaque_needs});
      return true;
    }
    void* value = memory_->Copy(*to.type, Defaults(*to.type));
    to.column->cells.push_back({value, detail.expiry, entity, detail.disabled});
    const auto resolve = [&](Entity reference) { return Resolve(references_, reference); };
    if (!first.empty()) {
      to.codec->Read(first, value, resolve, faults_);
      if (faults_) faults_ = {};  // The template's own cell has given the same warnings.
    }
    if (!patch.empty()) to.codec->Read(patch, value, resolve, faults_);
    return faults_.Diagnostics().empty() || Relay(faults_, to.owner + std::to_string(entity));
  }

  static Entity Resolve(const std::vector<Entity>& references, Entity reference) {
    return reference.Bits() <= references.size() ? references[reference.Bits() - 1] : Entity();
  }

  bool ReadEvents() {
    for (ImageEvent& event : image_.events) {
      const TypeInfo* type = Find(event.opaque.type, TypeKind::kEvent);
      if (type == nullptr) {
        ++unknown_[*event_names_.insert(event.opaque.type).first];
        continue;
      }
      if (!Spend(type->layout.size)) return false;
      const OpaqueValue stored = std::exchange(event.opaque, {});
      const auto resolve = [&](Entity reference) { return Resolve(stored.references, reference); };
      faults_ = Apply({stored.patch}, event.value.emplace(*type),
                      {.references = resolve, .lenient = true, .check_range = true});
      if (!Relay(faults_, "a pending event")) return false;
    }
    std::erase_if(image_.events, [](const ImageEvent& event) {
      return event.value && event.value->Type().transient;
    });
    return true;
  }

  const Schema& schema_;
  std::string_view file_;
  std::size_t max_bytes_;
  std::size_t spent_ = 0;
  WorldImage image_;
  StoredSave stored_;
  std::optional<OriginIndex> origins_;
  std::shared_ptr<ValueMemory> memory_ = std::make_shared<ValueMemory>();
  Status status_;
  /// How many values there are of each type that the schema lacks.
  std::map<std::string_view, std::size_t> unknown_;
  std::set<std::string> event_names_;
  // These are for the current cell.
  std::vector<Entity> references_;
  Status faults_;
};

}  // namespace
}  // namespace save

Result<WorldImage> DecodeSave(std::string_view bytes, std::string_view file, const Schema& schema,
                              std::size_t max_bytes) {
  const Result<Envelope> envelope = OpenEnvelope(save::kFormat, bytes, file);
  if (!envelope) return Status(envelope);
  return save::SaveReader(schema, file, max_bytes).Read(envelope->payload);
}

}  // namespace warren::detail
