// The second half of reading a save: its values, under whatever the schema is now.

#include <algorithm>
#include <map>
#include <memory_resource>
#include <set>
#include <unordered_map>

#include "origin_index.h"
#include "parse.h"
#include "value_reader.h"
#include "warren/detail/codec/lifetime.h"
#include "warren/detail/save_file.h"
#include "warren/errors.h"
#include "warren/fields.h"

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

/// How the cells of a stored column are read.
struct Reading {
  std::uint32_t stored_type = 0;
  Fit fit = {};
};

/// A template's cell, as it is stored.
struct Inherited {
  Reading reading = {};
  std::string_view patch = {};
  std::vector<std::uint32_t> nodes = {};
};

/// By node id.
using Inheritance = std::map<std::uint32_t, std::vector<Inherited>>;
using Columns = std::vector<const StoredColumn*>;

/// The stored columns of one type's name.
struct Gathered {
  Columns entities = {};
  /// By the index of their template.
  std::map<std::size_t, Columns> templates = {};
};

/// Where the cells of one type go.
struct Destination {
  std::string_view name;
  /// Null when the schema lacks the type.
  const TypeInfo* type;
  std::optional<BulkCodec> codec = {};
  bool has_references = false;
  UnknownData* unknown = nullptr;
  /// The template that is being read; or else null, and the cells go to `column`.
  Prefab* prefab = nullptr;
  ImageColumn* column = nullptr;
  /// The number of one that has several instances of a type that is not `multi`, or 0.
  std::uint32_t crowded = 0;
  bool multi = false;
  std::shared_ptr<const std::vector<std::string>> opaque_needs = {};
  /// What diagnostics call the owner of a cell, before its number.
  std::string owner = {};
};

/// Whether each entity has all its instances in one of the columns, as a writer leaves them.
bool AreDisjoint(const Columns& columns) {
  if (columns.size() < 2) return true;
  std::unordered_map<std::uint32_t, const StoredColumn*> homes;
  return std::ranges::all_of(columns, [&](const StoredColumn* column) {
    return ForEachCell(
        *column, [&](std::uint32_t entity, std::string_view /*patch*/, const CellDetail& detail) {
          return detail.removed || homes.try_emplace(entity, column).first->second == column;
        });
  });
}

class SaveReader {
 public:
  SaveReader(const Schema& schema, std::string_view file, const SaveDecoding& options)
      : schema_(schema), file_(file), options_(options) {}

