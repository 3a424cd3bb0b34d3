#include "sample/components.warren.h"

using Model = sample::components::ModelComponent;

namespace warren {

template <>
void OnActivate<Model>(Component<Model>& component) {
  component.Modify().fAlpha = 0.25F;
}

template <>
void OnLoaded<Model>(Component<Model>& /*component*/, ComponentLoadHandles& /*handles*/,
                     bool /*bWasPreviouslyCalled*/) {}

template <>
void OnDeactivate<Model>(Component<Model>& /*component*/, ComponentLoadHandles& /*handles*/) {}

}  // namespace warren
