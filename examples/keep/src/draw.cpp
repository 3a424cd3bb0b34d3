// These systems turn the world into a list of solids. They know nothing of OpenGL.

#include <warren/collision_mesh.h>
#include <warren/network_smoothing.h>

#include <array>

#include "picture.h"

namespace keep {
namespace {

/// A client draws between the states that the host has sent.
template <class Inputs>
Matrix4x4 WhereToDraw(const Inputs& inputs) {
  return inputs.smoothing.Exists() ? inputs.smoothing->Matrix(*inputs.self) : inputs.place->matrix;
}

}  // namespace

class DrawSolids : public System {
 public:
  struct Inputs {
    Required<EntityID> self;
    Required<Look> look;
    Required<MatrixComponent> place;
    Optional<MeshCollider> mesh;
    Service<NetworkSmoothing> smoothing;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void GPUUpdate(const Inputs& inputs, Outputs& /*outputs*/, GPUHandles* picture) {
    const Look& look = *inputs.look;
    picture->solids.push_back(
        {{}, Compose(look.size, {}, look.offset, WhereToDraw(inputs)), look.colour});
    if (!inputs.mesh.Exists()) return;
    const MeshCollider& mesh = *inputs.mesh.Force();
    picture->solids.back().mesh = CollisionMesh::NameOf(mesh.szCollisionModel, mesh.szMeshName);
  }
};

class DrawStatus : public System {
 public:
  struct Inputs {
    Required<EntityID> self;
    Required<Health> health;
    Required<MatrixComponent> place;
    Optional<Burden> burden;
    Many<Item, FromReferrers<&Item::carrier>> carried;
    Required<Quest, FromRoot> quest;
    Service<NetworkSmoothing> smoothing;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void GPUUpdate(const Inputs& inputs, Outputs& /*outputs*/, GPUHandles* picture) {
    const Matrix4x4 place = WhereToDraw(inputs);
    const float left =
        1 - static_cast<float>(inputs.health->wounds) / static_cast<float>(inputs.health->most);
    picture->solids.push_back(
        {{}, Compose({left, 0.08F, 0.08F}, {}, kUp * 2.1F * place), {1 - left, left, 0.1F, 1}});
    if (*inputs.self != picture->hero) return;

    picture->focus = place.Position();
    picture->caption = inputs.quest->text;
    constexpr std::array kNames = {" | coins ", " | swords ", " | bombs "};
    for (const Item& item : inputs.carried) {
      picture->caption += kNames.at(item.kind) + std::to_string(item.count);
    }
    if (!inputs.burden.Exists()) return;
    picture->caption += " | " + std::to_string(std::lround(inputs.burden.Force()->weight)) + " kg";
  }
};

}  // namespace keep
