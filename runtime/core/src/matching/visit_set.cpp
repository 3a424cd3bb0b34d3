#include "matching/visit_set.h"

#include <algorithm>
#include <bit>

namespace warren::detail {
namespace {

constexpr std::uint64_t kAllRows = ~std::uint64_t{0};
/// A walk may take a step for this many rows. A step costs several times as much as a look at a
/// link, and the steps of a walk that gives up are wasted.
constexpr std::size_t kRowsPerStep = 32;
constexpr std::size_t kFewSteps = 64;

bool IsFull(const RowBits& bits) {
  return bits.Find(0, bits.table->size, false) == bits.table->size;
}

/// How many of the rows find no component, as far as the column's counts tell.
std::size_t CountOrphans(const LinkColumn& links) {
  std::size_t count = 0;
  for (std::size_t anchor = 0; anchor < kAnchorCount && links.anchored != 0; ++anchor) {
    if (links.cache->ResolveAnchor(anchor) == nullptr)
      count += static_cast<std::size_t>(links.per_anchor[anchor]);
  }
  return count;
}

/// Gives the row at an offset into a column, without a division.
class RowAtOffset {
 public:
  explicit RowAtOffset(std::uint64_t stride) : factor_((std::uint64_t{1} << kShift) / stride + 1) {}
  std::uint64_t operator()(std::uint64_t offset) const { return offset * factor_ >> kShift; }

