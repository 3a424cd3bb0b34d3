#include <gmock/gmock.h>

#include "warren/net.h"
#include "warren/warren.h"

namespace warren {
namespace {

TEST(WithoutEnet, TheUsualTransportSaysThatItIsMissing) {
  World world;
  EXPECT_THAT(NetworkServer::Listen(world, {}).ToString(), testing::HasSubstr("without ENet"));
  EXPECT_THAT(NetworkClient::Connect(world, {}).ToString(), testing::HasSubstr("without ENet"));
}

}  // namespace
}  // namespace warren
