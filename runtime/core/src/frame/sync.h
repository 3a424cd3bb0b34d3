#pragma once

#include <string>

#include "base/extensions.h"
#include "lifecycle/editor.h"
#include "lifecycle/link_cleanup.h"
#include "matching/names.h"
#include "systems/dispatcher.h"

namespace warren::detail {

/// Where what waits is done.
class SyncPoint {
 public:
  SyncPoint(Editor& editor, Dispatcher& dispatcher, Extensions& extensions, Names& names)
      : editor_(editor),
        context_(editor.context),
        queues_(editor.queues),
        dispatcher_(dispatcher),
        extensions_(extensions),
        names_(names) {}

  /// Applies commands, delivers events and destroys entities until none are left, and leaves the
  /// storage ready for systems.
  void Run();
  /// The same if anything waits, and otherwise nothing.
  void RunIfNeeded() {
    if (AnyQueued() || AnyDestroys() || editor_.links.HasNews()) Run();
  }
  /// Cleans up links and repairs those to ancestors, for systems that are called between sync
  /// points.
  void SettleLinks() {
    CleanUpLinks(editor_);
    editor_.storage.RepairLinks();
  }
  /// Delivers the events of spawns and merges ahead of the next sync point. Links must be repaired.
  void DeliverInitializers();
  /// See `EventGeneration`.
  std::size_t Generation() const { return generation_; }

 private:
  bool AnyDue() const { return queues_.delayed.AnyDue(context_.time); }
  /// Whether anything but destruction is left to do.
  bool AnyQueued() const;
  bool AnyDestroys() const;
  void Drain();
  void Apply(Command& command);
  void ApplyCommands();
  void FileDelayedEvents();
  void DeliverEvents();
  std::string DescribeQueued() const;
  void DropCascade();

  Editor& editor_;
  Context& context_;
  Queues& queues_;
  Dispatcher& dispatcher_;
  Extensions& extensions_;
  Names& names_;
  std::size_t generation_ = 0;
};

}  // namespace warren::detail
