#include "view/text.h"

#include <warren/math.h>

#include <algorithm>
#include <cctype>

namespace tanks {
namespace {

// A character, then its strokes. Each pair of digits is a point on a grid 4 wide and 6 high, and a
// space lifts the pen.
constexpr std::string_view kGlyphs[] = {"A060110304146 0444",
                                        "B06003041423303 3344453606",
                                        "C4130100105163645",
                                        "D00304145360600",
                                        "E40000646 0333",
                                        "F400006 0333",
                                        "G41301001051636454323",
                                        "H0006 4046 0343",
                                        "I1030 2026 1636",
                                        "J4045361605",
                                        "K0006 401346 0313",
                                        "L000646",
                                        "M0600234046",
                                        "N06004640",
                                        "O103041453616050110",
                                        "P06003041423303",
                                        "Q103041453616050110 2446",
                                        "R06003041423303 2346",
                                        "S413010010213334445361605",
                                        "T0040 2026",
                                        "U000516364540",
                                        "V002640",
                                        "W0006234640",
                                        "X0046 4006",
                                        "Y002340 2326",
                                        "Z00400646",
                                        "0103041453616050110",
                                        "1112026 1636",
                                        "20110304142050646",
                                        "301103041423323 334445361605",
                                        "436300444",
                                        "540000232434536 361605",
                                        "6301001051636454433 3303",
                                        "7004016",
                                        "813020110304142331304051636454433",
                                        "9163645413010010213 1343",
                                        ".2626",
                                        ",2617",
                                        ":2222 2525",
                                        "-1333",
                                        "+0343 2125",
                                        "/4006",
                                        "!2024 2626",
                                        "'2021",
                                        "(30212536",
                                        ")10212516",
                                        "_0646",
                                        "?01103041422324 2626"};

}  // namespace

float DrawWords(Canvas& canvas, const warren::Vector2f& at, std::string_view text,
                const TextStyle& style) {
  constexpr float kAdvance = 5.8F;
  const float unit = style.height / 6;
  const float width = (text.size() * kAdvance - (kAdvance - 4)) * unit;
  const float weight = std::max(1.2F, style.height / 7);
  Pen pen = {.layer = style.layer, .origin = {at.x - width * style.anchor, at.y - 3 * unit}};
  for (const unsigned char letter : text) {
    for (const std::string_view glyph : kGlyphs) {
      if (glyph.front() != std::toupper(letter)) continue;
      const auto point = [&](std::size_t i) {
        return warren::Vector2f{(glyph[i] - '0') * unit, (glyph[i + 1] - '0') * unit};
      };
      for (std::size_t i = 1; i + 3 < glyph.size(); i += glyph[i + 2] == ' ' ? 3 : 2) {
        if (glyph[i + 2] != ' ') canvas.Line(pen, point(i), point(i + 2), weight, style.colour);
      }
    }
    pen.origin.x += kAdvance * unit;
  }
  return width;
}

}  // namespace tanks
