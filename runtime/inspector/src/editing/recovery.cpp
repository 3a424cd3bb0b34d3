#include "editing/recovery.h"

#include <algorithm>
#include <set>
#include <vector>

#include "codes.h"
#include "session.h"
#include "warren/platform/file_system.h"
#include "warren/platform/files.h"
#include "warren/reload.h"

namespace warren::inspector {
namespace {

constexpr std::chrono::seconds kPause(1);

std::string PathOfCopy(const FileChange& file, const std::string& folder) {
  const auto below = platform::AbsolutePath(file.path).Normal().Native().relative_path();
  return (folder / platform::Path::FromNative(below)).Text();
}

/// A failure leaves any earlier copy of the file as it was.
Status Copy(const FileChange& file, std::string& folder) {
  if (folder.empty()) {
    folder = platform::CreateUniqueFolder((platform::TemporaryFolder() / "warren-unsaved-").Text())
                 .value_or("");
  }
  if (folder.empty()) return Error(Code::kUnsaved, "there is no temporary folder");
  return platform::StoreFile(PathOfCopy(file, folder), file.after);
}

/// Gives the files that then have a copy. One that cannot be written keeps its `old` copy, unless
/// that would undo a change to the original.
std::vector<FileChange> CopyAll(const std::vector<FileChange>& files,
                                const std::vector<FileChange>& old, std::string& folder,
                                Status& faults) {
  std::vector<FileChange> copied;
  for (const FileChange& file : files) {
    const Status written = Copy(file, folder);
    faults.Add(written);
    const auto same = std::ranges::find(old, file.path, &FileChange::path);
    if (written || (same != old.end() && same->before == file.before))
      copied.push_back(written ? file : *same);
  }
  return copied;
}

}  // namespace

void Recovery::Poll() {
  const auto now = std::chrono::steady_clock::now();
  const Revisions revisions = session_.Revisions();
  if (std::exchange(seen_, revisions) != revisions) seen_at_ = now;
  if (seen_ == copied_ || (now - seen_at_ < kPause && !session_.ledger.All().empty())) return;
  if (!copies_.valid() || copies_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
    Begin();
}

void Recovery::Begin() {
  // Looking at the past does not take back the edits that were made since.
  if (session_.ledger.Position() != Ledger::kPresent) return;
  if (std::exchange(copied_, session_.Revisions()) == session_.Revisions()) return;
  if (!copies_.valid() && session_.ledger.All().empty()) return;
  Launch(copies_.valid() ? copies_.get() : Copies());
}

void Recovery::Launch(Copies earlier) {
  Edits edits;
  for (const auto& [name, batch] : session_.GetUnsaved().batches)
    edits.emplace_back(*FindTemplate(session_.world, name), batch.edit).second.into = name;
  copies_ = std::async(std::launch::async, Update, std::move(earlier), std::move(edits),
                       TemplateSourcesOf(session_.world));
}

Recovery::Copies Recovery::Update(Copies earlier, const Edits& edits,
                                  const std::vector<ModuleTemplates>& sources) {
  Copies copies;
  copies.folder = earlier.folder;
  std::set<std::string> kept;
  for (const auto& [edited, edit] : edits) {
    const std::vector<FileChange>& old = earlier.files[edited.name];
    std::vector<FileChange>& files = copies.files[edited.name];
    const Result<PlannedEdit> planned = PlanEdit(sources, edited, edit);
    Status status = planned;
    // A copy of earlier edits is better than none.
    files = planned ? CopyAll(planned->files, old, copies.folder, status) : old;
    for (const FileChange& file : files) kept.insert(file.path);
    if (status) continue;
    copies.faults.Add(Error(Code::kUnsaved, "the last edits of '", edited.name,
                            "' could not be kept: ", status.Diagnostics().front().message));
  }
  for (const auto& [name, files] : earlier.files) {
    for (const FileChange& file : files) {
      if (!kept.contains(file.path)) platform::RemoveAll(PathOfCopy(file, copies.folder));
    }
  }
  if (kept.empty() && !copies.folder.empty()) platform::RemoveAll(std::exchange(copies.folder, {}));
  return copies;
}

void Recovery::Finish() {
  Begin();
  if (!copies_.valid()) return;
  Copies copies = copies_.get();
  // There may be room by now.
  if (!copies.faults && session_.ledger.Position() == Ledger::kPresent) {
    Launch(std::move(copies));
    copies = copies_.get();
  }
  World& world = session_.world;
  if (!copies.folder.empty()) {
    world.Report(AsWarning(Error(Code::kUnsaved, "the inspector's edits were not saved; ",
                                 "to keep them, copy the files in ", copies.folder,
                                 " over their originals")));
  }
  for (const Diagnostic& fault : copies.faults.Diagnostics()) world.Report(AsWarning(fault));
}

}  // namespace warren::inspector
