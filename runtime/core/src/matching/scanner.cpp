#include "matching/scanner.h"

#include <algorithm>
#include <bit>

#include "matching/relations.h"

namespace warren::detail {
namespace {

using Kind = Binding::Kind;

std::byte* Bytes(void* address) { return static_cast<std::byte*>(address); }

}  // namespace

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): only the plans in use are written.
Scanner::Scanner(const Matcher& matcher, const Match& match)
    : matcher_(matcher), match_(match), any_hidden_(matcher.AnyHidden()) {
  empty_ = match.dormant && !any_hidden_;
  if (any_hidden_ || empty_) return;
  const std::span<const Term> terms = matcher.Terms();
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const Term& term = terms[i];
    Plan& plan = plans_[i] = PlanTerm(i);
    if (plan.mode == Mode::kComputed) {
      has_computed_ = true;
    } else if (!term.Accepts(plan.base)) {
      empty_ = true;
      return;
    } else if (term.spec.role == Role::kExcluded) {
      plan.mode = Mode::kStrided;  // No kernel reads it.
    }
    has_uniform_ = has_uniform_ || plan.mode == Mode::kUniform;
    has_direct_ = has_direct_ || plan.mode == Mode::kDirect;
  }
}

Scanner::Plan Scanner::PlanTerm(std::size_t index) const {
  const Term& term = matcher_.Terms()[index];
  const Binding& binding = match_.bindings[index];
  const bool indirect = term.spec.placement == Placement::kIndirect;
  switch (binding.kind) {
    case Kind::kFixed:
      return {indirect ? Mode::kUniform : Mode::kStrided, binding.address, 0};
    case Kind::kRoot:
      return {Mode::kStrided, Bytes(term.store->FindEnabled(kRootIndex)), 0};
    case Kind::kColumn:
      return {indirect ? Mode::kComputed : Mode::kStrided, binding.column->data,
              binding.column->stride};
    case Kind::kEachRow:
      if (term.spec.source == Source::kSelf && term.store->sparse->Count() == 0) {
        return {Mode::kUniform, nullptr, 0};
      }
      return {Mode::kComputed, nullptr, 0};
    case Kind::kRelated: {
      const TargetCache::Rows* cached = matcher_.CachedTargets(index, *match_.table);
      if (cached == nullptr || !(cached->full || term.spec.role == Role::kOptional))
        return {Mode::kComputed, nullptr, 0};
      return {Mode::kDirect, Bytes(const_cast<void**>(cached->cells.data())), sizeof(void*)};
    }
    case Kind::kLinks:
      break;
  }
  const LinkColumn& column = *binding.links;
  // A batch's pointers are not const, but nothing writes through this one.
  if (column.anchored == 0)
    return {Mode::kDirect, Bytes(const_cast<void**>(column.links.data())), sizeof(void*)};
  void* first = column.links.front();
  if (IsAnchor(first) &&
      static_cast<std::size_t>(column.per_anchor[AnchorOf(first)]) == match_.table->LiveCount()) {
    return {Mode::kUniform, Bytes(term.cache->Resolve(first)), 0};
  }
  return {Mode::kComputed, nullptr, 0};
}

void Scanner::Scan(std::size_t begin, std::size_t end, Batch& batch, Visit visit) const {
  if (any_hidden_) return ScanRows(begin, end, batch, visit);
  if (has_computed_ || (has_uniform_ && has_direct_) || !match_.table->holes.empty()) {
    return ScanChunks(begin, end, batch, visit);
  }
  void* terms[kMaxTerms];
  for (std::size_t i = 0; i < match_.bindings.size(); ++i) {
    terms[i] = plans_[i].base + begin * plans_[i].stride;
  }
  batch.terms = terms;
  batch.entities = match_.table->Handles() + begin;
  batch.count = end - begin;
  batch.uniform = !has_direct_;
  visit(batch, begin);
  batch.terms = nullptr;
}

