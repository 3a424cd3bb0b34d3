#pragma once

#include <cstring>

#include "warren/math_types.h"

// The products that transforms are made of, written once for a row of four floats. `Row` is a
// vector register where the compiler has them, and `PortableRow` elsewhere.
namespace warren::detail {

struct PortableRow {
  friend PortableRow operator+(const PortableRow& a, const PortableRow& b) {
    return {{a.v[0] + b.v[0], a.v[1] + b.v[1], a.v[2] + b.v[2], a.v[3] + b.v[3]}};
  }
  friend PortableRow operator*(float s, const PortableRow& a) {
    return {{s * a.v[0], s * a.v[1], s * a.v[2], s * a.v[3]}};
  }

  float v[4];
};

#if defined(__GNUC__)
using NativeRow = float __attribute__((vector_size(16)));
#else
using NativeRow = PortableRow;
#endif

template <class Row>
struct MatrixRows {
  explicit MatrixRows(const Matrix4x4& matrix)
      : x(Load(matrix, 0)), y(Load(matrix, 1)), z(Load(matrix, 2)), w(Load(matrix, 3)) {}

  static Row Load(const Matrix4x4& matrix, std::size_t row) {
    Row loaded;
    std::memcpy(&loaded, &matrix.m[4 * row], sizeof(Row));
    return loaded;
  }
  static void Store(const Row& value, Matrix4x4& matrix, std::size_t row) {
    std::memcpy(&matrix.m[4 * row], &value, sizeof(Row));
  }
  Row Combine(float a, float b, float c) const { return a * x + b * y + c * z; }

  Row x, y, z, w;
};

template <class Row = NativeRow>
inline Matrix4x4 Multiply(const Matrix4x4& a, const Matrix4x4& b) {
  const MatrixRows<Row> rows(b);
  const auto row = [&](const float* m) { return rows.Combine(m[0], m[1], m[2]) + m[3] * rows.w; };
  Matrix4x4 product;
  rows.Store(row(&a.m[0]), product, 0);
  rows.Store(row(&a.m[4]), product, 1);
  rows.Store(row(&a.m[8]), product, 2);
  rows.Store(row(&a.m[12]), product, 3);
  return product;
}

/// `scale * rotation * translation * parent`, without the terms that are known to be 0 or 1.
template <class Row = NativeRow>
inline void Compose(const Vector3f& scale, const Quaternionf& rotation, const Vector3f& position,
                    const Matrix4x4& parent, Matrix4x4& out) {
  const MatrixRows<Row> rows(parent);
  Matrix4x4 r;
  r = rotation;
  const Row x = scale.x * rows.Combine(r.m[0], r.m[1], r.m[2]);
  const Row y = scale.y * rows.Combine(r.m[4], r.m[5], r.m[6]);
  const Row z = scale.z * rows.Combine(r.m[8], r.m[9], r.m[10]);
  const Row w = rows.Combine(position.x, position.y, position.z) + rows.w;
  rows.Store(x, out, 0);
  rows.Store(y, out, 1);
  rows.Store(z, out, 2);
  rows.Store(w, out, 3);
}

}  // namespace warren::detail
