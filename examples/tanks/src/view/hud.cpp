// Draws the score, the news, and each tank's health and boosts.

#include <cstdio>

#include "view/screen.h"
#include "view/text.h"

namespace tanks {

class DrawTankStatus : public System {
 public:
  struct Inputs {
    Required<EntityID> self;
    Required<Health> health;
    Required<MatrixComponent> place;
    Many<Boost> boosts;
    Required<EntityID, FromParentWith<Seat>> seat;
    Optional<NetworkOwner, FromParents> player;
    Required<Team, FromParents> team;
    Required<Arena, FromParents> arena;
  };
  struct Outputs {};
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void GPUUpdate(const Inputs& inputs, Outputs& /*outputs*/, GPUHandles* screen) {
    Canvas& canvas = screen->canvas;
    Pen pen =
        PenAt(*inputs.arena, Layer_LABELS, screen->PlaceOf(*inputs.self, *inputs.place).Position());
    const float left = std::max(0.0F, 1 - inputs.health->lost / inputs.health->max);
    canvas.Line(pen, {-0.9F, 1.8F}, {0.9F, 1.8F}, 0.34F, {0.03F, 0.04F, 0.05F, 0.85F});
    canvas.Line(pen, {-0.9F, 1.8F}, {-0.9F + 1.8F * left, 1.8F}, 0.18F,
                Shade(inputs.team->colour, 1.35F));

    float pip = -0.21F * (inputs.boosts.size() - 1.0F);
    float bubble = 3.2F;
    for (const Boost& boost : inputs.boosts) {
      canvas.Draw(pen,
                  {.at = {pip, 2.25F}, .size = {0.3F, 0.3F}, .round = 1, .colour = boost.colour});
      pip += 0.42F;
      if (boost.shield <= 0) continue;
      Shape shield = {
          .size = {bubble, bubble}, .round = 9, .colour = boost.colour, .opacity = 0.12F};
      canvas.Draw(pen, shield);
      shield.opacity = 0.8F;
      shield.outline = 0.07F;
      canvas.Draw(pen, shield);
      bubble += 0.35F;
    }

    if (!inputs.player.Exists()) return;
    const std::string label = inputs.seat->id == screen->seat
                                  ? "you"
                                  : "P" + std::to_string(inputs.player.Force()->client + 1);
    DrawWords(canvas, pen.ToPixels({0, -1.9F}), label, {.anchor = 0.5F, .layer = Layer_LABELS});
  }
};

// Tells a player whose tank has gone where the next one will be.
class DrawEmptySeat : public System {
 public:
  struct Inputs {
    Required<EntityID> self;
    Required<NetworkOwner> player;
    Required<MatrixComponent> place;
    Required<Arena, FromParents> arena;
    Query<Health, Required<EntityID, FromParentWith<Seat>>> tanks;
  };
  struct Outputs {};
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void GPUUpdate(const Inputs& inputs, Outputs& /*outputs*/, GPUHandles* screen) {
    bool waiting = inputs.self->id == screen->seat;
    inputs.tanks.ForEach([&](Entity, const Health&, Entity seat) {
      if (seat == screen->seat) waiting = false;
    });
    if (!waiting) return;
    const Pen pen = PenAt(*inputs.arena, Layer_LABELS, inputs.place->matrix.Position());
    const float pulse = 0.6F + 0.4F * std::sin(screen->seconds * 8);
    screen->canvas.Draw(pen, {.size = {3, 2.6F}, .round = 0.4F, .opacity = pulse, .outline = 0.1F});
    DrawWords(screen->canvas, pen.ToPixels({0, -1.9F}), "get ready",
              {.anchor = 0.5F, .layer = Layer_LABELS});
  }
};

class DrawScoreboard : public System {
 public:
  struct Inputs {
    Required<Match> match;
    Required<Rules> rules;
    Optional<Paused, FromRoot> paused;
    Query<Team> teams;
  };
  struct Outputs {};
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void GPUUpdate(const Inputs& inputs, Outputs& /*outputs*/, GPUHandles* screen) {
    Canvas& canvas = screen->canvas;
    const Match& match = *inputs.match;
    inputs.teams.ForEach([&](Entity, const Team& team) {
      DrawScore(canvas, team, team.side == Side_RED ? match.red : match.blue,
                inputs.rules->captures_to_win);
      DrawNews(canvas, team, match);
    });

    const int left =
        std::clamp(std::ceil(inputs.rules->match_seconds - match.clock), 0.0F, 5999.0F);
    char clock[32];
    std::snprintf(clock, sizeof clock, "%d:%02d", left / 60, left % 60);
    DrawWords(canvas, {kMiddle, kTopBar / 2}, clock, {.height = 17, .anchor = 0.5F});
    DrawFooter(*screen);

    if (inputs.paused.Exists()) {
      DrawBanner(canvas, "paused", screen->in_charge ? "P to go on" : "by the host");
    } else if (match.result[0] != '\0') {
      DrawBanner(canvas, match.result, screen->in_charge ? "Enter for a rematch" : "good game");
    }
  }

