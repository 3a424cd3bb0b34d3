#pragma once

#include <string>
#include <vector>

#include "atelier.warren.h"
#include "authoring/workshop.h"
#include "warren/components.warren.h"
#include "warren/template_edit.h"

namespace atelier {

using Components::Charm, Components::Fragile, Components::Sight, Components::Stats;
using warren::EntityEdit;

inline warren::Entity Node(std::uint32_t number) { return warren::Entity::FromBits(number + 1); }
warren::Identifier Called(const std::string& name);

template <class T, class... More>
EntityEdit::Component With(const T& first, const More&... more) {
  return {&warren::TypeOf<T>(), {warren::Value(first), warren::Value(more)...}};
}
template <class T>
EntityEdit::Component Without() {
  return {&warren::TypeOf<T>()};
}

/// Templates on disk, of which "Level" is the one that is edited.
class Bench : public warren::test::Workshop {
 public:
  static const warren::Schema& Types();

  std::string Read(std::string_view file) const;
  /// It must compile.
  warren::Template Compiled(const std::string& name = "Level") const;
  /// The instances of a component of the level's entity.
  std::vector<warren::Value> ValuesOf(std::uint32_t node, const warren::TypeInfo& type) const;
  template <class T>
  T ValueOf(std::uint32_t node) const {
    return *ValuesOf(node, warren::TypeOf<T>()).at(0).template As<T>();
  }

  warren::Result<warren::PlannedEdit> Plan(const warren::TemplateEdit& edit) const;
  /// Plans and writes it, and returns the faults.
  std::string Save(std::vector<EntityEdit> entities, const std::string& into = "Level") const;
};

std::vector<warren::Value> ValuesIn(const warren::NodePatch& node, const warren::TypeInfo& type);

}  // namespace atelier
