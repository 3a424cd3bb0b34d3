#include "save/column_writer.h"

#include <algorithm>

#include "warren/detail/fields.h"

namespace warren::detail::save {
namespace {

/// Visits each entity's cells.
template <class Visit>
void ForEachRun(std::span<const ImageCell> cells, const Visit& visit) {
  while (!cells.empty()) {
    std::size_t count = 1;
    while (count < cells.size() && cells[count].entity == cells[0].entity) ++count;
    visit(cells.first(count));
    cells = cells.subspan(count);
  }
}

bool IsOrdinary(const ImageCell& cell) { return !cell.disabled && cell.expiry == kNever; }

}  // namespace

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

void ColumnWriter::AddOpaque(const OpaqueComponent& component) {
  out_.TextField(ColumnField::kValues, component.value.patch);
  for (const Entity reference : component.value.references) {
    detail_.references.push_back(number_of_(reference));
  }
  EndCell(number_of_(component.entity), component.disabled, component.expiry);
}

void ColumnWriter::AddDifferences(const WorldImage& image, OriginIndex& origins,
                                  const TypeInfo& type, std::span<const ImageCell> cells) {
  std::vector<std::span<const ImageCell>> inherited(origins.IdCount());
  std::vector<std::uint32_t> holders;
  for (std::size_t source = 0; source < image.templates.size(); ++source) {
    for (const ImageColumn& column : image.templates[source].columns) {
      if (column.type != &type) continue;
      ForEachRun(column.cells, [&](std::span<const ImageCell> run) {
        inherited[holders.emplace_back(origins.IdOf(source, run[0].entity))] = run;
      });
    }
  }
  const BulkCodec codec(type);
  has_references_ = HasReferences(type);
  std::vector<bool> present(image.parents.size());
  ForEachRun(cells, [&](std::span<const ImageCell> run) {
    present[run[0].entity] = true;
    AddDifference(origins, codec, type, run, inherited[origins.IdOf(run[0].entity)]);
  });
  for (const std::uint32_t id : holders) {
    for (const std::uint32_t entity : origins.EntitiesOf(id)) {
      if (present[entity]) continue;
      out_.TextField(ColumnField::kValues, {});
      detail_.removed = true;
      EndCell(entity, false, kNever);
    }
  }
}

void ColumnWriter::AddDifference(OriginIndex& origins, const BulkCodec& codec, const TypeInfo& type,
                                 std::span<const ImageCell> cells,
                                 std::span<const ImageCell> inherited) {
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
    // Both sides get entity numbers. The template's cell has listed each node that it refers to.
    std::vector<std::uint32_t> listed;
    const auto as_node = [](Entity node) { return NodeNumber(node); };
    const ReferenceLister of_template = {as_node, listed};
    Encode(from, {of_template, true});
    Value before(from);
    Value after(to);
    RemapReferences(before, [&](Entity node) {
      return Entity::FromBits(origins.SpawnedWith(entity, NodeNumber(node)));
    });
    RemapReferences(after, [&](Entity target) { return Entity::FromBits(number_of_(target)); });
    const ReferenceLister of_entity = {as_node, detail_.references, listed.size()};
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
  const std::string_view details = details_.Written();
  std::copy(details.begin(), details.end(), out_.Room(details.size()));
  out_.Truncate(out_.Size() + details.size());
}

}  // namespace warren::detail::save
