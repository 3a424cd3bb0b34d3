#pragma once

#include <chrono>
#include <cstddef>
#include <future>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "warren/template_edit.h"

namespace warren::inspector {

class Session;

/// Keeps copies of the templates' files as they would be with the unsaved edits, so that those
/// outlast the process. The copies go in a temporary folder, below their originals' whole paths.
class Recovery {
 public:
  explicit Recovery(Session& session) : session_(session) {}

  /// Brings the copies up to date, on another thread, once the edits have paused.
  void Poll();
  /// Starts on that without waiting for a pause.
  void Begin();
  /// Brings them up to date now, and reports where they are.
  void Finish();

 private:
  struct Copies {
    /// Empty while there are none.
    std::string folder;
    /// Those that are in the folder, by the template that was edited.
    std::map<std::string, std::vector<FileChange>> files;
    /// Why some edits have no copy.
    Status faults;
  };
  using Edits = std::vector<std::pair<Template, TemplateEdit>>;
  using Revisions = std::pair<std::size_t, std::size_t>;

  static Copies Update(Copies earlier, const Edits& edits,
                       const std::vector<ModuleTemplates>& sources);
  void Launch(Copies earlier);

  Session& session_;
  Revisions seen_;
  std::chrono::steady_clock::time_point seen_at_;
  Revisions copied_;
  std::future<Copies> copies_;
};

}  // namespace warren::inspector