  Result<WorldImage> Read(std::string_view payload) {
    image_.spent_bytes = options_.spent_bytes;
    if (!ParseSave(payload, image_, stored_)) return Malformed();
    origins_.emplace(image_);
    NoteEarlierNames();
    values_.emplace(options_.game_version.value_or(image_.game_version), options_.migrate);
    const bool read = ReadColumns() && ReadEvents();
    if (values_->Refusal()) return Fault("W0511", *values_->Refusal());
    if (!read) return status_;
    for (const auto& [name, count] : unknown_) {
      Warn(Cat("the schema has no ", name, "; its ", count,
               count == 1 ? " value is" : " values are",
               " kept as stored, and written back when saved"));
    }
    for (const auto& [place, name] : unknown_fields_) {
      Warn(Cat(place.first, " has no field ", place.second,
               name.empty() ? "" : Cat(" (", name, ")"),
               "; its values are kept, and written back when saved, until the number is reserved"));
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

  void Warn(std::string message) {
    status_.Add(Fault("W0504", std::move(message), Severity::kWarning));
  }

  /// Moves a value's faults into the result. Returns whether none was an error.
  bool Relay(Status& faults, const std::string& where) {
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
    image_.spent_bytes += bytes + sizeof(ImageCell);
    return image_.spent_bytes <= options_.max_bytes ||
           Fail(Fault("W0503", "the save's values take more than the limit of " +
                                   std::to_string(options_.max_bytes) + " bytes; raise max_bytes"));
  }

  /// Lets an older build know a type that a newer one has renamed, unless the old name is in use.
  void NoteEarlierNames() {
    for (std::size_t i = 0; i < stored_.types.Count(); ++i) {
      const TypeInfo& stored = stored_.types[i];
      for (const std::string_view name : stored.renamed_from) {
        const TypeInfo* type = schema_.Find(TypeIdOf(name));
        if (type != nullptr && type->full_name == name) renamed_[stored.full_name] = type;
      }
    }
    if (renamed_.empty()) return;
    std::set<std::string_view> names;
    for (std::uint32_t i = 0; i < stored_.types.Count(); ++i) names.insert(NameOf(i));
    std::erase_if(renamed_,
                  [&](const auto& entry) { return names.contains(entry.second->full_name); });
  }

  const TypeInfo* Find(std::string_view name, TypeKind kind) const {
    const TypeInfo* type = schema_.Find(TypeIdOf(name));
    if (type == nullptr && renamed_.contains(name)) type = renamed_.at(name);
    return type != nullptr && type->kind == kind ? type : nullptr;
  }

  std::string_view NameOf(std::uint32_t type) const { return stored_.types[type].full_name; }

  bool ReadColumns() {
    std::map<std::string_view, Gathered> by_name;
    for (const StoredColumn& column : stored_.columns) {
      by_name[NameOf(column.type)].entities.push_back(&column);
    }
    for (std::size_t i = 0; i < stored_.template_columns.size(); ++i) {
      for (const StoredColumn& column : stored_.template_columns[i]) {
        by_name[NameOf(column.type)].templates[i].push_back(&column);
      }
    }
    return std::all_of(by_name.begin(), by_name.end(),
                       [&](const auto& entry) { return ReadType(entry.first, entry.second); });
  }

  Reading Begin(Destination& to, const StoredColumn& column) {
    to.multi = to.multi || column.multi;
    if (to.type == nullptr) return {column.type};
    Fit fit = fits_.Of(stored_.types[column.type], *to.type);
    // It may have fields from a save of format 1, which no type lists.
    fit.lacks_fields |= column.whole;
    return {column.type, fit};
  }

  bool ReadType(std::string_view name, const Gathered& columns) {
    Destination to = {name, Find(name, TypeKind::kComponent)};
    if (to.type != nullptr && to.type->transient && !options_.with_transient) return true;
    if (to.type != nullptr) {
      to.codec.emplace(*to.type);
      to.has_references = HasReferences(*to.type);
    }
    if (!AreDisjoint(columns.entities)) return Fail(Malformed());
    Inheritance inherited;
    for (const auto& [index, stored] : columns.templates) {
      if (!AreDisjoint(stored)) return Fail(Malformed());
      if (!FillTemplate(to, index, stored, inherited)) return false;
    }
    return FillEntities(to, columns.entities, inherited);
  }

  bool FillTemplate(Destination& to, std::size_t index, const Columns& stored,
                    Inheritance& inherited) {
    ImageSource& source = image_.templates[index];
    to.owner = "template '" + source.prefab->name + "', entity ";
    to.unknown = &source;
    to.prefab = source.prefab.get();
    for (const StoredColumn* column : stored) {
      const Reading reading = Begin(to, *column);
      const auto add = [&](std::uint32_t node, std::string_view patch, const CellDetail& detail) {
        if (image_.delta)
          inherited[origins_->IdOf(index, node)].push_back({reading, patch, detail.references});
        return AddCell(to, reading, node, nullptr, patch, {detail.references});
      };
      if (!ForEachCell(*column, add)) return false;
    }
    if (to.crowded == 0) return true;
    if (!IsOnlyForMatching(to)) return Fail(Crowded(to));
    to.crowded = 0;
    for (Prefab::Node& node : to.prefab->nodes)
      std::erase_if(node.parts, [&](const Prefab::Part& part) { return part.type == to.type; });
    return true;
  }

  bool FillEntities(Destination& to, const Columns& stored, const Inheritance& inherited) {
    to.owner = "entity ";
    to.unknown = &image_;
    to.prefab = nullptr;
    listed_.assign(inherited.empty() ? 0 : image_.parents.size(), false);
    const auto read_all = [&] {
      return std::all_of(
                 stored.begin(), stored.end(),
                 [&](const auto* column) { return ReadEntities(to, *column, inherited); }) &&
             Inherit(to, inherited);
    };
    if (to.type == nullptr) return read_all();
    // A type and its earlier name can both be in one save.
    auto column = std::find_if(image_.columns.begin(), image_.columns.end(),
                               [&](const ImageColumn& known) { return known.type == to.type; });
    if (column == image_.columns.end()) column = image_.columns.insert(column, {to.type});
    to.column = &*column;
    const bool several = !column->cells.empty() || stored.size() > 1;
    if (!read_all()) return false;
    if (!several && (!to.multi || to.type->multi)) return true;
    std::vector<ImageCell>& cells = column->cells;
    std::stable_sort(cells.begin(), cells.end(),
                     [](const ImageCell& a, const ImageCell& b) { return a.entity < b.entity; });
    const auto twice = std::adjacent_find(
        cells.begin(), cells.end(),
        [](const ImageCell& a, const ImageCell& b) { return a.entity == b.entity; });
    if (twice == cells.end() || to.type->multi) return true;
    to.crowded = twice->entity;
    return Fail(Crowded(to));
  }

  Diagnostic Crowded(const Destination& to) const {
    return Fault("W0502", Cat(to.owner, to.crowded, " has several of ", to.type->full_name,
                              ", which is not multi; make it multi to load this save"));
  }

  /// A snapshot's templates only say which node is which, so nothing in them is a fault.
  bool IsOnlyForMatching(const Destination& to) const {
    return !image_.delta && to.prefab != nullptr;
  }

  /// Gives a node or an entity an instance that holds its defaults.
  void* NewInstance(Destination& to, std::uint32_t owner, const CellDetail& detail) {
    if (to.prefab == nullptr) {
      void* value = memory_->Copy(*to.type, Defaults(*to.type));
      to.column->cells.push_back({value, detail.expiry, owner, detail.disabled});
      return value;
    }
    std::vector<Prefab::Part>& parts = to.prefab->nodes[owner - 1].parts;
    auto part = std::find_if(parts.begin(), parts.end(), [&](const Prefab::Part& other) {
      return other.type == to.type || other.type->full_name > to.type->full_name;
    });
    if (part == parts.end() || part->type != to.type) {
      part = parts.insert(part, {to.type, {}, to.has_references});
    } else if (!to.type->multi && to.crowded == 0) {
      to.crowded = owner;
    }
    return part->instances.emplace_back(*to.type).Data();
  }

  bool ReadEntities(Destination& to, const StoredColumn& column, const Inheritance& inherited) {
    const Reading reading = Begin(to, column);
    if (!ReadNeeds(column, to)) return false;
    if (to.column != nullptr && to.column->cells.empty())
      to.column->cells.reserve(column.entities.size());
    return ForEachCell(column, [&](std::uint32_t entity, std::string_view patch,
                                   const CellDetail& detail) {
      const Inherited* base = nullptr;
      if (!inherited.empty()) {
        listed_[entity] = true;
        const auto found = inherited.find(origins_->IdOf(entity));
        if (found != inherited.end() && !column.multi && !column.whole)
          base = &found->second.front();
      }
      if (!detail.removed)
        return AddCell(to, base != nullptr ? base->reading : reading, entity, base, patch, detail);
      if (column.whole) image_.removals.push_back({Entity::FromBits(entity), std::string(to.name)});
      return !column.whole || Spend(to.name.size());
    });
  }

  bool Inherit(Destination& to, const Inheritance& inherited) {
    for (const auto& [id, cells] : inherited) {
      for (const std::uint32_t entity : origins_->EntitiesOf(id)) {
        for (std::size_t i = 0; i < cells.size() && !listed_[entity]; ++i) {
          if (!AddCell(to, cells[i].reading, entity, &cells[i], {}, {})) return false;
        }
      }
    }
    return true;
  }

  bool ReadNeeds(const StoredColumn& column, Destination& to) {
    std::vector<std::string> names;
    for (const std::uint32_t index : column.needs) {
      if (!Spend(sizeof(std::string) + NameOf(index).size())) return false;
      names.emplace_back(NameOf(index));
      const TypeInfo* type = Find(names.back(), TypeKind::kComponent);
      if (type != nullptr && to.column != nullptr) to.column->needs.push_back(type);
    }
    if (!names.empty())
      to.opaque_needs = std::make_shared<const std::vector<std::string>>(std::move(names));
    return true;
  }

  bool AddCell(Destination& to, const Reading& reading, std::uint32_t entity, const Inherited* base,
               std::string_view patch, const CellDetail& detail) {
    references_.clear();
    for (std::size_t i = 0; base != nullptr && i < base->nodes.size(); ++i) {
      references_.push_back(Entity::FromBits(origins_->SpawnedWith(entity, base->nodes[i])));
    }
    for (const std::uint32_t target : detail.references) {
      references_.push_back(Entity::FromBits(target));
    }
    const StoredValue stored = {stored_.types[reading.stored_type], reading.fit.as_is,
                                base != nullptr ? base->patch : std::string_view(), patch,
                                references_};
    const std::size_t size = to.type != nullptr ? to.type->layout.size : sizeof(OpaqueComponent);
    if (!Spend(size + stored.inherited.size() + references_.size() * sizeof(Entity))) return false;
    const auto keep = [&] {
      return OpaqueValue{stored_.types.Share(reading.stored_type), Cat(stored.inherited, patch),
                         references_};
    };
    if (to.type == nullptr) {
      if (to.prefab == nullptr) ++unknown_[to.name];
      to.unknown->opaque.push_back({Entity::FromBits(entity), keep(), detail.expiry,
                                    detail.disabled, to.multi, to.opaque_needs});
      return true;
    }
    values_->Read(stored, *to.codec, {*to.type, NewInstance(to, entity, detail)}, faults_);
    if (reading.fit.lacks_fields && NoteUnknown(stored, *to.type)) {
      std::vector<Remainder>& kept = to.unknown->remainders;
      if (kept.empty() || kept.back().entity.Bits() != entity || kept.back().type != to.type ||
          kept.back().instances[0].type.get() != &stored.type) {
        kept.push_back({Entity::FromBits(entity), to.type, {}, base == nullptr || !patch.empty()});
      }
      kept.back().instances.push_back(keep());
      if (!Spend(sizeof(Remainder) + sizeof(OpaqueValue))) return false;
    }
    if (faults_.Diagnostics().empty()) return true;
    if (IsOnlyForMatching(to)) faults_ = {};
    return Relay(faults_, to.owner + std::to_string(entity));
  }

  /// Whether the value has fields that are unknown to the type.
  bool NoteUnknown(const StoredValue& value, const TypeInfo& type) {
    const auto note = [&](const TypeInfo& owner, const TypeInfo& stored, std::uint32_t number) {
      const FieldInfo* was = FindField(stored, number);
      if (unknown_fields_.size() >= kMostWarnings) return;
      unknown_fields_.try_emplace({owner.full_name, number}, was != nullptr ? was->name : "");
    };
    const bool inherits = HoldsUnknown(value.type, type, value.inherited, note);
    return HoldsUnknown(value.type, type, value.patch, note) || inherits;
  }

  bool ReadEvents() {
    std::erase_if(image_.events, [&](const ImageEvent& event) {
      const TypeInfo* type = Find(event.opaque.type->full_name, TypeKind::kEvent);
      return type != nullptr && type->transient;
    });
    std::map<const TypeInfo*, BulkCodec> codecs;
    for (ImageEvent& event : image_.events) {
      const OpaqueValue& opaque = event.opaque;
      const TypeInfo* type = Find(opaque.type->full_name, TypeKind::kEvent);
      if (type == nullptr) {
        ++unknown_[opaque.type->full_name];
        continue;
      }
      if (!Spend(type->layout.size)) return false;
      const StoredValue stored = {
          *opaque.type, fits_.Of(*opaque.type, *type).as_is, {}, opaque.patch, opaque.references};
      values_->Read(stored, codecs.try_emplace(type, *type).first->second,
                    event.value.emplace(*type), faults_);
      if (!Relay(faults_, "a pending event")) return false;
      if (!NoteUnknown(stored, *type)) event.opaque = {};
    }
    return true;
  }

  static constexpr std::size_t kMostWarnings = 100;

  const Schema& schema_;
  std::string_view file_;
  const SaveDecoding& options_;
  WorldImage image_;
  StoredSave stored_;
  std::optional<OriginIndex> origins_;
  std::shared_ptr<ValueMemory> memory_ = std::make_shared<ValueMemory>();
  Status status_;
  /// How many values there are of each type that the schema lacks.
  std::map<std::string_view, std::size_t> unknown_;
  /// The stored names of the fields that it lacks, by their type and number.
  std::map<std::pair<std::string_view, std::uint32_t>, std::string_view> unknown_fields_;
  std::map<std::string_view, const TypeInfo*> renamed_;
  Fits fits_;
  std::optional<ValueReader> values_;
  /// By entity, whether the current type's columns list it.
  std::vector<bool> listed_;
  // These are for the current cell.
  std::vector<Entity> references_;
  Status faults_;
};

}  // namespace
}  // namespace save

Result<WorldImage> DecodeSave(std::string_view bytes, std::string_view file, const Schema& schema,
                              const SaveDecoding& options) {
  const Result<Envelope> envelope = OpenEnvelope(save::kFormat, bytes, file);
  if (!envelope) return Status(envelope);
  return save::SaveReader(schema, file, options).Read(envelope->payload);
}

}  // namespace warren::detail
