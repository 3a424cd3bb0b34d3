#include "warren/template_origins.h"

#include <map>

#include "compiler.h"

namespace warren {
namespace {

SourceLocation LocationOf(const authoring::Place& place) {
  return place.file->Locate(place.offset, place.length);
}

std::vector<ValueOrigin> TraceDraft(const authoring::Draft& draft, authoring::History& history) {
  std::vector<ValueOrigin> traced;
  std::map<const TypeInfo*, std::size_t> instances;
  for (const authoring::Draft::Component& component : draft.components) {
    if (component.revision == nullptr) continue;
    const std::size_t instance = instances[component.type]++;
    const authoring::Place& key = authoring::History::Pieces(*component.revision).front()->place;
    traced.push_back({component.type, instance, {}, {LocationOf(key)}});
    for (const auto& [field, origin] : history.Trace(*component.revision)) {
      ValueOrigin& value = traced.emplace_back(ValueOrigin{component.type, instance, field});
      for (const authoring::Place& place : origin.places) value.places.push_back(LocationOf(place));
    }
  }
  return traced;
}

}  // namespace

Result<TemplateTrace> TraceTemplate(std::span<const ModuleTemplates> modules,
                                    const std::string& name, std::size_t node) {
  TemplateTrace trace;
  // A module's own template is compiled with its own defaults. Only the stock ones have no module.
  for (const bool own : {true, false}) {
    for (auto module = modules.rbegin(); module != modules.rend(); ++module) {
      authoring::Compiler compiler(module->schema, module->options);
      authoring::TemplateFile* file = compiler.Templates().Named(name);
      if (file == nullptr || (own && file->tier != 0)) continue;
      Compilation compilation =
          compiler.Compile({file}, [&](const Template& /*compiled*/, authoring::FlatTree& tree) {
            if (node >= tree.Entries().size() || tree.Entries()[node].draft == nullptr) return;
            trace.origins = TraceDraft(*tree.Entries()[node].draft, compiler.Values());
          });
      if (!compilation.status) return compilation.status;
      trace.compiled = std::move(compilation.templates.front());
      trace.files_read = std::move(compilation.files_read);
      return trace;
    }
  }
  return trace;
}

}  // namespace warren