void Scanner::ScanRows(std::size_t begin, std::size_t end, Batch& batch, Visit visit) const {
  void* terms[kMaxTerms];
  batch.terms = terms;
  batch.count = 1;
  batch.uniform = true;
  for (std::size_t row = begin; row < end; ++row) {
    batch.entities = match_.table->Handles() + row;
    if (*batch.entities && matcher_.BindRow(match_, row, any_hidden_, terms)) visit(batch, row);
  }
  batch.terms = nullptr;
}

std::uint64_t Scanner::Compute(std::size_t term_index, std::size_t begin, std::size_t count,
                               void** out) const {
  const Term& term = matcher_.Terms()[term_index];
  const Binding& binding = match_.bindings[term_index];
  const Entity* handles = match_.table->Handles() + begin;
  if (binding.kind == Kind::kColumn) {
    for (std::size_t i = 0; i < count; ++i) out[i] = binding.column->At(begin + i);
    return 0;
  }
  if (binding.kind == Kind::kLinks) {
    void* const* links = binding.links->links.data() + begin;
    for (std::size_t i = 0; i < count; ++i) out[i] = term.cache->Resolve(links[i]);
  } else if (binding.kind == Kind::kRelated) {
    if (const TargetCache::Rows* cached = matcher_.CachedTargets(term_index, *match_.table)) {
      std::copy_n(&cached->cells[begin], count, out);
    } else {
      FindRelated(term, *match_.table, begin, count, out);
    }
  } else if (term.spec.source == Source::kSelf) {
    const SparseSet& set = *term.store->sparse;
    for (std::size_t i = 0; i < count; ++i) out[i] = set.FindEnabled(IndexOf(handles[i]));
  } else {
    for (std::size_t i = 0; i < count; ++i) {
      out[i] = Matcher::Find(term, binding.links, IndexOf(handles[i]));
    }
  }
  if (term.spec.role == Role::kOptional) return 0;
  std::uint64_t absent = 0;
  for (std::size_t i = 0; i < count; ++i) absent |= std::uint64_t{out[i] == nullptr} << i;
  return term.spec.role == Role::kRequired ? absent : ~absent;
}

void Scanner::ScanChunks(std::size_t begin, std::size_t end, Batch& batch, Visit visit) const {
  const std::size_t term_count = match_.bindings.size();
  const Entity* handles = match_.table->Handles();
  void* addresses[kMaxTerms][kChunkRows];
  void* terms[kMaxTerms];
  for (std::size_t i = 0; i < term_count; ++i) {
    if (plans_[i].mode != Mode::kUniform) continue;
    std::fill_n(addresses[i], std::min(kChunkRows, end - begin), plans_[i].base);
  }
  batch.terms = terms;
  batch.uniform = false;

  for (std::size_t chunk = begin; chunk < end; chunk += kChunkRows) {
    const std::size_t count = std::min(kChunkRows, end - chunk);
    std::uint64_t matching = ~std::uint64_t{0} >> (kChunkRows - count);
    if (!match_.table->holes.empty()) {
      for (std::size_t i = 0; i < count; ++i)
        matching &= ~(std::uint64_t{!handles[chunk + i]} << i);
    }
    for (std::size_t i = 0; i < term_count && matching != 0; ++i) {
      if (plans_[i].mode == Mode::kComputed) matching &= ~Compute(i, chunk, count, addresses[i]);
    }
    while (matching != 0) {
      const auto first = static_cast<std::size_t>(std::countr_zero(matching));
      for (std::size_t i = 0; i < term_count; ++i) {
        const Plan& plan = plans_[i];
        const bool listed = plan.mode == Mode::kUniform || plan.mode == Mode::kComputed;
        terms[i] = listed ? Bytes(addresses[i] + first) : plan.base + (chunk + first) * plan.stride;
      }
      batch.entities = handles + chunk + first;
      batch.count = static_cast<std::size_t>(std::countr_one(matching >> first));
      visit(batch, chunk + first);
      matching &= matching + (std::uint64_t{1} << first);  // Clears the lowest run of ones.
    }
  }
  batch.terms = nullptr;
}

}  // namespace warren::detail
