#include <google/protobuf/compiler/code_generator.h>
#include <google/protobuf/compiler/plugin.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream.h>

#include <memory>

#include "generator/model/resolve.h"
#include "generator/plugin/plugin.h"
#include "generator/protobuf/parse_schemas.h"
#include "generator/protobuf/read_descriptors.h"
#include "warren/platform/process.h"
#include "warren/platform/terminal.h"

namespace warren::generator {
namespace {

namespace pb = google::protobuf;

class Generator : public pb::compiler::CodeGenerator {
 public:
#if GOOGLE_PROTOBUF_VERSION >= 5027000
  std::uint64_t GetSupportedFeatures() const override {
    return FEATURE_PROTO3_OPTIONAL | FEATURE_SUPPORTS_EDITIONS;
  }
  pb::Edition GetMinimumEdition() const override { return pb::EDITION_PROTO2; }
#if GOOGLE_PROTOBUF_VERSION >= 6032000
  pb::Edition GetMaximumEdition() const override { return pb::EDITION_2024; }
#else
  pb::Edition GetMaximumEdition() const override { return pb::EDITION_2023; }
#endif
#else
  std::uint64_t GetSupportedFeatures() const override { return FEATURE_PROTO3_OPTIONAL; }
#endif

  bool Generate(const pb::FileDescriptor* file, const std::string& parameter,
                pb::compiler::GeneratorContext* context, std::string* error) const override {
    return GenerateAll({file}, parameter, context, error);
  }

  bool GenerateAll(const std::vector<const pb::FileDescriptor*>& files,
                   const std::string& parameter, pb::compiler::GeneratorContext* context,
                   std::string* error) const override {
    const Result<std::vector<OutputFile>> outputs = RunPlugin(
        parameter, [&](Model& model, Report& report) { ReadDescriptors(files, model, report); });
    platform::WriteErrors(outputs.ToString());
    if (!outputs) {
      *error = "nothing was generated";
      return false;
    }
    for (const OutputFile& output : *outputs) {
      const std::unique_ptr<pb::io::ZeroCopyOutputStream> stream(context->Open(output.name));
      pb::io::CodedOutputStream(stream.get()).WriteString(output.text);
    }
    return true;
  }
};

/// `--parse -IROOT... NAME...`. Protoc stops at a fault in a schema before it runs a plugin, and
/// gives no hint, so a build runs this first.
int Parse(std::span<const std::string> words) {
  std::vector<std::string> roots;
  std::vector<std::string> names;
  for (const std::string_view word : words) {
    if (word.starts_with("-I")) {
      roots.emplace_back(word.substr(2));
    } else {
      names.emplace_back(word);
    }
  }
  Report report;
  Model model(Sources(roots, {}));
  ParseSchemas(names, model, report);
  if (!report.Failed()) return 0;
  ResolveModel(model, report);
  platform::WriteErrors(report.Finish().ToString());
  return 1;
}

}  // namespace
}  // namespace warren::generator

int main(int argc, char** argv) {
  const std::vector<std::string> words = warren::platform::Arguments(argc, argv);
  if (!words.empty() && words[0] == "--parse") {
    return warren::generator::Parse(std::span(words).subspan(1));
  }
  const warren::generator::Generator generator;
  return google::protobuf::compiler::PluginMain(argc, argv, &generator);
}
