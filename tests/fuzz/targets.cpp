#include "fuzz/targets.h"

#include "authoring/workshop.h"
#include "fuzz/require.h"
#include "warren/detail/show_template.h"
#include "warren/envelope.h"

namespace warren::test {
namespace {

// Returns whether every value applied.
bool ApplyValues(const Template& compiled) {
  const Schema& schema = GarageSchema();
  bool all = true;
  const auto apply = [&](TypeId id, const ValuePatch& initial, const ValuePatch& patch) {
    // A mutated id matches nothing, so it picks a type instead.
    const TypeInfo* type = schema.Find(id);
    if (type == nullptr) type = schema.Types()[id % schema.Types().size()];
    Value value(*type);
    if (Apply({initial.bytes + patch.bytes}, value, {.check_range = true})) return;
    all = false;
    Require(Equal(value, Value(*type)), "a patch that fails changes nothing");
  };
  for (std::size_t i = 0; i < compiled.patch.nodes.size(); ++i) {
    const NodePatch& node = compiled.patch.nodes[i];
    Require(node.parent == NodePatch::kTop || node.parent < i, "parents come first");
    for (const ComponentPatch& component : node.components) {
      for (const ValuePatch& value : component.values)
        apply(component.type, component.initial, value);
    }
    for (const EventPatch& event : node.events) apply(event.type, {}, event.value);
  }
  return all;
}

void RequireRoundTrip(const Template& compiled) {
  const Result<Template> loaded = DecodeTemplate(EncodeTemplate(compiled), "again.vent");
  Require(loaded && *loaded == compiled, "a template loads as it was written");
}

bool LoadVent(std::string_view bytes) {
  const Result<Template> loaded = DecodeTemplate(bytes, "fuzz.vent");
  if (!loaded) return false;
  ApplyValues(*loaded);
  RequireRoundTrip(*loaded);
  return true;
}

}  // namespace

bool FuzzTemplate(std::string_view input) {
  constexpr std::string_view kDivider = "\n--next\n";
  static Workshop shop;
  shop.options.limits = {.max_alias_values = 10'000, .max_entities = 1000};
  for (const char* name : {"Main.yml", "Base.yml", "Other.yml", "Prefab.json", "@defaults.yml"}) {
    const std::size_t end = input.find(kDivider);
    // Some file systems flush a file that is truncated and written again.
    std::filesystem::remove(shop.Path(name));
    shop.Write(name, input.substr(0, end));
    input.remove_prefix(end == std::string_view::npos ? input.size() : end + kDivider.size());
  }
  const Compilation compilation = shop.Compile("Main.yml");
  Require(compilation.templates.size() == (compilation.status ? 1 : 0),
          "there is either a template or an error");
  Require(compilation.status.ToString().empty() == compilation.status.Diagnostics().empty(),
          "diagnostics can be printed");
  if (!compilation.status) return false;
  Require(ApplyValues(compilation.templates.front()), "compiled values apply");
  RequireRoundTrip(compilation.templates.front());
  const detail::ShowOptions show = {
      .json = compilation.templates.front().patch.nodes.size() % 2 == 0, .origins = true};
  Require(static_cast<bool>(
              detail::ShowTemplate(GarageSchema(), shop.options, shop.Path("Main.yml"), show)),
          "what compiles can be shown");
  return true;
}

bool FuzzVent(std::string_view input) {
  const bool whole = LoadVent(input);
  return LoadVent(SealEnvelope({"VENT", 1, "compiled template"}, input)) || whole;
}

}  // namespace warren::test
