#include "spawning/template_values.h"

#include "lifecycle/editor.h"
#include "warren/fields.h"

namespace warren::detail {
namespace {

template <class HandleOf>
void BindNodes(View value, const HandleOf& handle_of) {
  RemapReferences(value, [&](Entity reference) {
    return IsNodeReference(reference) ? handle_of(reference.Bits()) : reference;
  });
}

}  // namespace

void BindReferences(View value, std::span<const Entity> handles) {
  BindNodes(value, [&](std::size_t number) { return handles[number]; });
}

void BindReferences(View value, NodeHandles handle_of) { BindNodes(value, handle_of); }

void RenumberReferences(std::span<Prefab::Part> parts, NodeHandles number_of) {
  for (Prefab::Part& part : parts) {
    if (!part.has_references) continue;
    for (Value& value : part.instances) BindNodes(value, number_of);
  }
}

void PlacePart(Editor& editor, EntityIndex entity, const Prefab::Part& part, std::size_t instance,
               NodeHandles handle_of, std::vector<Arrival>& arrivals) {
  const View copy = editor.PlaceCopy(entity, StoreOf(editor.storage, part),
                                     part.instances[instance].Data(), arrivals);
  if (part.has_references) BindNodes(copy, handle_of);
}

void PlacePart(Editor& editor, EntityIndex entity, const Prefab::Part& part, NodeHandles handle_of,
               std::vector<Arrival>& arrivals) {
  for (std::size_t i = 0; i < part.instances.size(); ++i) {
    PlacePart(editor, entity, part, i, handle_of, arrivals);
  }
}

}  // namespace warren::detail
