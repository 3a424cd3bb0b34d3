#pragma once

// On Windows, g++ does not align the stack for these registers.
#if defined(__GNUC__) && defined(__x86_64__) && !defined(_WIN32)
#define WARREN_HAS_WIDE_COMPOSE

#include <immintrin.h>

#include "warren/math_types.h"

// `Compose` for processors with AVX2, two rows at a time. Each number goes through the same
// operations in the same order as in the portable code, so the results have the same bits.
namespace warren::scene {

inline bool CanComposeWide() { return __builtin_cpu_supports("avx2"); }

// NOLINTBEGIN(portability-simd-intrinsics): the caller has a portable way too.

/// A null `scale` stands for none.
[[gnu::target("avx2")]] inline void ComposeWide(const Vector3f* scale, const Quaternionf& rotation,
                                                const Vector3f& position, const Matrix4x4& parent,
                                                Matrix4x4& out) {
  constexpr int kX = 0;
  constexpr int kY = 1;
  constexpr int kZ = 2;
  constexpr int kW = 3;
  constexpr int kHighHalf = 0xf0;
  // Eight of the rotation's nine numbers: 00 01 02 20 in the low half, 10 11 12 21 in the high one.
  // Each is the sum or the difference of two products, and on the diagonal it is 1 less both.
  const __m256 q = _mm256_broadcast_ps(reinterpret_cast<const __m128*>(&rotation));
  const __m256 twice = q + q;
  const __m256 first =
      _mm256_permutevar_ps(q, _mm256_setr_epi32(kY, kX, kX, kX, kX, kX, kY, kY)) *
      _mm256_permutevar_ps(twice, _mm256_setr_epi32(kY, kY, kZ, kZ, kY, kX, kZ, kZ));
  const __m256 second =
      _mm256_permutevar_ps(q, _mm256_setr_epi32(kZ, kW, kW, kW, kW, kZ, kW, kW)) *
      _mm256_permutevar_ps(twice, _mm256_setr_epi32(kZ, kZ, kY, kY, kZ, kZ, kX, kX));
  const __m256 rest = _mm256_set1_ps(1) - first;
  const __m256 signs = _mm256_setr_ps(-0.F, 0, -0.F, 0, -0.F, -0.F, 0, -0.F);
  const __m256 turn = _mm256_blend_ps(first, rest, 0x21) + _mm256_xor_ps(second, signs);
  const __m256 turn20 = _mm256_permute_ps(turn, 0xff);
  const __m256 turn21 = _mm256_permutevar8x32_ps(turn, _mm256_set1_epi32(7));
  const __m256 turn22 =
      _mm256_permutevar8x32_ps(rest, _mm256_set1_epi32(5)) - _mm256_permute_ps(first, 0);

  const auto* rows = reinterpret_cast<const __m128*>(parent.m);
  const __m256 x = _mm256_broadcast_ps(rows + kX);
  const __m256 y = _mm256_broadcast_ps(rows + kY);
  const __m256 z = _mm256_broadcast_ps(rows + kZ);
  __m256 upper = _mm256_permute_ps(turn, 0x00) * x + _mm256_permute_ps(turn, 0x55) * y +
                 _mm256_permute_ps(turn, 0xaa) * z;
  __m256 lower = _mm256_blend_ps(turn20, _mm256_set1_ps(position.x), kHighHalf) * x +
                 _mm256_blend_ps(turn21, _mm256_set1_ps(position.y), kHighHalf) * y +
                 _mm256_blend_ps(turn22, _mm256_set1_ps(position.z), kHighHalf) * z;
  const __m256 moved = lower + _mm256_broadcast_ps(rows + kW);
  if (scale != nullptr) {
    upper *= _mm256_blend_ps(_mm256_set1_ps(scale->x), _mm256_set1_ps(scale->y), kHighHalf);
    lower *= _mm256_set1_ps(scale->z);
  }
  _mm256_storeu_ps(&out.m[0], upper);
  _mm256_storeu_ps(&out.m[8], _mm256_blend_ps(lower, moved, kHighHalf));
}

// NOLINTEND(portability-simd-intrinsics)

}  // namespace warren::scene

#endif
