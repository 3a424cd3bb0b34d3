#include "editing/recovery.h"

#include <vector>

#include "codes.h"
#include "session.h"
#include "warren/platform/file_system.h"
#include "warren/platform/files.h"
#include "warren/reload.h"

namespace warren::inspector {
namespace {

constexpr std::chrono::seconds kPause(1);

Status Copy(const FileChange& file, std::string& folder) {
  if (folder.empty()) {
    folder = platform::CreateUniqueFolder((platform::TemporaryFolder() / "warren-unsaved-").Text())
                 .value_or("");
  }
  if (folder.empty())
    return Error(Code::kUnsaved, "there is no temporary folder for unsaved edits");
  const auto below = platform::AbsolutePath(file.path).Normal().Native().relative_path();
  return platform::StoreFile((folder / platform::Path::FromNative(below)).Text(), file.after);
}

}  // namespace

void Recovery::Poll() {
  const auto now = std::chrono::steady_clock::now();
  const Revisions revisions = session_.Revisions();
  if (std::exchange(seen_, revisions) != revisions) seen_at_ = now;
  if (now - seen_at_ < kPause && !session_.ledger.All().empty()) return;
  if (!copies_.valid() || copies_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
    Begin();
}

void Recovery::Begin() {
  // Looking at the past does not take back the edits that were made since.
  if (session_.ledger.Position() != Ledger::kPresent) return;
  if (std::exchange(copied_, session_.Revisions()) == session_.Revisions()) return;
  if (!copies_.valid() && session_.ledger.All().empty()) return;
  std::vector<std::pair<Template, TemplateEdit>> edits;
  for (const auto& [name, batch] : session_.GetUnsaved().batches)
    edits.emplace_back(*FindTemplate(session_.world, name), batch.edit).second.into = name;
  copies_ = std::async(std::launch::async, [earlier = copies_.valid() ? copies_.get() : Copies(),
                                            edits = std::move(edits),
                                            sources = TemplateSourcesOf(session_.world)] {
    Copies copies;
    Status written;
    for (const auto& [edited, edit] : edits) {
      Result<PlannedEdit> planned = PlanEdit(sources, edited, edit);
      std::vector<FileChange>& files = copies.files[edited.name];
      if (planned) {
        files = std::move(planned->files);
      } else {
        copies.faults.Add(Error(Code::kUnsaved, "the last edits of '", edited.name,
                                "' could not be kept: ", planned.Diagnostics().front().message));
        // Here and below, a copy of earlier edits is better than none.
        if (earlier.files.contains(edited.name)) files = earlier.files.at(edited.name);
      }
      for (const FileChange& file : files) written.Add(Copy(file, copies.folder));
    }
    std::string superseded = earlier.folder;
    if (!written && !earlier.folder.empty()) {
      std::swap(superseded, copies.folder);
      copies.files = earlier.files;
    }
    if (!superseded.empty()) platform::RemoveAll(superseded);
    if (!written) {
      copies.faults.Add(Error(Code::kUnsaved, "the last edits could not be kept: ",
                              written.Diagnostics().front().message));
    }
    return copies;
  });
}

void Recovery::Finish() {
  Begin();
  if (!copies_.valid()) return;
  const Copies copies = copies_.get();
  World& world = session_.world;
  if (!copies.folder.empty()) {
    world.Report(AsWarning(Error(Code::kUnsaved, "the inspector's edits were not saved; ",
                                 "to keep them, copy the files in ", copies.folder,
                                 " over their originals")));
  }
  for (const Diagnostic& fault : copies.faults.Diagnostics()) world.Report(AsWarning(fault));
}

}  // namespace warren::inspector
