#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "matching/matcher.h"
#include "warren/detail/binder.h"
#include "warren/function_ref.h"

namespace warren::detail {

/// Splits the rows of one match into batches in which every row matches. It only reads, so any
/// number can work at once; the world's structure must not change while one exists.
class Scanner {
 public:
  /// Called with a batch and its first row.
  using Visit = FunctionRef<void(const Batch&, std::size_t)>;

  Scanner(const Matcher& matcher, const Match& match);

  /// Whether it is already known that no row matches.
  bool Empty() const { return empty_; }

  /// Fills in the rows and terms of `batch` for each visit.
  void Scan(std::size_t begin, std::size_t end, Batch& batch, Visit visit) const;

 private:
  /// How one term's addresses are found.
  enum class Mode : std::uint8_t {
    /// One pointer, or a column.
    kStrided,
    /// An indirect term with one address for the whole table.
    kUniform,
    /// The table's links, all of which are addresses.
    kDirect,
    /// Worked out row by row.
    kComputed,
  };
  struct Plan {
    Mode mode;
    std::byte* base;
    std::size_t stride;
  };
  static constexpr std::size_t kChunkRows = 64;

  Plan PlanTerm(std::size_t index) const;
  void ScanRows(std::size_t begin, std::size_t end, Batch& batch, Visit visit) const;
  void ScanChunks(std::size_t begin, std::size_t end, Batch& batch, Visit visit) const;
  /// Writes a term's address for each row, and returns a bit for each row that it rejects.
  std::uint64_t Compute(std::size_t term, std::size_t begin, std::size_t count, void** out) const;

  const Matcher& matcher_;
  const Match& match_;
  std::array<Plan, kMaxTerms> plans_;
  bool any_hidden_;
  bool empty_ = false;
  bool has_uniform_ = false;
  bool has_direct_ = false;
  bool has_computed_ = false;
};

}  // namespace warren::detail
