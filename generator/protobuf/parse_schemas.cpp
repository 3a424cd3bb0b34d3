#include "generator/protobuf/parse_schemas.h"

#include <google/protobuf/compiler/importer.h>
#include <google/protobuf/descriptor_database.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <set>

#include "generator/model/built_in_names.h"
#include "generator/model/strings.h"
#include "generator/protobuf/editions.h"
#include "generator/protobuf/read_descriptors.h"

#if GOOGLE_PROTOBUF_VERSION >= 4022000
#include <absl/log/globals.h>
#endif

namespace warren::generator {
namespace {

namespace pb = google::protobuf;

#if GOOGLE_PROTOBUF_VERSION >= 4022000
using Text = absl::string_view;
#else
using Text = const std::string&;
#endif

/// Protobuf logs a warning for a file without a `syntax` line, which is a valid proto2 file.
class QuietLog {
#if GOOGLE_PROTOBUF_VERSION >= 4022000
 public:
  QuietLog() { absl::SetMinLogLevel(absl::LogSeverityAtLeast::kError); }
  ~QuietLog() { absl::SetMinLogLevel(before_); }

 private:
  absl::LogSeverityAtLeast before_ = absl::MinLogLevel();
#else
  pb::LogSilencer silencer_;
#endif
};

/// Protobuf's message, with the fix where Warren knows it.
std::string WithAdvice(std::string text) {
  if (text.ends_with('.')) text.pop_back();
  if (text.starts_with("Import ")) return text + "; its path must start at an import root";
  const std::vector<std::string_view> parts = Split(text, "\"");
  if (parts.size() != 3) return text;
  const std::string_view name = parts[1];
  if (parts[2] == " is not defined") return text + SuggestBuiltIn(name, {"message", "enum"});
  if (parts[0] == "Option " && parts[2].starts_with(" unknown") && name.starts_with('(')) {
    const std::string advice = SuggestBuiltIn(name.substr(1, name.find(')') - 1), {"extend"});
    if (!advice.empty()) return Cat("Option \"", name, "\" unknown", advice);
  }
  return text;
}

class Files : public pb::compiler::SourceTree, public pb::compiler::MultiFileErrorCollector {
 public:
  Files(Sources& sources, Report& report) : sources_(sources), report_(report) {}

  pb::io::ZeroCopyInputStream* Open(Text name) override {
    const Source& source = sources_.Open(std::string(name));
    report_.Add(source.failure);
    if (source.origin == Source::Origin::kMissing || !source.failure) return nullptr;
    if (const auto word = StartsWithEdition(source.text); word && !kHasEditions) {
      report_.Error(
          "W0101", {&source, word->line, word->column, word->end_column},
          Cat("this Warren is built with protobuf ", GOOGLE_PROTOBUF_VERSION / 1000 % 1000,
              ", which has no editions; build Warren with protobuf 27 or later, or write "
              "syntax = \"proto2\" or \"proto3\""));
      need_editions_.emplace(name);
      return nullptr;
    }
    return new pb::io::ArrayInputStream(source.text.data(), static_cast<int>(source.text.size()));
  }

#if GOOGLE_PROTOBUF_VERSION >= 4022000
  void RecordError(Text name, int line, int column, Text message) override {
#else
  void AddError(Text name, int line, int column, Text message) override {
#endif
    const Source& source = sources_.Open(std::string(name));
    // A missing file is reported where it is imported.
    if (source.origin == Source::Origin::kMissing || !source.failure) return;
    // A file that imports one with an edition would only repeat that fault in other words.
    const std::vector<std::string_view> parts = Split(message, "\"");
    if (parts.size() == 3 && parts[0] == "Import " && need_editions_.contains(parts[1])) {
      need_editions_.emplace(name);
    }
    if (need_editions_.contains(name)) return;
    report_.Error("W0101", {&source, line, column, column + 1}, WithAdvice(std::string(message)));
  }

 private:
  Sources& sources_;
  Report& report_;
  std::set<std::string, std::less<>> need_editions_;
};

}  // namespace

void ParseSchemas(std::span<const std::string> names, Model& model, Report& report) {
  const QuietLog quiet;
  Files files(model.sources, report);
  // The library holds descriptor.proto and the well-known types.
  pb::DescriptorPoolDatabase library(*pb::DescriptorPool::generated_pool());
  pb::compiler::SourceTreeDescriptorDatabase database(&files, &library);
  database.RecordErrorsTo(&files);
  const pb::DescriptorPool pool(&database, database.GetValidationErrorCollector());

  std::vector<const pb::FileDescriptor*> parsed;
  for (const std::string& name : names) {
    if (const pb::FileDescriptor* file = pool.FindFileByName(name)) {
      parsed.push_back(file);
    } else if (model.sources.Open(name).origin == Source::Origin::kMissing) {
      report.Error(
          "W0102", {},
          Cat("no import root has ", name,
              "; check the roots, or if it has been renamed, change PROTOS and run CMake again"));
    }
  }
  ReadDescriptors(parsed, model, report);
}

}  // namespace warren::generator
