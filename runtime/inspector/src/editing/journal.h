#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

#include "editing/change.h"

namespace warren::inspector {

/// The edits that can be undone, and those that can be done again.
class Journal {
 public:
  static constexpr std::size_t kMostSteps = 10000;
  enum class Way : std::uint8_t { kUndo, kRedo };

  Journal(World& world, Ledger& ledger) : world_(world), performer_(world, ledger) {}

  /// Keeps what undoes an edit. Writes of one `gesture` that follow each other are one step.
  void Push(std::string label, Change inverse, std::string_view gesture = {});
  /// The label of the next step that way, or null; as it would be after `ForgetFrom(frame)`.
  const std::string* Next(Way way, std::uint64_t frame) const;
  /// Takes that step, and gives the entity that it concerned, if that is there. One that has become
  /// impossible is dropped.
  Result<Entity> Take(Way way);

  void NoteSave() { ++saves_; }
  /// Drops the steps that were taken after the end of that frame.
  void ForgetFrom(std::uint64_t frame);

 private:
  struct Step {
    std::string label;
    Change change;
    std::string gesture;
    std::uint64_t frame;
    std::size_t saves;
  };

  World& world_;
  Performer performer_;
  std::deque<Step> undo_;
  std::deque<Step> redo_;
  std::size_t saves_ = 0;
};

}  // namespace warren::inspector
