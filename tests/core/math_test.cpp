#include "warren/math.h"

#include <gtest/gtest.h>

#include <numbers>
#include <random>

#include "warren/glm.h"

namespace warren {
namespace {

// glm is the outside judge.
class MathTest : public testing::Test {
 public:
  float Number() { return std::uniform_real_distribution<float>(-2, 2)(random_); }
  Vector3f Vector() { return {Number(), Number(), Number()}; }
  Vector3f Scale() { return Vector3f{3, 3, 3} + Vector(); }
  Quaternionf Rotation() { return AxisAngle(Vector(), Number() * 2); }
  Matrix4x4 Transform() { return Compose(Scale(), Rotation(), Vector()); }

  static void ExpectNear(const Matrix4x4& a, const Matrix4x4& b) {
    for (int i = 0; i < 16; ++i) ASSERT_NEAR(a.m[i], b.m[i], 1e-4) << i;
  }
  static void ExpectNear(const Vector3f& a, const Vector3f& b) { ASSERT_LT(Length(a - b), 1e-4); }

 private:
  std::mt19937 random_{1};  // NOLINT(cert-msc32-c, cert-msc51-cpp): the cases must repeat.
};

TEST_F(MathTest, VectorOperatorsWorkOnEachPart) {
  Vector3f v = {1, 2, 3};
  v += Vector3f{1, 1, 1} * 2;
  v -= Vector3f{2, 2, 2} / 2;
  v *= 2;
  EXPECT_EQ(-v, (Vector3f{-4, -6, -8}));
  EXPECT_EQ((2 * Vector2i{1, 2} - Vector2i{1, 1}), (Vector2i{1, 3}));
  EXPECT_EQ(Dot(Vector4f{1, 2, 3, 4}, Vector4f{1, 1, 1, 1}), 10);
  EXPECT_EQ(Normalized(Vector2f{0, 5}), (Vector2f{0, 1}));
  EXPECT_EQ(Normalized(Vector3f{}), Vector3f{});
  ExpectNear(Vector3f{1, 0, 0} * AxisAngle({0, 0, 2}, std::numbers::pi_v<float> / 2), {0, 1, 0});
}

TEST_F(MathTest, ProductsReadInTheOrderInWhichTheyApply) {
  for (int i = 0; i < 100; ++i) {
    const Matrix4x4 local = Transform();
    const Matrix4x4 parent = Transform();
    const Quaternionf first = Rotation();
    const Quaternionf second = Rotation();
    const Vector3f point = Vector();
    ExpectNear(local * parent, FromGlm(ToGlm(parent) * ToGlm(local)));
    ExpectNear(point * local, FromGlm(glm::vec3(ToGlm(local) * glm::vec4(ToGlm(point), 1))));
    ExpectNear(point * (first * second), FromGlm(ToGlm(second) * (ToGlm(first) * ToGlm(point))));
    ExpectNear(point * first * Inverse(first), point);
    ExpectNear(*Inverse(local), FromGlm(glm::inverse(ToGlm(local))));
  }
  EXPECT_FALSE(Inverse(Compose({1, 0, 1}, {}, {})));
}

TEST_F(MathTest, ComposeScalesThenRotatesThenMovesAndDecomposeUndoesIt) {
  for (int i = 0; i < 100; ++i) {
    Vector3f scale = Scale();
    if (i % 2 == 0) scale.y = -scale.y;
    const Quaternionf rotation = Rotation();
    const Vector3f position = Vector();
    const glm::mat4 identity(1);
    const Matrix4x4 matrix = Compose(scale, rotation, position);
    ExpectNear(matrix,
               FromGlm(glm::translate(identity, ToGlm(position)) * glm::mat4_cast(ToGlm(rotation)) *
                       glm::scale(identity, ToGlm(scale))));
    const Decomposition parts = Decompose(matrix);
    ExpectNear(Compose(parts.scale, parts.rotation, parts.position), matrix);
  }
}

TEST_F(MathTest, DecomposeKeepsTheAxesOfAFlattenedMatrix) {
  for (unsigned i = 0; i < 160; ++i) {
    const Vector3f scale = {(i & 1U) != 0 ? 2.0F : 0, (i & 2U) != 0 ? -3.0F : 0,
                            (i & 4U) != 0 ? 4.0F : 0};
    const Matrix4x4 matrix = Compose(scale, i < 8 ? Quaternionf() : Rotation(), Vector());
    const Decomposition parts = Decompose(matrix);
    ExpectNear(Compose(parts.scale, parts.rotation, parts.position), matrix);
  }
}

TEST_F(MathTest, ThePortableProductsAgreeWithTheVectorOnes) {
  for (int i = 0; i < 100; ++i) {
    const Matrix4x4 local = Transform();
    const Matrix4x4 parent = Transform();
    ExpectNear(detail::Multiply<detail::PortableRow>(local, parent), local * parent);
    const Decomposition parts = {Scale(), Rotation(), Vector()};
    Matrix4x4 portable;
    detail::Compose<detail::PortableRow>(parts.scale, parts.rotation, parts.position, parent,
                                         portable);
    ExpectNear(portable, Compose(parts.scale, parts.rotation, parts.position, parent));
  }
}

}  // namespace
}  // namespace warren
