// What `DECLARE_SYSTEM` does before `main`.

#include <utility>

#include "warren/detail/system_entry.h"

namespace warren::detail {

void LinkSystem(SystemList& list, SystemEntry& entry) {
  SystemClass& system = *entry.system_class;
  (system.first_file.empty() ? system.first_file : system.second_file) = entry.file;
  entry.next = std::exchange(list.first, &entry);
}

void LinkHandler(SystemClass& system, HandlerEntry& entry) {
  entry.next = std::exchange(system.handlers, &entry);
}

}  // namespace warren::detail
