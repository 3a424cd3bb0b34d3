#include "system_library.h"

#include "codes.h"
#include "layouts.h"
#include "library_format.h"
#include "warren/introspection.h"
#include "warren/platform/file_stamp.h"
#include "warren/platform/file_system.h"
#include "warren/platform/files.h"
#include "warren/platform/library.h"

namespace warren::reload {
namespace {

constexpr std::size_t kMostLayoutFaults = 20;

std::string StemOfCopies(const platform::Path& library) { return "." + library.Name() + "."; }

/// Windows lets no one delete a library that is loaded. So a program leaves its copies behind, and
/// the next can delete exactly those that are no longer in use.
void RemoveAbandonedCopies(const platform::Path& library) {
  for (const platform::Path& folder : {library.Parent(), platform::TemporaryFolder()}) {
    for (const platform::Path& entry : platform::EntriesOf(folder).paths) {
      if (entry.Name().starts_with(StemOfCopies(library))) platform::Remove(entry);
    }
  }
}

/// Creates a file of a new name, beside the library if it can. Empty on failure.
std::string ReserveCopy(const platform::Path& library) {
  const std::string stem = StemOfCopies(library);
  for (const platform::Path& folder : {library.Parent(), platform::TemporaryFolder()}) {
    if (const auto path = platform::CreateUniqueFile((folder / stem).Text())) return *path;
  }
  return {};
}

}  // namespace

SystemLibrary::SystemLibrary(const detail::ModuleInfo& module, const std::string& path,
                             double settle_seconds)
    : module_(module),
      path_(path.empty() ? module.library : path),
      watcher_({.files = {path_}}, settle_seconds) {
  if (platform::kOnWindows) RemoveAbandonedCopies(path_);
  // The build links the program last, so it has the code of any library that is not newer.
  const bool newer =
      platform::FileStamp::Of(path_).modified > platform::FileStamp::OfProgram().modified;
  if (newer || !path.empty()) watcher_.Trigger();
}

SystemLibrary::~SystemLibrary() {
  for (const std::string& copy : copies_) platform::Remove(copy);
}

Diagnostic SystemLibrary::Refusal(std::string_view code, const std::string& reason,
                                  std::string_view fix) const {
  return At({path_},
            Error(code, reason, "; ", module_.name, " keeps its old systems until you ", fix));
}

Status SystemLibrary::Check(std::string_view file) const {
  std::string_view lines = OpenLabel(file);
  if (lines.empty()) {
    return Refusal(Code::kIncomplete,
                   "this library is half written, damaged, or not one that RELOADABLE made",
                   "build or copy it again");
  }
  if (const std::string_view owner = TakeUpTo('\n', lines); owner != module_.name) {
    return Refusal(Code::kOtherModule, "this is the library of the module " + std::string(owner),
                   "put its own library here");
  }
  Status status;
  for (const std::string& difference : CompareLayouts(module_.layouts, lines)) {
    status.Add(Refusal(Code::kLayoutDiffers, difference, "undo that or restart the program"));
    if (status.Diagnostics().size() == kMostLayoutFaults) break;
  }
  return status;
}

Result<const detail::SystemList*> SystemLibrary::Load(std::string_view file) {
  // The loader would answer a path that it knows with the old code, and a file that is overwritten
  // in place would change under the running systems.
  const std::string copy = ReserveCopy(path_);
  if (!copy.empty()) copies_.push_back(copy);
  if (copy.empty() || !platform::StoreFile(copy, file)) {
    return Refusal(Code::kCannotLoad,
                   "this library cannot be copied, to its own folder or the temporary one",
                   "make room and build it again");
  }
  // It is never closed: queued commands and RuntimeData may point into it.
  const platform::LoadedSymbol systems = platform::LoadSymbol(copy, "warren_systems");
  if (systems.address == nullptr) {
    const std::string why = systems.failure.empty() ? "it has no systems" : systems.failure;
    return Refusal(Code::kCannotLoad, "this library cannot be loaded: " + why,
                   "undo that or restart the program");
  }
  return *static_cast<const detail::SystemList* const*>(systems.address);
}

void SystemLibrary::Poll(World& world, ReloadReport& report) {
  // A clean build removes the library for a while, which is no fault.
  if (!watcher_.Poll() || !platform::FileStamp::Of(path_).Exists()) return;
  const Result<std::string> file = platform::ReadFile(path_, kMaxLibraryBytes);
  if (!watcher_.Confirm()) return;
  if (!file) return report.status.Add(file);
  const std::size_t hash = std::hash<std::string>()(*file);
  if (hash == running_) return;
  if (const Status suitable = Check(*file); !suitable) return report.status.Add(suitable);
  const Result<const detail::SystemList*> systems = Load(*file);
  if (!systems) return report.status.Add(systems);

  const Status swapped = SwapSystems(world, module_, **systems);
  report.status.Add(swapped);
  if (!swapped) {
    return report.status.Add(Refusal(Code::kSystemsAtFault,
                                     "the systems of this library have the faults above",
                                     "mend those and build it again"));
  }
  running_ = hash;
  report.modules.emplace_back(module_.name);
}

}  // namespace warren::reload