 private:
  static constexpr float kMiddle = Canvas::kWidth / 2;
  static constexpr Color kDim = {0.5F, 0.56F, 0.62F, 1};

  static void DrawScore(Canvas& canvas, const Team& team, int score, int target) {
    const float outward = team.side == Side_RED ? -1 : 1;
    const Pen pen = {.origin = {kMiddle + 80 * outward, kTopBar / 2}, .team = team.colour};
    canvas.Draw(pen, {.size = {58, 36}, .round = 8, .team = 0.9F});
    DrawWords(canvas, pen.origin, std::to_string(score),
              {.height = 20, .colour = {1, 1, 1, 1}, .anchor = 0.5F});
    for (int capture = 0; capture < std::min(target, 10); ++capture) {
      canvas.Draw(pen, {.at = {(48 + 19 * capture) * outward, 0},
                        .size = {10, 10},
                        .round = 2,
                        .turn = 45,
                        .team = capture < score ? 1 : 0.3F});
    }
  }

  // Each team's latest line, in its own corner.
  static void DrawNews(Canvas& canvas, const Team& team, const Match& match) {
    const Match::News* latest = nullptr;
    for (const Match::News& news : std::span(match.news, match.news_count)) {
      if (news.side == team.side) latest = &news;
    }
    if (latest == nullptr || match.clock - latest->time > 8) return;
    const float anchor = team.side == Side_RED ? 0 : 1;
    DrawWords(canvas, {std::lerp(14.0F, Canvas::kWidth - 14, anchor), kTopBar / 2}, latest->text,
              {.height = 11, .colour = Shade(team.colour, 1.3F), .anchor = anchor});
  }

  static void DrawFooter(GPUHandles& screen) {
    Vector2f at = {14, Canvas::kHeight - kBottomBar / 2};
    if (!screen.notice.empty()) {
      DrawWords(screen.canvas, at, screen.notice, {.height = 9, .colour = {1, 0.85F, 0.4F, 1}});
      return;
    }
    const auto hint = [&](std::string_view key, std::string_view action) {
      at.x += DrawWords(screen.canvas, at, key, {.height = 9}) + 9;
      at.x += DrawWords(screen.canvas, at, action, {.height = 9, .colour = kDim}) + 30;
    };
    if (screen.seat) {
      hint("WASD", "drive");
      hint("Space", "fire");
    }
    if (screen.in_charge) {
      hint("P", "pause");
      hint("F5", "save");
      hint("F9", "load");
    }
#ifndef __EMSCRIPTEN__
    hint("Esc", "quit");
#endif
  }

  static void DrawBanner(Canvas& canvas, std::string_view title, std::string_view line) {
    const Pen pen = {.origin = {kMiddle, Canvas::kHeight / 2}};
    canvas.Draw(pen, {.size = {400, 124}, .round = 14, .colour = {0.05F, 0.06F, 0.08F, 0.9F}});
    canvas.Draw(pen, {.size = {400, 124}, .round = 14, .opacity = 0.2F, .outline = 1});
    DrawWords(canvas, pen.ToPixels({0, -14}), title, {.height = 36, .anchor = 0.5F});
    DrawWords(canvas, pen.ToPixels({0, 34}), line, {.height = 11, .colour = kDim, .anchor = 0.5F});
  }
};

}  // namespace tanks
