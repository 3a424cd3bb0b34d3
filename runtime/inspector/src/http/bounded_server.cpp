#include "http/bounded_server.h"

#include <algorithm>
#include <array>
#include <functional>
#include <string_view>

namespace warren::inspector {
namespace {

/// The library gives each socket its timeouts, so plain blocking calls serve.
class BoundedStream final : public httplib::Stream {
 public:
  BoundedStream(socket_t socket, std::size_t max_head_bytes)
      : socket_(socket), allowance_(max_head_bytes) {}

  void EndHead(std::size_t max_rest_bytes) {
    in_head_ = false;
    allowance_ = max_rest_bytes;
  }
  bool HeadIsTooLong() const { return in_head_ && spent_; }

  bool Send(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t sent = httplib::detail::send_socket(socket_, bytes.data(), bytes.size(), 0);
      if (sent <= 0) return false;
      bytes.remove_prefix(static_cast<std::size_t>(sent));
    }
    return true;
  }

  // The library's versions differ in which of these they declare, so none says `override`.
  // NOLINTBEGIN(modernize-use-override, readability-identifier-naming)
  ssize_t read(char* out, std::size_t size) {
    spent_ = allowance_ == 0;
    if (spent_) return -1;
    if (unread_.empty()) {
      const ssize_t got = httplib::detail::read_socket(socket_, buffer_.data(), buffer_.size(), 0);
      if (got <= 0) return got;
      unread_ = {buffer_.data(), static_cast<std::size_t>(got)};
    }
    size = unread_.copy(out, std::min(size, allowance_));
    unread_.remove_prefix(size);
    allowance_ -= size;
    return static_cast<ssize_t>(size);
  }
  ssize_t write(const char* bytes, std::size_t size) {
    return !HeadIsTooLong() && Send({bytes, size}) ? static_cast<ssize_t>(size) : -1;
  }
  socket_t socket() const { return socket_; }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const {}
  bool is_readable() const { return true; }
  bool is_writable() const { return true; }
  bool wait_readable() const { return true; }
  bool wait_writable() const { return true; }
  time_t duration() const { return 0; }
  // NOLINTEND(modernize-use-override, readability-identifier-naming)

 private:
  socket_t socket_;
  std::size_t allowance_;
  bool in_head_ = true;
  /// Whether a read has asked for more than the allowance.
  bool spent_ = false;
  std::array<char, 4096> buffer_ = {};
  std::string_view unread_;
};

}  // namespace

BoundedServer::BoundedServer(std::size_t max_head_bytes, std::size_t max_rest_bytes,
                             const std::string& refusal)
    : max_head_bytes_(max_head_bytes),
      max_rest_bytes_(max_rest_bytes),
      refusal_(
          "HTTP/1.1 431 Request Header Fields Too Large\r\nConnection: close\r\n"
          "Content-Type: application/json\r\nContent-Length: " +
          std::to_string(refusal.size()) + "\r\n\r\n" + refusal) {}

bool BoundedServer::process_and_close_socket(socket_t socket) {
  BoundedStream stream(socket, max_head_bytes_);
  const std::function<void(httplib::Request&)> after_head = [&](httplib::Request& request) {
    stream.EndHead(max_rest_bytes_);
    // The library has no switch for ranges, or for compression, which takes far longer than
    // loopback does.
    request.headers.erase("Accept-Encoding");
    request.ranges.clear();
  };
  bool closed = false;
  // Later versions of the library also take the addresses of both ends.
  const auto process = [&](auto& in) {
    if constexpr (requires { this->process_request(in, true, closed, after_head); }) {
      return this->process_request(in, true, closed, after_head);
    } else {
      return this->process_request(in, "", 0, "", 0, true, closed, after_head);
    }
  };
  const bool answered = process(stream);
  if (stream.HeadIsTooLong()) stream.Send(refusal_);
  // A child process, such as an importer, may hold the socket too.
  constexpr int kBothWays = 2;
  ::shutdown(socket, kBothWays);
  httplib::detail::close_socket(socket);
  return answered;
}

}  // namespace warren::inspector
