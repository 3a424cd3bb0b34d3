#include "system_library.h"

#include <cxxabi.h>
#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <memory>

#include "codes.h"
#include "layouts.h"
#include "library_format.h"
#include "warren/detail/files.h"
#include "warren/detail/system_swap.h"

namespace warren::reload {
namespace {

constexpr std::size_t kMostLayoutFaults = 20;

/// Why the last `dlopen` or `dlsym` failed, with a missing symbol as the source spells it.
std::string LoaderError() {
  constexpr std::string_view kUndefined = "undefined symbol: ";
  const char* error = dlerror();
  std::string text = error != nullptr ? error : "it has no systems";
  const std::size_t at = text.find(kUndefined);
  if (at == std::string::npos) return text;
  const std::string symbol = text.substr(at + kUndefined.size());
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return "it uses " + (name ? name.get() : symbol) + ", which the running program lacks";
}

/// Creates a file of a new name, beside the library if it can. Empty on failure.
std::string ReserveCopy(const std::filesystem::path& library) {
  std::error_code error;
  const std::string name = "." + library.filename().string() + ".XXXXXX";
  for (const auto& folder : {library.parent_path(), std::filesystem::temp_directory_path(error)}) {
    std::string path = (folder / name).string();
    const int descriptor = mkstemp(path.data());
    if (descriptor < 0) continue;
    close(descriptor);
    return path;
  }
  return {};
}

}  // namespace

SystemLibrary::SystemLibrary(const detail::ModuleInfo& module, const std::string& path,
                             double settle_seconds)
    : module_(module),
      path_(path.empty() ? module.library : path),
      watcher_({.files = {path_}}, settle_seconds) {
  // The build links the program last, so it has the code of any library that is not newer.
  const bool newer = FileStamp::Of(path_).modified > FileStamp::Of("/proc/self/exe").modified;
  if (newer || !path.empty()) watcher_.Trigger();
}

SystemLibrary::~SystemLibrary() {
  for (const std::string& copy : copies_) unlink(copy.c_str());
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
  if (copy.empty() || !detail::ReplaceFile(copy, file)) {
    return Refusal(Code::kCannotLoad,
                   "this library cannot be copied, to its own folder or the temporary one",
                   "make room and build it again");
  }
  // It is never closed: queued commands and RuntimeData may point into it.
  void* library = dlopen(copy.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* systems = library != nullptr ? dlsym(library, "warren_systems") : nullptr;
  if (systems == nullptr) {
    return Refusal(Code::kCannotLoad, "this library cannot be loaded: " + LoaderError(),
                   "undo that or restart the program");
  }
  return *static_cast<const detail::SystemList* const*>(systems);
}

void SystemLibrary::Poll(World& world, ReloadReport& report) {
  // A clean build removes the library for a while, which is no fault.
  if (!watcher_.Poll() || !FileStamp::Of(path_).Exists()) return;
  const Result<std::string> file = detail::ReadFile(path_, kMaxLibraryBytes);
  if (!watcher_.Confirm()) return;
  if (!file) return report.status.Add(file);
  const std::size_t hash = std::hash<std::string>()(*file);
  if (hash == running_) return;
  if (const Status suitable = Check(*file); !suitable) return report.status.Add(suitable);
  const Result<const detail::SystemList*> systems = Load(*file);
  if (!systems) return report.status.Add(systems);

  const Status swapped = detail::SwapSystems(world, module_, **systems);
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
