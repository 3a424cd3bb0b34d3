#include "matching/query_tests.h"

#include <compare>
#include <utility>

#include "matching/query_state.h"

namespace warren::detail {
namespace {

template <class T>
concept WholeNumber = std::is_integral_v<T> && !std::is_same_v<T, bool>;

template <class A, class B>
std::partial_ordering Rank(const A& a, const B& b) {
  using Ordering = std::partial_ordering;
  if constexpr (WholeNumber<A> && WholeNumber<B>) {
    if (std::cmp_equal(a, b)) return Ordering::equivalent;
    return std::cmp_less(a, b) ? Ordering::less : Ordering::greater;
  } else if constexpr (std::is_arithmetic_v<A> && std::is_arithmetic_v<B>) {
    return static_cast<double>(a) <=> static_cast<double>(b);
  } else if constexpr (std::is_same_v<A, std::string> && std::is_same_v<A, B>) {
    return a.compare(b) <=> 0;
  } else if constexpr (std::is_same_v<A, B>) {
    return a == b ? Ordering::equivalent : Ordering::unordered;
  } else {
    return Ordering::unordered;
  }
}

template <class A, class B>
bool Includes(const A& whole, const B& part) {
  if constexpr (WholeNumber<A> && WholeNumber<B>) {
    return (~static_cast<std::uint64_t>(whole) & static_cast<std::uint64_t>(part)) == 0;
  } else if constexpr (std::is_same_v<A, std::string> && std::is_same_v<A, B>) {
    return whole.find(part) != std::string::npos;
  } else {
    return false;
  }
}

bool Relates(const Scalar& left, RowTest::Operator relation, const Scalar& right) {
  using Operator = RowTest::Operator;
  if (relation == Operator::kContains)
    return std::visit([](const auto& a, const auto& b) { return Includes(a, b); }, left, right);
  const std::partial_ordering order =
      std::visit([](const auto& a, const auto& b) { return Rank(a, b); }, left, right);
  if (order == std::partial_ordering::equivalent) {
    return relation == Operator::kEqual || relation == Operator::kAtMost ||
           relation == Operator::kAtLeast;
  }
  if (relation == Operator::kUnequal) return true;
  if (order == std::partial_ordering::less)
    return relation == Operator::kLess || relation == Operator::kAtMost;
  return order == std::partial_ordering::greater &&
         (relation == Operator::kGreater || relation == Operator::kAtLeast);
}

bool AnyValue(const QueryRow& row, const RowTest::Operand& operand,
              FunctionRef<bool(const Scalar&)> test) {
  return QueryState::AnyAt(row, operand.position, [&](ConstView component) {
    const Result<Scalar> value = GetField(component, operand.path);
    return value && test(*value);
  });
}

}  // namespace

bool RowTest::Passes(const QueryRow& row) const {
  if (left.path.empty()) return (row.Get(left.position).data != nullptr) != negated;
  return negated != AnyValue(row, left, [&](const Scalar& value) {
           const auto relates = [&](const Scalar& other) {
             return Relates(value, relation, other);
           };
           return right ? AnyValue(row, *right, relates) : relates(literal);
         });
}

}  // namespace warren::detail
