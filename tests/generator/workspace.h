#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace warren::test {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// A temporary folder, with a space in its name, that programs are run in.
class Workspace {
 public:
  Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  std::string Path(std::string_view name) const { return (root_ / name).generic_string(); }
  bool Has(std::string_view name) const { return std::filesystem::exists(root_ / name); }
  std::string Read(std::string_view name) const;
  void Write(std::string_view name, std::string_view text) const;
  void CopyIn(const std::filesystem::path& folder, std::string_view name) const;

  Outcome Run(const std::vector<std::string>& words) const;
  Outcome Warren(std::vector<std::string> words) const;
  /// With the plugin, Warren's import root, and `out/` for the output.
  Outcome Protoc(std::vector<std::string> words) const;
  /// The build's compiler, with the runtime's headers, `out/`, and every warning an error.
  Outcome Compile(std::vector<std::string> words) const;
  /// The same with the other of g++ and clang++, which `HasOtherCompiler` says there is.
  Outcome CompileWithOther(std::vector<std::string> words) const;

 private:
  std::filesystem::path base_;
  std::filesystem::path root_;
};

bool HasOtherCompiler();
std::string ProtocPath();

/// A path in the checkout.
std::filesystem::path SourcePath(std::string_view name);

/// The files below a folder, from that folder, sorted.
std::vector<std::string> FilesBelow(const std::filesystem::path& folder,
                                    std::string_view extension = {});

/// Compares with a file under `tests/golden`, or rewrites it when `WARREN_UPDATE_GOLDEN` is set.
void ExpectGolden(std::string_view name, const std::string& actual);

}  // namespace warren::test
