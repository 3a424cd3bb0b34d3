#include "generator/emit/hooks.h"

#include "generator/emit/emit.h"
#include "generator/model/cpp_names.h"

namespace warren::generator {
namespace {

void PrintSignature(Printer& out, const Hook& hook, bool is_stub) {
  const std::string type = QualifiedName(*hook.component);
  std::vector<std::string> parameters = {Cat("Component<", type, ">& component")};
  if (hook.name != "OnActivate") parameters.emplace_back("ComponentLoadHandles& handles");
  if (hook.name == "OnLoaded") parameters.emplace_back("bool bWasPreviouslyCalled");
  out.Blank();
  out.Line("template <>");
  out.Line("void ", hook.name, "<", type, ">(");
  for (const std::string& parameter : parameters) {
    const char* end = &parameter != &parameters.back() ? "," : is_stub ? ") {}" : ");";
    out.Line(is_stub ? "    [[maybe_unused]] " : "    ", parameter, end);
  }
}

}  // namespace

std::vector<Hook> HooksOf(const File& file) {
  std::vector<Hook> hooks;
  for (const Message& message : file.messages) {
    if ((message.traits & detail::kOnActivateTrait) != 0) hooks.push_back({&message, "OnActivate"});
    if ((message.traits & detail::kOnLoadedTrait) != 0) hooks.push_back({&message, "OnLoaded"});
    if ((message.traits & detail::kOnDeactivateTrait) != 0) {
      hooks.push_back({&message, "OnDeactivate"});
    }
  }
  return hooks;
}

void PrintHookDeclaration(Printer& out, const Hook& hook) { PrintSignature(out, hook, false); }

void PrintHookStub(Printer& out, const Hook& hook) { PrintSignature(out, hook, true); }

std::string HookFileComment(const File& file) {
  return Cat("// The lifecycle hooks of ", file.name, ".");
}

std::string EmitHookStubs(const File& file) {
  Printer out;
  out.Line(HookFileComment(file));
  out.Line(IncludeLine(HeaderName(file)));
  out.EnterNamespace("warren");
  for (const Hook& hook : HooksOf(file)) PrintHookStub(out, hook);
  return out.Finish();
}

}  // namespace warren::generator
