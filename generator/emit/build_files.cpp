#include "generator/emit/emit.h"
#include "generator/emit/printer.h"

namespace warren::generator {
namespace {

std::string EscapeForMake(std::string_view path) {
  std::string escaped;
  for (const char c : path) {
    if (c == ' ' || c == '#') escaped += '\\';
    if (c == '$') escaped += '$';
    escaped += c;
  }
  return escaped;
}

}  // namespace

std::string EmitFileIndex(const Model& model, std::string_view symbol) {
  Printer out;
  out.Line(Banner("a module's schemas"));
  out.Line(IncludeLine("warren/reflection.h"));
  std::vector<std::string> tables;
  for (const File& file : model.files) {
    if (!file.requested) continue;
    out.EnterNamespace(file.cpp_namespace);
    out.Line("extern const ::warren::FileInfo ", file.cpp_name, ";");
    tables.push_back(Cat("&", file.cpp_namespace, "::", file.cpp_name));
  }
  out.EnterNamespace("warren::detail");
  out.Blank();
  out.Line("constexpr const FileInfo* ", symbol, "_array[] = {", Join(tables, ", "), "};");
  out.Line("extern constinit const std::span<const FileInfo* const> ", symbol, " = ", symbol,
           "_array;");
  return out.Finish();
}

std::string EmitDepfile(std::string_view target, std::span<const std::string> inputs) {
  std::string rule = EscapeForMake(target) + ":";
  for (const std::string& input : inputs) rule += " \\\n  " + EscapeForMake(input);
  return rule + "\n";
}

}  // namespace warren::generator
