#include "kept_cells.h"

#include <memory>
#include <unordered_map>

#include "format.h"
#include "graft.h"

namespace warren::detail::save {

KeptCells::KeptCells(const UnknownData& unknown, std::span<const ImageColumn> columns,
                     Numbering number_of, TypeTable& types) {
  for (const OpaqueComponent& component : unknown.opaque) {
    KeptRun& run = by_name_[component.value.type->full_name][number_of(component.entity)];
    run.type = types.IndexOf(*component.value.type);
    run.cells.push_back(component);
  }
  std::map<const TypeInfo*, std::unordered_map<std::uint32_t, const Remainder*>> remainders;
  for (const Remainder& remainder : unknown.remainders) {
    remainders[remainder.type][number_of(remainder.entity)] = &remainder;
  }
  for (const ImageColumn& column : columns) {
    const auto of_type = remainders.find(column.type);
    if (of_type == remainders.end()) continue;
    const auto needs = std::make_shared<std::vector<std::string>>();
    for (const TypeInfo* needed : column.needs) needs->emplace_back(needed->full_name);
    ForEachRun(column.cells, [&](std::span<const ImageCell> cells) {
      const auto found = of_type->second.find(cells[0].entity);
      if (found == of_type->second.end()) return;
      const Remainder& remainder = *found->second;
      std::vector<ConstView> live;
      for (const ImageCell& cell : cells) live.emplace_back(*column.type, cell.value);
      KeptRun& run = by_name_[column.type->full_name][cells[0].entity];
      run.type = types.IndexOf(*column.type, remainder.instances.front().type.get());
      for (OpaqueValue& value : Graft(live, remainder.instances)) {
        const ImageCell& cell = cells[run.cells.size()];
        run.cells.push_back({remainder.entity, std::move(value), cell.expiry, cell.disabled,
                             column.type->multi, needs});
      }
    });
  }
}

void KeptCells::AddRemoval(std::uint32_t entity, std::string_view type, TypeTable& types) {
  by_name_[type].try_emplace(entity, KeptRun{types.IndexOfName(type)});
}

const KeptRuns* KeptCells::Of(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found != by_name_.end() ? &found->second : nullptr;
}

const KeptRun* KeptCells::Of(std::string_view name, std::uint32_t entity) const {
  const KeptRuns* runs = Of(name);
  return runs != nullptr && runs->contains(entity) ? &runs->at(entity) : nullptr;
}

}  // namespace warren::detail::save