 private:
  /// The most that cannot overflow. It is exact for columns of up to 256 GiB.
  static constexpr unsigned kShift = 64 - Location::kRowBits;
  std::uint64_t factor_;
};

}  // namespace

void VisitSet::Add(EntityIndex entity) {
  const Location location = entities_.LocationOf(entity);
  if (const Match* match = matcher_.MatchOf(location.Table()))
    rows_.In(*match->table).Set(location.Row());
}

void VisitSet::Add(const RowBits& rows) {
  if (matcher_.MatchOf(rows.table->id) != nullptr) rows_.In(*rows.table).Merge(rows);
}

void VisitSet::AddDependants(const Term& term, EntityIndex top, bool may_overlap) {
  if (!entities_.HasChildren(top) || (may_overlap && !walked_.Insert(top))) return;
  for (EntityIndex entity = entities_.Next(top, top); entity != 0;) {
    const bool parent = entities_.HasChildren(entity);
    const bool source = (parent || term.LooksAtSelf()) && term.cache->IsSource(entity);
    if (!source || !term.LooksAtSelf()) Add(entity);
    entity =
        entities_.Next(entity, top, parent && !source && (!may_overlap || walked_.Insert(entity)));
  }
}

void VisitSet::AddDescent(std::size_t term) {
  if (Empty()) return;
  const Location root = entities_.LocationOf(kRootIndex);
  const RowBits* top = rows_.Find(root.Table());
  const bool whole_world = top != nullptr && top->Has(root.Row());
  walked_down_ = !whole_world && TryWalkDown(matcher_.Terms()[term]);
  walked_down_ ? ListDeepRows(matcher_.Terms()[term]) : LookUp(term);
  ForgetWalks();
}

void VisitSet::ListDeepRows(const Term& term) {
  deep_rows_.clear();
  const auto is_deep = [](const RowBits* bits) { return bits->table->depth == kDepthCap; };
  if (std::ranges::none_of(rows_.Parts(), is_deep)) return;
  // In visiting order, which does not depend on the world's history as that of the parts does.
  const Tables& tables = matcher_.GetStorage().GetTables();
  std::erase_if(tops_, [&](EntityIndex top) { return walked_.Has(top); });
  std::ranges::sort(tops_, [&](EntityIndex a, EntityIndex b) {
    if (&tables.Of(a) != &tables.Of(b)) return VisitedBefore(tables.Of(a), tables.Of(b));
    return entities_.LocationOf(a).Row() < entities_.LocationOf(b).Row();
  });
  for (const EntityIndex top : tops_) {
    for (EntityIndex entity = top; entity != 0;) {
      const Table& table = tables.Of(entity);
      const std::size_t row = entities_.LocationOf(entity).Row();
      const bool visited = LiveMatch(table.id) != nullptr;
      if (visited && table.depth == kDepthCap) {
        if (deep_rows_.empty() || deep_rows_.back().table != &table || deep_rows_.back().end != row)
          deep_rows_.push_back({&table, row, row});
        ++deep_rows_.back().end;
      }
      entity =
          entities_.Next(entity, top, visited || term.store->EnabledColumnIn(table.id) == nullptr);
    }
  }
}

bool VisitSet::TryWalkDown(const Term& term) {
  std::size_t steps = matcher_.GetStorage().EntityCount() / kRowsPerStep + kFewSteps;
  tops_.clear();
  for (const RowBits* bits : rows_.Parts()) {
    if (LiveMatch(bits->table->id) == nullptr) continue;
    const std::size_t count = bits->Count();
    if (count > steps) return false;
    steps -= count;
    bits->ForEachEntity([&](Entity entity) {
      Prefetch(&entities_.LinksOf(IndexOf(entity)));
      tops_.push_back(IndexOf(entity));
    });
  }
  for (const EntityIndex top : tops_) {
    for (EntityIndex entity = entities_.Next(top, top); entity != 0;) {
      if (steps-- == 0) return false;
      const Location location = entities_.LocationOf(entity);
      bool descend = false;
      if (const Match* match = LiveMatch(location.Table())) {
        RowBits& bits = rows_.In(*match->table);
        // One that is there already is a top, and has a walk of its own.
        descend = !bits.Has(location.Row());
        if (!descend) walked_.Insert(entity);
        bits.Set(location.Row());
        for (const Binding& binding : match->bindings) {
          Prefetch(binding.links != nullptr
                       ? static_cast<const void*>(&binding.links->links[location.Row()])
                       : binding.At(location.Row()));
        }
      } else {
        descend = term.store->EnabledColumnIn(location.Table()) == nullptr;
      }
      entity = entities_.Next(entity, top, descend);
    }
  }
  return true;
}

void VisitSet::LookUp(std::size_t term) {
  const ComponentStore& store = *matcher_.Terms()[term].store;
  cells_.clear();
  matcher_.ForEachMatch([&](const Match& match) {
    if (match.dormant) return;
    const Column& column = *store.ColumnIn(match.table->id);
    cells_.push_back({reinterpret_cast<std::uintptr_t>(column.data),
                      match.table->size * column.stride, rows_.In(*match.table).words.data()});
  });
  std::sort(cells_.begin(), cells_.end(),
            [](const Cells& a, const Cells& b) { return a.begin < b.begin; });

  // Whether the set has every holder of the component at lesser depths, and every one so far.
  bool all_above = true;
  bool all_so_far = true;
  std::uint32_t depth = 0;
  for (const Table* table : matcher_.GetStorage().GetTables().Occupied()) {
    if (table->size == 0 || store.EnabledColumnIn(table->id) == nullptr) continue;
    if (std::exchange(depth, table->depth) != table->depth) all_above = all_so_far;
    if (depth == kDepthCap) return LookUpDeepRows(term, all_above);
    const Match* match = LiveMatch(table->id);
    const LinkColumn* links = match != nullptr ? match->bindings[term].links : nullptr;
    const std::size_t orphans = links != nullptr ? CountOrphans(*links) : table->size;
    if (orphans == 0 && all_above) {
      rows_.In(*table).Set(0, table->size);
    } else if (orphans != table->size) {
      LookUpRows(*links, 0, table->size);
    }
    all_so_far = all_so_far && match != nullptr && IsFull(rows_.In(*table));
  }
}

void VisitSet::LookUpDeepRows(std::size_t term, bool all_above) {
  const Tables& tables = matcher_.GetStorage().GetTables();
  const ComponentStore& store = *matcher_.Terms()[term].store;
  const auto is_deep_holder = [&](const Table* table) {
    return table->depth == kDepthCap && store.EnabledColumnIn(table->id) != nullptr;
  };
  const auto occupied = tables.Occupied();
  const bool all = all_above && std::all_of(occupied.begin(), occupied.end(), [&](auto* table) {
                     const Match* match = LiveMatch(table->id);
                     return !is_deep_holder(table) ||
                            (match != nullptr && CountOrphans(*match->bindings[term].links) == 0);
                   });
  if (all) {
    for (const Table* table : occupied) {
      if (is_deep_holder(table)) rows_.In(*table).Set(0, table->size);
    }
    return;
  }
  for (const RowRange& rows : tables.DeepOrder()) {
    if (const Match* match = LiveMatch(rows.table->id))
      LookUpRows(*match->bindings[term].links, rows.begin, rows.end);
  }
}

VisitSet::Cells VisitSet::CellsAround(const void* cell) const {
  const auto address = reinterpret_cast<std::uintptr_t>(cell);
  const auto after = std::partition_point(
      cells_.begin(), cells_.end(), [&](const Cells& cells) { return cells.begin <= address; });
  return after != cells_.begin() ? after[-1] : Cells{};
}

void VisitSet::LookUpRows(const LinkColumn& links, std::size_t begin, std::size_t end) {
  const RowAtOffset row_at(links.cache->Type().type.CellSize());
  std::uint64_t* const words = rows_.In(*links.table).words.data();
  void* const* const found = links.links.data();
  Cells cells = {};
  const auto is_in_set = [&](std::size_t row) -> std::uint64_t {
    std::size_t offset = reinterpret_cast<std::uintptr_t>(found[row]) - cells.begin;
    if (offset >= cells.bytes) [[unlikely]] {
      const void* cell = links.cache->Resolve(found[row]);
      offset = reinterpret_cast<std::uintptr_t>(cell) - cells.begin;
      if (cell != nullptr && offset >= cells.bytes) cells = CellsAround(cell);
      offset = reinterpret_cast<std::uintptr_t>(cell) - cells.begin;
      if (offset >= cells.bytes) return 0;
    }
    const std::uint64_t source = row_at(offset);
    return (cells.words[source / 64] & std::uint64_t{1} << (source % 64)) != 0 ? 1 : 0;
  };
  if (links.table->depth == kDepthCap) {
    // A row may inherit from the one before it.
    for (std::size_t row = begin; row < end; ++row) words[row / 64] |= is_in_set(row) << (row % 64);
    return;
  }
  for (std::size_t first = begin; first < end; first += 64) {
    if (words[first / 64] == kAllRows) continue;
    std::uint64_t word = 0;
    for (std::size_t row = std::min(end, first + 64); row-- > first;)
      word = word * 2 + is_in_set(row);
    words[first / 64] |= word;
  }
}

}  // namespace warren::detail
