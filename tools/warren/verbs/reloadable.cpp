// The three steps that the build takes for a RELOADABLE module.

#include "generator/emit/emit.h"
#include "generator/emit/printer.h"
#include "generator/load/load_schema.h"
#include "runtime/reload/src/library_format.h"
#include "tools/warren/console.h"
#include "tools/warren/layouts/layout_probe.h"
#include "tools/warren/verb.h"
#include "warren/errors.h"
#include "warren/platform/files.h"

namespace warren::command {
namespace {

constexpr Flag kImportRoot = {.name = "--import-root",
                              .value = "DIR",
                              .help = "Where schemas are looked up",
                              .repeatable = true};
constexpr Flag kProbedSchema = {.name = "--schema",
                                .value = "NAME",
                                .help = "A schema whose types count, as it is imported",
                                .repeatable = true};

Result<generator::LoadedSchema> LoadProbedSchemas(const Arguments& arguments) {
  return generator::LoadSchemaFiles(arguments.All(kImportRoot), arguments.All(kProbedSchema));
}

Exit WriteProbe(const Arguments& arguments) {
  const auto loaded = LoadProbedSchemas(arguments);
  if (!loaded) return Report(loaded);
  const std::string& output = arguments.operands[0];
  Status status = platform::StoreFile(
      output + ".d", generator::EmitDepfile(output, loaded->model.sources.PathsRead()));
  if (status) status = platform::StoreFile(output, EmitLayoutProbe(loaded->model));
  return Report(status);
}

std::string EmitLayouts(std::string_view layouts, std::string_view symbol) {
  constexpr std::size_t kBytesPerLine = 64;
  generator::Printer out;
  out.Line(generator::Banner("a module's layout probe"));
  out.EnterNamespace("warren::detail");
  out.Open("extern const char ", symbol, "[] =");
  for (std::size_t at = 0; at < layouts.size(); at += kBytesPerLine) {
    out.Line(generator::Quote(layouts.substr(at, kBytesPerLine)));
  }
  out.Close(";");
  return out.Finish();
}

Exit ReadProbe(const Arguments& arguments) {
  const auto loaded = LoadProbedSchemas(arguments);
  if (!loaded) return Report(loaded);
  const std::string& probe = arguments.operands[0];
  const std::optional<std::string> layouts = DescribeLayouts(loaded->model, probe);
  if (!layouts) {
    return Report(At(
        {probe},
        Error(
            "W0560",
            "RELOADABLE cannot read the layouts of the module's types from this "
            "file, which should hold plain DWARF; build with g++ or clang, and with a Warren that "
            "was built with libdwarf, or leave RELOADABLE out")));
  }
  const std::string& stem = arguments.operands[2];
  Status status = platform::StoreFile(stem + ".txt", *layouts);
  status.Add(platform::StoreFile(stem + ".cpp", EmitLayouts(*layouts, arguments.operands[1])));
  return Report(status);
}

Exit Label(const Arguments& arguments) {
  Result<std::string> library = platform::ReadFile(arguments.operands[0], reload::kMaxLibraryBytes);
  if (!library) return Report(library);
  const auto layouts = platform::ReadFile(arguments.operands[2], reload::kMaxLibraryBytes);
  if (!layouts) return Report(layouts);
  return Report(platform::StoreFile(
      arguments.operands[3],
      reload::LabelLibrary(std::move(*library), arguments.operands[1], *layouts)));
}

const Registration kWriteProbe({
    .name = "write-layout-probe",
    .operands = "OUT.cpp",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Write C++ that mentions every type of a module, for warren_add_module",
    .flags = {kImportRoot, kProbedSchema},
    .examples = {"warren write-layout-probe probe.cpp --schema warren/components.proto"},
    .hidden = true,
    .run = WriteProbe,
});

const Registration kReadProbe({
    .name = "read-layout-probe",
    .operands = "PROBE.o SYMBOL STEM",
    .min_operands = 3,
    .max_operands = 3,
    .summary = "Write the layouts in a compiled probe as text and as C++, for warren_add_module",
    .flags = {kImportRoot, kProbedSchema},
    .examples = {"warren read-layout-probe probe.o tanks tanks --schema warren/components.proto"},
    .hidden = true,
    .run = ReadProbe,
});

const Registration kLabel({
    .name = "label-library",
    .operands = "LIBRARY MODULE LAYOUTS.txt OUT",
    .min_operands = 4,
    .max_operands = 4,
    .summary = "Copy a library of systems with its checksum and layouts, for warren_add_module",
    .examples = {"warren label-library linked.so tanks tanks.txt tanks.systems.so"},
    .hidden = true,
    .run = Label,
});

}  // namespace
}  // namespace warren::command
