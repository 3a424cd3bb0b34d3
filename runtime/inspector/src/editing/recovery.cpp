#include "editing/recovery.h"

#include <vector>

#include "codes.h"
#include "editing/unsaved.h"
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

Recovery::Revisions Recovery::Now() const { return {ledger_.Revision(), TemplateRevision(world_)}; }

void Recovery::Poll() {
  // Looking at the past does not take back the edits that were made since.
  if (ledger_.Position() != Ledger::kPresent) return;
  const auto now = std::chrono::steady_clock::now();
  if (std::exchange(seen_, Now()) != Now()) seen_at_ = now;
  if (seen_ == copied_ || (now - seen_at_ < kPause && !ledger_.All().empty())) return;
  if (!copies_.valid() || copies_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
    Begin();
}

void Recovery::Begin() {
  copied_ = Now();
  if (!copies_.valid() && ledger_.All().empty()) return;
  std::vector<std::pair<Template, TemplateEdit>> edits;
  for (auto& [name, batch] : Unsaved::Of(world_, ledger_).batches) {
    batch.edit.into = name;
    edits.emplace_back(*FindTemplate(world_, name), std::move(batch.edit));
  }
  copies_ = std::async(std::launch::async, [earlier = copies_.valid() ? copies_.get() : Copies(),
                                            edits = std::move(edits),
                                            sources = TemplateSourcesOf(world_)]() mutable {
    Copies copies;
    for (const auto& [edited, edit] : edits) {
      Result<PlannedEdit> planned = PlanEdit(sources, edited, edit);
      if (!planned) {
        copies.faults.Add(Error(Code::kUnsaved, "the last edits of '", edited.name,
                                "' could not be kept: ", planned.Diagnostics().front().message));
      }
      // A copy of earlier edits is better than none.
      std::vector<FileChange>& files = copies.files[edited.name];
      files = std::move(planned ? planned->files : earlier.files[edited.name]);
      for (const FileChange& file : files) copies.faults.Add(Copy(file, copies.folder));
    }
    if (!earlier.folder.empty()) platform::RemoveAll(earlier.folder);
    return copies;
  });
}

void Recovery::Finish() {
  if (ledger_.Position() == Ledger::kPresent && Now() != copied_) Begin();
  if (!copies_.valid()) return;
  const Copies copies = copies_.get();
  if (!copies.folder.empty()) {
    world_.Report(AsWarning(Error(Code::kUnsaved, "the inspector's edits were not saved; ",
                                  "to keep them, copy the files in ", copies.folder,
                                  " over their originals")));
  }
  for (const Diagnostic& fault : copies.faults.Diagnostics()) world_.Report(AsWarning(fault));
}

}  // namespace warren::inspector
