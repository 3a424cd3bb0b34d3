#include <gtest/gtest.h>
#include <warren/fields.h>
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

TEST(ReflectionPageTest, OnlyReferencesThatAreSetAreCounted) {
  warren::PendingMatrices pending;
  pending.drafted = {warren::Entity::FromBits(1), {}};
  pending.waiting = {warren::Entity::FromBits(2)};
  EXPECT_EQ(CountReferences(pending), 2);
}

}  // namespace reflection_page
