#include "wire/fault.h"

#include <algorithm>
#include <array>

#include "warren/formats/net.warren.h"

namespace warren::net {

Fault MalformedUnless(const Status& decoded) {
  if (decoded) return {};
  return Malformed(decoded.Diagnostics().back().message);
}

Departure Because(LeaveReason reason) {
  static constexpr std::array kSentences = {"the connection timed out",
                                            "the client left",
                                            "the server stopped",
                                            "the server removed the client",
                                            "the server is full",
                                            "the protocol versions differ",
                                            "the schemas differ",
                                            "the join token is wrong",
                                            "a message was malformed",
                                            "a message was too long",
                                            "the client sent events too often",
                                            "the client sent an event that is not from_client",
                                            "the client did not keep up",
                                            "a key is wrong"};
  static_assert(kSentences.size() == static_cast<std::size_t>(LeaveReason::kWrongKey) + 1 &&
                kSentences.size() == formats::net::Reason_WRONG_KEY + 1);
  return {reason, kSentences[static_cast<std::size_t>(reason)]};
}

std::string Printable(std::string_view text) {
  constexpr std::size_t kMaxBytes = 1024;
  std::string printable(text.substr(0, kMaxBytes));
  const auto is_control = [](unsigned char c) { return c < ' ' || c == 0x7F; };
  std::replace_if(printable.begin(), printable.end(), is_control, '?');
  return printable;
}

}  // namespace warren::net
