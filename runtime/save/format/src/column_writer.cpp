#include "column_writer.h"

#include <algorithm>
#include <unordered_map>

#include "warren/fields.h"

namespace warren::detail::save {
namespace {

bool IsOrdinary(const ImageCell& cell) { return !cell.disabled && cell.expiry == kNever; }

std::size_t CountListed(ConstView value_of_template) {
  std::vector<std::uint32_t> listed;
  const auto as_node = [](Entity node) { return NodeNumber(node); };
  const ReferenceLister lister = {as_node, listed};
  Encode(value_of_template, {lister, true});
  return listed.size();
}

}  // namespace

TemplateColumns ColumnsOf(Prefab& prefab) {
  TemplateColumns columns;
  std::unordered_map<const TypeInfo*, std::size_t> place_of;
  for (std::uint32_t number = 1; number <= prefab.nodes.size(); ++number) {
    for (Prefab::Part& part : prefab.nodes[number - 1].parts) {
      if (part.type->transient) continue;
      const auto [place, is_new] = place_of.try_emplace(part.type, columns.size());
      if (is_new) columns.push_back({part.type, {}});
      std::vector<ImageCell>& of_type = columns[place->second].cells;
      for (Value& value : part.instances) of_type.push_back({value.Data(), kNever, number, false});
    }
  }
  std::sort(columns.begin(), columns.end(), [](const ImageColumn& a, const ImageColumn& b) {
    return a.type->full_name < b.type->full_name;
  });
  return columns;
}

ColumnWriter::ColumnWriter(WireWriter& out, std::uint32_t type, bool multi, Numbering number_of)
    : out_(out), number_of_(number_of) {
  WriteUnlessZero(out, ColumnField::kType, type);
  WriteUnlessZero(out, ColumnField::kMulti, multi ? 1 : 0);
}

inline void ColumnWriter::EndCell(std::uint32_t entity, bool disabled, double expiry) {
  entities_.push_back(entity);
  detail_.disabled = disabled;
  detail_.expiry = expiry;
  if (detail_.IsEmpty()) return;
  const std::size_t start = details_.Begin(ColumnField::kDetails);
  WriteUnlessZero(details_, DetailField::kCell, static_cast<std::uint32_t>(entities_.size() - 1));
  WriteList(details_, DetailField::kReferences, detail_.references, Listing::kPlain);
  WriteUnlessZero(details_, DetailField::kDisabled, disabled ? 1 : 0);
  if (expiry != kNever) WriteDouble(details_, DetailField::kExpiry, expiry);
  WriteUnlessZero(details_, DetailField::kRemoved, detail_.removed ? 1 : 0);
  details_.End(start);
  detail_.references.clear();
  detail_.removed = false;
}

void ColumnWriter::AddWhole(const BulkCodec& codec, std::span<const ImageCell> cells) {
  const ReferenceLister lister = {number_of_, detail_.references};
  if (entities_.empty()) entities_.reserve(cells.size());
  for (const ImageCell& cell : cells) {
    codec.Write(out_, ColumnField::kValues, cell.value, lister);
    EndCell(cell.entity, cell.disabled, cell.expiry);
  }
}

void ColumnWriter::AddRemoval(std::uint32_t entity) {
  out_.TextField(ColumnField::kValues, {});
  detail_.removed = true;
  EndCell(entity, false, kNever);
}

void ColumnWriter::AddKept(std::uint32_t entity, const KeptRun& run) {
  if (run.cells.empty()) AddRemoval(entity);
  for (const OpaqueComponent& cell : run.cells) {
    out_.TextField(ColumnField::kValues, cell.value.patch);
    for (const Entity target : cell.value.references)
      detail_.references.push_back(number_of_(target));
    EndCell(entity, cell.disabled, cell.expiry);
  }
}

void ColumnWriter::AddDifferences(const WorldImage& image, OriginIndex& origins,
                                  const ImageColumn& column,
                                  std::span<const TemplateColumns> templates,
                                  std::span<const KeptCells> kept) {
  const TypeInfo& type = *column.type;
  has_references_ = HasReferences(type);
  std::vector<NodeCells> inherited(origins.IdCount());
  std::vector<std::uint32_t> holders;
  for (std::size_t source = 0; source < templates.size(); ++source) {
    for (const ImageColumn& of_template : templates[source]) {
      if (of_template.type != &type) continue;
      ForEachRun(of_template.cells, [&](std::span<const ImageCell> run) {
        NodeCells& node = inherited[holders.emplace_back(origins.IdOf(source, run[0].entity))];
        node.cells = run;
        if (!has_references_) return;
        const KeptRun* grafted = kept[source + 1].Of(type.full_name, run[0].entity);
        node.references = grafted != nullptr ? grafted->cells[0].value.references.size()
                                             : CountListed({type, run[0].value});
      });
    }
  }
  std::vector<bool> done(image.parents.size());
  if (const KeptRuns* runs = kept[0].Of(type.full_name)) {
    for (const auto& [entity, run] : *runs) done[entity] = true;
  }
  const BulkCodec codec(type);
  ForEachRun(column.cells, [&](std::span<const ImageCell> run) {
    if (done[run[0].entity]) return;
    done[run[0].entity] = true;
    AddDifference(origins, codec, type, run, inherited[origins.IdOf(run[0].entity)]);
  });
  for (const std::uint32_t id : holders) {
    for (const std::uint32_t entity : origins.EntitiesOf(id)) {
      if (!done[entity]) AddRemoval(entity);
    }
  }
}

void ColumnWriter::AddDifference(OriginIndex& origins, const BulkCodec& codec, const TypeInfo& type,
                                 std::span<const ImageCell> cells, const NodeCells& node) {
  const std::span<const ImageCell> inherited = node.cells;
  const std::uint32_t entity = cells[0].entity;
  const auto difference = [&](std::size_t i) -> ValuePatch {
    const ConstView from = {type, inherited[i].value};
    const ConstView to = {type, cells[i].value};
    if (!has_references_) {
      const bool same_bytes =
          type.layout.empty || (type.layout.lifetime == nullptr &&
                                std::memcmp(from.data, to.data, type.layout.size) == 0);
      return same_bytes ? ValuePatch() : Diff(from, to, {.skip_transient = true});
    }
    // Both sides get entity numbers.
    Value before(from);
    Value after(to);
    RemapReferences(before, [&](Entity target) {
      return Entity::FromBits(origins.SpawnedWith(entity, NodeNumber(target)));
    });
    RemapReferences(after, [&](Entity target) { return Entity::FromBits(number_of_(target)); });
    const auto as_number = [](Entity target) { return NodeNumber(target); };
    const ReferenceLister of_entity = {as_number, detail_.references, node.references};
    return Diff(before, after, {of_entity, true});
  };

  if (inherited.size() != cells.size()) return AddWhole(codec, cells);
  if (type.multi) {
    bool same = true;
    for (std::size_t i = 0; i < cells.size() && same; ++i) {
      same = IsOrdinary(cells[i]) && difference(i).bytes.empty();
    }
    detail_.references.clear();
    if (!same) AddWhole(codec, cells);
    return;
  }
  const ValuePatch patch = difference(0);
  if (patch.bytes.empty() && IsOrdinary(cells[0])) return;
  out_.TextField(ColumnField::kValues, patch.bytes);
  EndCell(entity, cells[0].disabled, cells[0].expiry);
}

void ColumnWriter::Finish() {
  WriteList(out_, ColumnField::kEntities, entities_, Listing::kSteps);
  out_.Put(details_.Written());
}

}  // namespace warren::detail::save
