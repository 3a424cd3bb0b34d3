#include "usagi_model.warren.h"

using usg::Components::ModelComponent;

namespace warren {

template <>
void OnActivate<ModelComponent>(Component<ModelComponent>& component) {
  component.GetRuntimeData().pModel = nullptr;
}

template <>
void OnLoaded<ModelComponent>(Component<ModelComponent>& component, ComponentLoadHandles& handles,
                              bool bWasPreviouslyCalled) {
  if (bWasPreviouslyCalled && component.GetRuntimeData().pModel != nullptr) return;
  component.GetRuntimeData().pModel = new Model{component->name};
  ++handles.Get<ModelManager>()->in_use;
}

template <>
void OnDeactivate<ModelComponent>(Component<ModelComponent>& component,
                                  ComponentLoadHandles& handles) {
  delete component.GetRuntimeData().pModel;
  --handles.Get<ModelManager>()->in_use;
}

}  // namespace warren
