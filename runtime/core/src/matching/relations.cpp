#include "matching/relations.h"

namespace warren::detail {

void FindRelated(const Term& term, const Table& table, std::size_t begin, std::size_t count,
                 void** cells) {
  const Entity* handles = table.Handles() + begin;
  const Column* links =
      term.spec.source == Source::kLink ? term.link->store.EnabledColumnIn(table.id) : nullptr;
  const bool one_handle = links != nullptr && !links->store->type.IsMulti() &&
                          term.link->field->shape <= FieldShape::kOptional &&
                          !links->store->AnyHidden();
  if (!one_handle) {
    for (std::size_t i = 0; i < count; ++i)
      cells[i] = handles[i] ? FindRelated(term, IndexOf(handles[i])) : nullptr;
    return;
  }
  const std::byte* field = links->At(begin) + term.link->field->layout.offset;
  for (std::size_t i = 0; i < count; ++i, field += links->stride)
    cells[i] = handles[i] ? FindAtTarget(term, *reinterpret_cast<const Entity*>(field)) : nullptr;
}

}  // namespace warren::detail
