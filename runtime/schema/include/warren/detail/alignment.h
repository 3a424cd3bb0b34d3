#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "warren/fields.h"

// Says which items of a list became which of its next version, when they have no names.
namespace warren::detail {

/// What an item holds, in a form that is quick to compare.
class Content {
 public:
  /// Adds a message's fields but the `transient` ones, and the `state` ones unless `with_state`.
  /// `place` tells it from the item's other parts. A reference counts as what `map` gives.
  void Add(std::uint64_t place, ConstView message, bool with_state, ReferenceMap map);
  /// Adds a part that is only equal or unequal to its counterpart.
  void Add(std::uint64_t place, std::uint64_t digest);
  /// Must come between the last `Add` and any other call.
  void Seal();

  bool IsEmpty() const { return traits_.empty(); }
  /// The same for equal contents.
  std::uint64_t Digest() const { return digest_; }

  struct Distance {
    friend auto operator<=>(const Distance&, const Distance&) = default;

    /// How many fields differ, or are in only one.
    std::size_t differing = 0;
    /// How far apart the numbers among those are.
    double gap = 0;
  };
  Distance DistanceTo(const Content& other) const;

  /// One value, at any depth, or one list.
  struct Trait {
    std::uint32_t place;
    /// NaN for what is no number.
    float number;
    std::uint64_t digest;
  };
  /// In the order of their places.
  std::span<const Trait> Traits() const { return traits_; }

 private:
  std::vector<Trait> traits_;
  std::uint64_t digest_ = 0;
};

std::uint64_t MixHashes(std::uint64_t first, std::uint64_t second);

inline constexpr std::size_t kUnpaired = SIZE_MAX;

/// Pairs the items of two lists, in time that is linear in their sizes.
class Alignment {
 public:
  using List = std::vector<const Content*>;
  /// Whether an item of the first list can have become one of the second at all.
  using Kinship = FunctionRef<bool(std::size_t, std::size_t)>;

  Alignment(List before, List after);

  /// Pairs equal items, wherever they are.
  void PairEqual();
  /// Pairs the rest by likeness and by their places among those that are paired.
  void PairAlike(Kinship are_kin = {});
  /// A part of that: pairs many items that have all changed in much the same way.
  void PairDrifted(Kinship are_kin);
  /// Keeps an item from being paired.
  void WithdrawBefore(std::size_t index) { free_before_[index] = false; }
  void WithdrawAfter(std::size_t index) { free_after_[index] = false; }

  /// For each item of the first list, its index in the second, or `kUnpaired`.
  const std::vector<std::size_t>& Successors() const { return successors_; }
  /// Whether an item of the first list was paired by its place alone, among others like it.
  bool IsDoubtful(std::size_t index) const { return doubtful_[index]; }

 private:
  using Indices = std::vector<std::size_t>;

  void Pair(std::size_t from, std::size_t to);
  bool PairIfEqual(std::size_t from, std::size_t to);
  /// These pair two that are nearer to each other than either is to any other, paired or not: by
  /// how many of their values differ, or by their numbers, and then by a `margin` of so many times.
  void PairSharing(Kinship are_kin);
  void PairNearest(double margin, Kinship are_kin);
  /// Whether the pairs so far show that the order means nothing.
  bool IsShuffled() const;
  static Indices FreeOf(const std::vector<bool>& free);
  /// Pairs runs of free items that follow the same pair, or else that precede it.
  void PairRuns(bool following, Kinship are_kin);
  void PairInOrder(const Indices& from, const Indices& to, Kinship are_kin);

  List before_;
  List after_;
  Indices successors_;
  Indices predecessors_;
  std::vector<bool> free_before_;
  std::vector<bool> free_after_;
  std::vector<bool> doubtful_;
};

/// For each message in `before`, which one in `after` it has become, or `kUnpaired`. `state`
/// fields do not count.
std::vector<std::size_t> AlignValues(std::span<const Value> before, std::span<const Value> after);

}  // namespace warren::detail
