// Draws whatever has a Sprite, and fades the effects.

#include "view/screen.h"

namespace tanks {

// A client runs this too, so the server need not send each effect's age.
class AgeEffect : public System {
 public:
  struct Inputs {};
  struct Outputs {
    Required<Fade> fade;
  };
  DECLARE_SYSTEM(warren::SYSTEM_POST_TRANSFORM)

  static void Run(const Inputs& /*inputs*/, Outputs& outputs, float dt) {
    outputs.fade.Modify().age += dt;
  }
};

class DrawSprite : public System {
 public:
  struct Inputs {
    Required<EntityID> self;
    Required<Sprite> sprite;
    Required<MatrixComponent> place;
    Optional<Fade> fade;
    Optional<Team, FromParents> team;
    Required<Arena, FromParents> arena;
  };
  struct Outputs {};
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void GPUUpdate(const Inputs& inputs, Outputs& /*outputs*/, GPUHandles* screen) {
    const warren::Matrix4x4 matrix = screen->PlaceOf(*inputs.self, *inputs.place);
    const warren::Decomposition place = Decompose(matrix);
    Pen pen = PenAt(*inputs.arena, inputs.sprite->layer, place.position);
    if (!inputs.sprite->upright) pen.heading = Heading(matrix);
    if (inputs.team.Exists()) pen.team = inputs.team.Force()->colour;

    float growth = 1;
    if (inputs.fade.Exists()) {
      const Fade& fade = *inputs.fade.Force();
      const float spent = std::min(1.0F, fade.age / fade.seconds);
      const float eased = 1 - (1 - spent) * (1 - spent);
      growth = std::lerp(1.0F, fade.growth, eased);
      pen.opacity = 1 - spent * spent;
      DrawSparks(screen->canvas, pen, fade.sparks, fade.reach * eased);
    }
    pen.scale = Vector2f{place.scale.x, place.scale.y} * (pen.scale.x * growth);
    for (const Shape& shape : inputs.sprite->shapes) screen->canvas.Draw(pen, shape);
  }

 private:
  static void DrawSparks(Canvas& canvas, Pen pen, std::uint32_t count, float reach) {
    constexpr float kGoldenAngle = 2.39996F;
    for (std::uint32_t spark = 0; spark < count; ++spark) {
      const float tip = reach * (0.45F + 0.55F * (spark * 7 % 11) / 10);
      pen.heading += kGoldenAngle;
      canvas.Line(pen, {tip * 0.84F, 0}, {tip, 0}, 0.09F, {1, 0.82F, 0.42F, 1});
    }
  }
};

}  // namespace tanks
