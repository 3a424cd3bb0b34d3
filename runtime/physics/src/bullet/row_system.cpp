#include "bullet/row_system.h"

#include <algorithm>

namespace warren::physics {
namespace {

constexpr std::size_t kWidestLine = 96;
/// A row with less of its own than this is redundant.
constexpr double kLeastPivot = 1e-9;
/// Limits and motors give this much, so that neither makes a hold seem redundant.
constexpr double kSoftness = 1e-8;
constexpr double kNoRate = 1e-7;
constexpr int kMostPasses = 8;

}  // namespace

void RowSystem::Begin(std::span<Mover> movers) {
  movers_ = movers;
  lines_.resize(rows.size());
  firsts_.assign(movers.size(), 0);
  groups_.assign(1, {0, 0});
  std::size_t size = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Row& row = rows[i];
    std::size_t first = i;
    for (const std::size_t slot : {row.owner, row.other}) {
      if (firsts_[slot] > groups_.back().begin) first = std::min(first, firsts_[slot] - 1);
    }
    const bool starts_joint =
        i > 0 && (row.owner != rows[i - 1].owner || row.other != rows[i - 1].other);
    if (i - first > (starts_joint ? kWidestLine : 2 * kWidestLine))
      groups_.push_back({first = i, i});
    for (const std::size_t slot : {row.owner, row.other}) {
      if (movers[slot].mass > 0 && firsts_[slot] <= groups_.back().begin) firsts_[slot] = i + 1;
    }
    groups_.back().end = i + 1;
    lines_[i] = {.first = first,
                 .start = size,
                 .owner_spin = movers[row.owner].inverse_inertia * row.owner_turn,
                 .other_spin = movers[row.other].inverse_inertia * row.other_turn};
    size += i - first;
    Apply(i, std::exchange(rows[i].impulse, 0));
  }
  entries_.resize(size);
}

double RowSystem::RateOf(const JointRow& row, const Mover& owner, const Mover& other) {
  return row.linear.dot(owner.linear - other.linear) + row.owner_turn.dot(owner.angular) +
         row.other_turn.dot(other.angular);
}

double RowSystem::Shortfall(const Row& row) const {
  return row.target - RateOf(row, movers_[row.owner], movers_[row.other]);
}

void RowSystem::Apply(std::size_t row, double impulse) {
  Row& each = rows[row];
  Mover& owner = movers_[each.owner];
  Mover& other = movers_[each.other];
  each.impulse += impulse;
  owner.linear += each.linear * owner.inverse_mass * impulse;
  owner.angular += lines_[row].owner_spin * impulse;
  other.linear -= each.linear * other.inverse_mass * impulse;
  other.angular += lines_[row].other_spin * impulse;
}

double RowSystem::Coupling(std::size_t a, std::size_t b) const {
  const Row& x = rows[a];
  const Row& y = rows[b];
  const auto through = [&](std::size_t slot, double sign, const btVector3& spin) {
    if (slot != y.owner && slot != y.other) return 0.0;
    const double shove = sign * y.linear.dot(x.linear * movers_[slot].inverse_mass);
    return slot == y.owner ? spin.dot(y.owner_turn) + shove : spin.dot(y.other_turn) - shove;
  };
  return through(x.owner, 1, lines_[a].owner_spin) + through(x.other, -1, lines_[a].other_spin);
}

void RowSystem::Factor(const Group& group) {
  for (std::size_t i = group.begin; i < group.end; ++i) {
    Line& line = lines_[i];
    const double own = rows[i].free ? Coupling(i, i) : 0;
    double pivot = own * (rows[i].kind == JointRow::Kind::kHold ? 1 : 1 + kSoftness);
    for (std::size_t j = line.first; j < i; ++j) {
      Entry(i, j) = 0;
      if (own == 0 || lines_[j].pivot == 0) continue;
      double sum = Coupling(i, j);
      for (std::size_t k = std::max(line.first, lines_[j].first); k < j; ++k) {
        sum -= Entry(i, k) * Entry(j, k) * lines_[k].pivot;
      }
      Entry(i, j) = sum / lines_[j].pivot;
      pivot -= Entry(i, j) * sum;
    }
    line.pivot = pivot > own * kLeastPivot ? pivot : 0;
  }
}

double RowSystem::Substitute(const Group& group) {
  double worst = 0;
  for (std::size_t i = group.begin; i < group.end; ++i) {
    Line& line = lines_[i];
    line.change = 0;
    if (line.pivot == 0) continue;
    line.change = Shortfall(rows[i]);
    worst = std::max(worst, std::abs(line.change));
    for (std::size_t j = line.first; j < i; ++j) line.change -= Entry(i, j) * lines_[j].change;
  }
  for (std::size_t i = group.begin; i < group.end; ++i) {
    if (lines_[i].pivot != 0) lines_[i].change /= lines_[i].pivot;
  }
  for (std::size_t i = group.end; i-- > group.begin;) {
    const Line& line = lines_[i];
    for (std::size_t j = line.first; j < i; ++j) lines_[j].change -= Entry(i, j) * line.change;
  }
  return worst;
}

double RowSystem::Solve(Group& group) {
  const std::span<Row> own = std::span(rows).subspan(group.begin, group.end - group.begin);
  for (Row& row : own) {
    if (row.free) continue;
    const double shortfall = Shortfall(row);
    row.free = shortfall > 0 ? shortfall > kNoRate && row.impulse < row.most
                             : shortfall < -kNoRate && row.impulse > row.least;
    group.factored = group.factored && !row.free;
  }
  double worst = 0;
  // Each pass holds the rows that would leave their ranges, and the last holds all that could.
  for (int pass = 1; pass == 1 || !group.factored; ++pass) {
    if (!std::exchange(group.factored, true)) Factor(group);
    worst = std::max(worst, Substitute(group));
    for (std::size_t i = group.begin; i < group.end; ++i) {
      Row& row = rows[i];
      if (!row.free || row.kind == JointRow::Kind::kHold) continue;
      const double wanted = row.impulse + lines_[i].change;
      const double allowed = std::clamp(wanted, row.least, row.most);
      if (allowed == wanted && pass < kMostPasses) continue;
      Apply(i, allowed - row.impulse);
      row.impulse = allowed;
      group.factored = row.free = false;
    }
  }
  for (std::size_t i = group.begin; i < group.end; ++i) Apply(i, lines_[i].change);
  return worst;
}

double RowSystem::Iterate() {
  double worst = 0;
  for (Group& group : groups_) worst = std::max(worst, Solve(group));
  return worst;
}

}  // namespace warren::physics
