// Takes the place of enet_transport.cpp in a build without ENet.

#include "codes.h"
#include "warren/transport.h"

namespace warren {
namespace net {
namespace {

class AbsentTransport final : public Transport {
 public:
  Result<std::uint16_t> Listen(const NetworkAddress& /*address*/, std::size_t /*max*/) override {
    return Refusal();
  }
  Result<Peer> Connect(const NetworkAddress& /*address*/) override { return Refusal(); }
  std::optional<Event> Poll() override { return {}; }
  void Send(Peer /*peer*/, std::string_view /*packet*/) override {}
  void Flush() override {}
  std::size_t Backlog(Peer /*peer*/) const override { return 0; }
  void Close(Peer /*peer*/, std::uint32_t /*code*/) override {}

 private:
  static Diagnostic Refusal() {
    return Error(Code::kAddress,
                 "this Warren was built without ENet; build it with ENet, or set `transport`");
  }
};

}  // namespace
}  // namespace net

std::unique_ptr<Transport> MakeEnetTransport(double /*timeout_seconds*/) {
  return std::make_unique<net::AbsentTransport>();
}

}  // namespace warren
