#pragma once

#include <httplib.h>

#include <cstddef>
#include <string>

namespace warren::inspector {

/// cpp-httplib's server, which by itself keeps a request's lines however long or many they are.
/// This one stops reading at a limit. A connection has one request, so that what was left unread is
/// never taken for another.
class BoundedServer : public httplib::Server {
 public:
  /// The head is the request line and the headers. `refusal` is the JSON that answers a longer one.
  /// After the head, a read past `max_rest_bytes` fails.
  BoundedServer(std::size_t max_head_bytes, std::size_t max_rest_bytes, const std::string& refusal);

 private:
  bool process_and_close_socket(socket_t socket) override;

  std::size_t max_head_bytes_;
  std::size_t max_rest_bytes_;
  std::string refusal_;
};

}  // namespace warren::inspector
