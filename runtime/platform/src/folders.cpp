#include "warren/platform/folders.h"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <set>

#include "warren/errors.h"
#include "warren/platform/file_system.h"

namespace warren::platform {
namespace {

namespace fs = std::filesystem;

class FolderWalker {
 public:
  FolderWalker(std::span<const std::string_view> extensions,
               FunctionRef<void(const std::string&)> entering)
      : extensions_(extensions), entering_(entering) {}

  std::vector<FolderListing> Walk(std::span<const std::string> roots) {
    std::vector<FolderListing> listings(roots.size());
    for (std::size_t i = 0; i < roots.size(); ++i) {
      const Path real = RealPath(roots[i]);
      Read({&listings[i], real, roots[i], "", real}, /*linked=*/false);
    }
    // Links wait for all else, so that adding one never renames a file that needs none.
    for (; !links_.empty(); links_.pop_front()) Read(links_.front(), /*linked=*/true);
    for (FolderListing& listing : listings) {
      std::sort(listing.files.begin(), listing.files.end(),
                [](const auto& a, const auto& b) { return a.name < b.name; });
    }
    return listings;
  }

 private:
  struct Folder {
    FolderListing* listing;
    Path real_root;
    Path path;
    /// What the names of its files start with.
    std::string prefix;
    /// Its path without links.
    Path real;
  };

  void Read(const Folder& folder, bool linked) {
    if (!seen_.insert(folder.real.Text()).second && linked) {
      folder.listing->aliases.push_back({folder.prefix, folder.path.Text()});
      return;
    }
    folder.listing->folders.push_back({folder.prefix, folder.path.Text()});
    if (entering_) entering_(folder.path.Text());
    std::vector<fs::directory_entry> entries;
    std::error_code error;
    for (fs::directory_iterator each(folder.path.Native(), error), end; !error && each != end;
         each.increment(error)) {
      // Editors and file managers leave hidden files of their own.
      if (!Path::FromNative(each->path()).Name().starts_with('.')) entries.push_back(*each);
    }
    if (error) {
      folder.listing->failure =
          folder.prefix.empty() ? error.message() : Cat(folder.prefix, ": ", error.message());
    }
    std::sort(entries.begin(), entries.end());
    for (const fs::directory_entry& entry : entries) Add(folder, entry, linked);
  }

  void Add(const Folder& parent, const fs::directory_entry& entry, bool linked) {
    const Path path = Path::FromNative(entry.path());
    const std::string name = parent.prefix + path.Name();
    std::error_code error;
    const bool is_folder = entry.is_directory(error);
    // An entry does not know that it is a junction.
    const bool is_link = is_folder ? IsLink(path) : entry.is_symlink(error);
    if (is_folder) {
      Folder folder = {parent.listing, parent.real_root, path, name + '/',
                       is_link ? RealPath(path) : parent.real / path.Name()};
      if (!is_link) {
        Read(folder, linked);
      } else if (!parent.real.IsWithin(folder.real) && !parent.real_root.IsWithin(folder.real)) {
        links_.push_back(std::move(folder));
      }
      return;
    }
    if (is_link && !entry.exists(error)) {
      parent.listing->broken_links.push_back(path.Text());
      // It is named as a folder is, whose files would be missed.
      if (path.Extension().empty()) {
        parent.listing->failure = Cat("the link ", name, " leads nowhere; mend it or remove it");
      }
    }
    const auto matches = [&](std::string_view extension) { return HasExtension(name, extension); };
    if (extensions_.empty() || std::any_of(extensions_.begin(), extensions_.end(), matches)) {
      parent.listing->files.push_back({name, path.Text()});
    }
  }

  std::span<const std::string_view> extensions_;
  FunctionRef<void(const std::string&)> entering_;
  std::set<std::string> seen_;
  std::deque<Folder> links_;
};

}  // namespace

bool HasExtension(std::string_view path, std::string_view extension) {
  return path.size() >= extension.size() &&
         EqualIgnoringCase(path.substr(path.size() - extension.size()), extension);
}

std::vector<FolderListing> ListFolders(std::span<const std::string> folders,
                                       std::span<const std::string_view> extensions,
                                       FunctionRef<void(const std::string&)> entering) {
  return FolderWalker(extensions, entering).Walk(folders);
}

}  // namespace warren::platform
