#include "generator/plugin/plugin.h"

#include "generator/emit/emit.h"
#include "generator/emit/hooks.h"
#include "generator/model/resolve.h"
#include "generator/plugin/protoc_roots.h"
#include "warren/platform/files.h"

namespace warren::generator {
namespace {

struct Parameters {
  std::vector<std::string> roots;
  /// The output whose dependencies are written beside it, to the same name plus `.d`.
  std::string depfile_for;
  /// Asks for a module's index of files, under this symbol, in place of the usual outputs.
  std::string index;
};

Parameters ParseParameters(std::string_view text, Report& report) {
  Parameters parameters;
  std::string* value = nullptr;
  for (const std::string_view piece : Split(text, ",")) {
    if (text.empty()) break;
    const std::size_t equals = piece.find('=');
    const std::string_view key = piece.substr(0, equals);
    if (equals == std::string_view::npos && value != nullptr) {
      *value += Cat(",", piece);  // Protoc joins parameters with commas, which a path may hold too.
      continue;
    }
    value = equals == std::string_view::npos ? nullptr
            : key == "proto_path"            ? &parameters.roots.emplace_back()
            : key == "depfile_for"           ? &parameters.depfile_for
            : key == "index"                 ? &parameters.index
                                             : nullptr;
    if (value != nullptr) {
      *value = piece.substr(equals + 1);
    } else {
      report.Error(
          "W0121", {},
          Cat("protoc-gen-warren has no parameter '", piece, "'; it takes proto_path=DIR"));
    }
  }
  if (parameters.roots.empty()) parameters.roots = ProtocImportRoots();
  return parameters;
}

/// A build runs the plugin once for each file, and should hear each warning once.
Status WithoutOthersWarnings(const Status& status, Model& model, bool is_index) {
  const auto is_requested = [&](const std::string& path) {
    for (const File& file : model.files) {
      const Source& source = *file.place.source;
      if (file.requested &&
          (path == source.path || path == model.sources.OpenOptionsOf(source).path)) {
        return true;
      }
    }
    return false;
  };
  Status kept;
  for (const Diagnostic& diagnostic : status.Diagnostics()) {
    if (diagnostic.severity == Severity::kError ||
        (!is_index && is_requested(diagnostic.location.file))) {
      kept.Add(diagnostic);
    }
  }
  return kept;
}

std::vector<OutputFile> EmitSources(const Model& model) {
  std::vector<OutputFile> outputs;
  for (const File& file : model.files) {
    if (!file.requested) continue;
    const std::string_view stem = WithoutProtoExtension(file.name);
    outputs.push_back({HeaderName(file), EmitHeader(file)});
    outputs.push_back({Cat(stem, ".warren.cpp"), EmitTables(file)});
    if (file.HasHooks()) outputs.push_back({Cat(stem, ".hooks.cpp.stub"), EmitHookStubs(file)});
  }
  return outputs;
}

}  // namespace

Result<std::vector<OutputFile>> RunPlugin(std::string_view parameter,
                                          FunctionRef<void(Model&, Report&)> read) {
  Report report;
  const Parameters parameters = ParseParameters(parameter, report);
  // Protoc read even Warren's own schemas from the disk.
  Model model(Sources(parameters.roots, {}));
  read(model, report);
  for (const File& file : model.files) {
    if (file.place.source->origin != Source::Origin::kMissing) continue;
    if (file.name.starts_with("google/protobuf/")) continue;
    report.Warning("W0122", file.place,
                   "the plugin cannot find this file, so any .options file beside it goes unread; "
                   "pass --warren_opt=proto_path=DIR for each import root");
  }
  ResolveModel(model, report);
  const std::string& target = parameters.depfile_for;
  if (!report.Failed() && !target.empty()) {
    report.Add(platform::StoreFile(target + ".d", EmitDepfile(target, model.sources.PathsRead())));
  }
  const std::string& index = parameters.index;
  const Status status = WithoutOthersWarnings(report.Finish(), model, !index.empty());
  if (!status) return status;
  if (index.empty()) return {EmitSources(model), status};
  return std::vector<OutputFile>{{index + ".cpp", EmitFileIndex(model, index)}};
}

}  // namespace warren::generator
