#include <gtest/gtest.h>
#include <warren/warren.h>

namespace reflection_page {
#include "reflection/examples.inc"

TEST(ReflectionPageTest, AFieldIsReadAndWrittenByItsPath) {
  warren::TransformComponent transform = {.position = {2, 0, 0}};
  ASSERT_TRUE(MoveRight(transform));
  EXPECT_EQ(transform.position.x, 3);
  warren::Lifetime other;
  EXPECT_FALSE(MoveRight(other));
}

TEST(ReflectionPageTest, APatchWritesOnlyWhatDiffered) {
  warren::TransformComponent transform = {.position = {1, 2, 3}};
  ASSERT_TRUE(Raise(transform));
  EXPECT_EQ(transform.position, (warren::Vector3f{1, 4, 3}));
}

}  // namespace reflection_page
