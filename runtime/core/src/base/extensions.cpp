#include "base/extensions.h"

#include <algorithm>
#include <string_view>

#include "base/type_names.h"

namespace warren::detail {

void Extensions::Load(std::span<const ModuleInfo* const> modules) {
  for (const ModuleInfo* module : modules) {
    std::vector<const ExtensionEntry*> entries;
    const ExtensionEntry* entry =
        module->systems != nullptr ? module->systems->extensions : nullptr;
    for (; entry != nullptr; entry = entry->next) entries.push_back(entry);
    std::sort(entries.begin(), entries.end(), [](const ExtensionEntry* a, const ExtensionEntry* b) {
      return std::string_view(a->signature) < b->signature;
    });
    for (const ExtensionEntry* each : entries) FindOrMake(*each);
  }
}

Extension* Extensions::Find(TypeId key) const {
  for (const Made& made : made_) {
    if (made.entry.key == key) return made.object.get();
  }
  return nullptr;
}

Extension& Extensions::FindOrMake(const ExtensionEntry& entry) {
  if (Extension* found = Find(entry.key)) return *found;
  std::unique_ptr<Extension> object = entry.make(context_.api);
  auto name = std::make_unique<const std::string>(ClassNameOf(entry.signature));
  return *made_.emplace_back(Made{entry, std::move(object), std::move(name)}).object;
}

void Extensions::Clear() {
  while (!made_.empty()) {
    // Out of the list first, since its destructor may look for another.
    const std::unique_ptr<Extension> last = std::move(made_.back().object);
    made_.pop_back();
  }
}

void Extensions::Capture(std::vector<Saved>& saved) {
  const ActivityScope scope(context_, Activity::kCallback);
  saved.resize(made_.size());
  for (std::size_t i = 0; i < saved.size(); ++i) {
    if (saved[i].entry.key != made_[i].entry.key) saved[i] = {made_[i].entry, {}};
    made_[i].object->OnCapture(saved[i].state);
  }
}

void Extensions::Prepare(std::span<const Saved> saved) {
  for (const Saved& each : saved) FindOrMake(each.entry);
}

void Extensions::Restore(std::span<const Saved> saved) {
  const ActivityScope scope(context_, Activity::kCallback);
  const std::any none;
  // NOLINTNEXTLINE(modernize-loop-convert): one may make another.
  for (std::size_t i = 0; i < made_.size(); ++i) {
    const auto found = std::find_if(saved.begin(), saved.end(), [&](const Saved& each) {
      return each.entry.key == made_[i].entry.key;
    });
    context_.exceptions.Hold(
        [&] { made_[i].object->OnRestore(found != saved.end() ? found->state : none); });
  }
}

}  // namespace warren::detail
