#include "generator/stubs/stubs.h"

#include <algorithm>

#include "generator/emit/emit.h"
#include "generator/emit/hooks.h"
#include "generator/model/cpp_names.h"
#include "generator/model/report.h"
#include "generator/stubs/definitions.h"
#include "warren/platform/file_system.h"
#include "warren/platform/files.h"
#include "warren/platform/folders.h"

namespace warren::generator {
namespace {

using platform::Path;

constexpr std::size_t kMaxCodeSize = std::size_t{256} << 20;

constexpr std::string_view kCppExtensions[] = {".cpp", ".cc",  ".cxx", ".h",
                                               ".hpp", ".hxx", ".hh",  ".inl"};

/// Where new code goes: at the end, or inside the include guard that ends there.
std::size_t EndOfCode(std::string_view code) {
  const std::size_t endif = code.rfind("\n#endif");
  const bool is_guarded = endif != std::string_view::npos &&
                          code.find("#pragma once") == std::string_view::npos &&
                          code.find("#ifndef") != std::string_view::npos &&
                          Trim(code.substr(endif)).find('\n') == std::string_view::npos;
  return is_guarded ? endif + 1 : code.size();
}

class Planner {
 public:
  void Scan(const std::string& folder) {
    if (!platform::Exists(folder)) return;
    const platform::FolderListing listing =
        platform::ListFolders({&folder, 1}, kCppExtensions).front();
    for (const auto& [name, path] : listing.files) {
      // A generated header declares every hook, and defines none.
      if (!name.ends_with(".warren.h") && platform::IsRegularFile(path)) {
        definitions_.Scan(Read(path));
      }
    }
    if (!listing.failure.empty()) {
      report_.Error("W0906", {}, Cat("cannot read '", folder, "': ", listing.failure));
    }
  }

  void AddHooks(const File& file, const std::string& folder) {
    std::vector<Hook> hooks = HooksOf(file);
    std::erase_if(hooks,
                  [&](const Hook& hook) { return definitions_.Has(hook.name, *hook.component); });
    if (hooks.empty()) return;
    Printer out;
    out.EnterNamespace("warren");
    for (const Hook& hook : hooks) PrintHookStub(out, hook);
    std::string& code = Open(Path(folder) / Cat(WithoutProtoExtension(file.name), ".hooks.cpp"));
    if (code.empty()) code = HookFileComment(file) + "\n";
    Insert(code, code.size(), file, out.Finish());
  }

  void AddRuntimeData(const File& file, const std::string& folder) {
    const auto header = std::find_if(file.includes.begin(), file.includes.end(),
                                     [](const std::string& name) { return name[0] != '<'; });
    if (header == file.includes.end()) return;
    const Path relative = Path(*header).Normal();
    if (relative.HasRoot() || relative.LeadsUp()) {
      report_.Error(
          "W0906", file.options.Find("include")->place,
          Cat("'", *header, "' is outside '", folder, "'; name it from an include folder"));
      return;
    }
    Printer out;
    const bool has_hooks = file.HasHooks();
    for (const Message& message : file.messages) {
      const bool asks = has_hooks ? message.HasHooks() : message.info.kind == TypeKind::kComponent;
      if (!asks || message.skipped || definitions_.Has("RuntimeData", message)) continue;
      out.EnterNamespace("warren");
      out.Blank();
      out.Line("template <>");
      out.Line("struct RuntimeData<", QualifiedName(message), "> {};");
    }
    const std::string added = out.Finish();
    const Path path = Path(folder) / relative;
    if (added.empty() && platform::Exists(path)) return;
    std::string& code = Open(path);
    if (code.empty()) code = "#pragma once\n\n";
    Insert(code, EndOfCode(code), file, added);
  }

  Result<std::map<std::string, std::string>> Finish() {
    if (report_.Failed()) return report_.Finish();
    return std::move(files_);
  }

 private:
  std::string Read(const std::string& path) {
    Result<std::string> text = platform::ReadFile(path, kMaxCodeSize);
    report_.Add(text);
    return text ? std::move(*text) : std::string();
  }

  std::string& Open(const Path& path) {
    const auto [entry, is_new] = files_.try_emplace(path.Normal().Text());
    if (is_new && platform::Exists(path)) {
      entry->second = Read(entry->first);
    }
    return entry->second;
  }

  static void Insert(std::string& code, std::size_t at, const File& file,
                     const std::string& added) {
    const std::string include = IncludeLine(HeaderName(file));
    code.insert(at, Cat(code[at - 1] == '\n' ? "" : "\n",
                        code.find(include) == std::string::npos ? include + "\n" : "",
                        added.empty() ? "" : "\n", added));
  }

  Definitions definitions_;
  std::map<std::string, std::string> files_;
  Report report_;
};

}  // namespace

Result<std::map<std::string, std::string>> PlanStubs(const Model& model,
                                                     const std::string& source_folder,
                                                     const std::string& header_folder) {
  Planner planner;
  planner.Scan(source_folder);
  if (header_folder != source_folder) planner.Scan(header_folder);
  for (const File& file : model.files) {
    if (!file.requested || file.place.source->origin != Source::Origin::kDisk) continue;
    planner.AddHooks(file, source_folder);
    planner.AddRuntimeData(file, header_folder);
  }
  return planner.Finish();
}

}  // namespace warren::generator
