#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <thread>

#include "warren/json.h"
#include "warren/result.h"

namespace httplib {
class ContentReader;
struct Request;
struct Response;
class Server;
}  // namespace httplib

namespace warren::inspector {

/// Serves the page and the API on loopback, to those who know the token.
class Server {
 public:
  /// Called on the server's threads, with the name after `api/`. `arguments` is an object.
  using Handler =
      std::function<Result<Json>(std::string_view name, bool posted, const Json& arguments)>;

  explicit Server(Handler handler);
  /// Waits for the requests that are being answered.
  ~Server();

  Status Listen(std::uint16_t port);
  const std::string& Address() const { return address_; }

 private:
  Status Admit(const httplib::Request& request) const;
  /// Answers any request but an admitted POST, whose body has yet to be read.
  bool Route(const httplib::Request& request, httplib::Response& response) const;
  Result<Json> Post(const httplib::Request& request, const httplib::ContentReader& reader) const;

  Handler handler_;
  /// "/TOKEN/", which every path starts with.
  std::string prefix_;
  std::string port_;
  std::string address_;
  std::unique_ptr<httplib::Server> http_;
  std::thread listener_;
};

}  // namespace warren::inspector
