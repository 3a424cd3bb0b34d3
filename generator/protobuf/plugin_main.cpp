#include <google/protobuf/compiler/code_generator.h>
#include <google/protobuf/compiler/plugin.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream.h>

#include <cstdio>
#include <memory>

#include "generator/plugin/plugin.h"
#include "generator/protobuf/read_descriptors.h"

namespace warren::generator {
namespace {

namespace pb = google::protobuf;

class Generator : public pb::compiler::CodeGenerator {
 public:
  std::uint64_t GetSupportedFeatures() const override { return FEATURE_PROTO3_OPTIONAL; }

  bool Generate(const pb::FileDescriptor* file, const std::string& parameter,
                pb::compiler::GeneratorContext* context, std::string* error) const override {
    return GenerateAll({file}, parameter, context, error);
  }

  bool GenerateAll(const std::vector<const pb::FileDescriptor*>& files,
                   const std::string& parameter, pb::compiler::GeneratorContext* context,
                   std::string* error) const override {
    const Result<std::vector<OutputFile>> outputs = RunPlugin(
        parameter, [&](Model& model, Report& report) { ReadDescriptors(files, model, report); });
    std::fputs(outputs.ToString().c_str(), stderr);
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

}  // namespace
}  // namespace warren::generator

int main(int argc, char** argv) {
  const warren::generator::Generator generator;
  return google::protobuf::compiler::PluginMain(argc, argv, &generator);
}
