#include "store/row_set.h"

#include <algorithm>

#include "store/tables.h"

namespace warren::detail {

void RowBits::SetAcrossWords(std::size_t begin, std::size_t end) {
  constexpr std::uint64_t kAll = ~std::uint64_t{0};
  const std::size_t first = begin / 64;
  const std::size_t last = (end - 1) / 64;
  const std::uint64_t head = kAll << (begin % 64);
  const std::uint64_t tail = kAll >> (63 - (end - 1) % 64);
  if (first == last) {
    words[first] |= head & tail;
    return;
  }
  words[first] |= head;
  std::fill(&words[first + 1], &words[last], kAll);
  words[last] |= tail;
}

Table::~Table() { RowSet::Forget(*this); }

RowSet::~RowSet() {
  Clear();
  for (const auto& bits : by_table_) {
    if (bits) std::erase(bits->table->bits_, bits.get());
  }
}

RowBits& RowSet::List(const Table& table) {
  if (table.id >= by_table_.size()) by_table_.resize(table.id + 1);
  std::unique_ptr<RowBits>& bits = by_table_[table.id];
  if (!bits) {
    auto made = std::make_unique<RowBits>(RowBits{this, &table});
    made->words.resize(table.capacity / 64 + 1);
    table.listed_bits_.reserve(table.bits_.size() + 1);
    table.bits_.push_back(made.get());
    bits = std::move(made);
  }
  listed_.push_back(bits.get());
  table.listed_bits_.push_back(bits.get());
  bits->listed = true;
  return *bits;
}

void RowSet::ListInOrder(std::vector<const RowBits*>& parts) const {
  parts.assign(listed_.begin(), listed_.end());
  std::sort(parts.begin(), parts.end(),
            [](const RowBits* a, const RowBits* b) { return VisitedBefore(*a->table, *b->table); });
}

void RowSet::ClearParts() {
  for (RowBits* bits : listed_) {
    std::fill(bits->words.begin(), bits->words.end(), 0);
    bits->listed = false;
    std::vector<RowBits*>& others = bits->table->listed_bits_;
    *std::find(others.begin(), others.end(), bits) = others.back();
    others.pop_back();
  }
  listed_.clear();
}

void RowSet::Capture(Copy& copy) const {
  copy.tables.clear();
  copy.words.clear();
  for (const RowBits* bits : listed_) {
    const std::size_t row = bits->Find(0, bits->table->size, true);
    if (row == bits->table->size) continue;
    copy.tables.push_back(IndexOf(bits->table->Handles()[row]));
    copy.words.insert(copy.words.end(), bits->Used().begin(), bits->Used().end());
  }
}

void RowSet::Restore(const Copy& copy, const Tables& tables) {
  Clear();
  const std::uint64_t* words = copy.words.data();
  for (const EntityIndex entity : copy.tables) {
    RowBits& bits = In(tables.Of(entity));
    std::copy_n(words, bits.Used().size(), bits.words.begin());
    words += bits.Used().size();
  }
}

void RowSet::MoveRow(const Table& from, std::size_t old_row, const Table& to, std::size_t row) {
  for (RowBits* bits : from.listed_bits_) {
    if (!bits->Has(old_row)) continue;
    bits->set->In(to).Set(row);
    bits->Reset(old_row);
  }
}

void RowSet::Resize(const Table& table, std::size_t capacity) {
  for (RowBits* bits : table.bits_) {
    bits->words.resize(capacity / 64 + 1);
    bits->words.shrink_to_fit();
  }
}

void RowSet::Forget(const Table& table) {
  for (RowBits* bits : table.bits_) {
    if (bits->listed) std::erase(bits->set->listed_, bits);
    bits->set->by_table_[table.id].reset();
  }
}

}  // namespace warren::detail
