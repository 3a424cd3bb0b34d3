#include "http/server.h"

#include <algorithm>
#include <atomic>
#include <random>

#include "codes.h"
#include "http/bounded_server.h"
#include "http/page.h"
#include "values/json_parser.h"
#include "values/value_json.h"

namespace warren::inspector {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr std::string_view kApi = "api/";
constexpr std::size_t kMaxHead = std::size_t{64} << 10U;
constexpr std::size_t kMaxBody = std::size_t{1} << 20U;
/// Enough for a whole body in chunks of one byte.
constexpr std::size_t kMaxFramedBody = 8 * kMaxBody;
constexpr std::size_t kMaxPath = 256;
/// A browser opens six connections.
constexpr std::size_t kThreads = 8;

std::string NewToken() {
  constexpr std::size_t kDigits = 32;
  std::random_device random;
  std::string token;
  while (token.size() < kDigits) token += "0123456789abcdef"[random() % 16];
  return token;
}

/// Takes as long wherever the first difference is.
bool StartsWithSecret(std::string_view text, std::string_view secret) {
  if (text.size() < secret.size()) return false;
  unsigned difference = 0;
  for (std::size_t i = 0; i < secret.size(); ++i) difference |= text[i] ^ secret[i];
  return difference == 0;
}

int HttpStatusOf(const Status& status) {
  if (status) return 200;
  const auto& faults = status.Diagnostics();
  const auto is_error = [](const Diagnostic& each) { return each.severity == Severity::kError; };
  const std::string& code = std::find_if(faults.begin(), faults.end(), is_error)->code;
  if (code == Code::kMalformed) return 400;
  if (code == Code::kToken || code == Code::kForeign) return 403;
  if (code == Code::kNoSuchCall || code == Code::kGone) return 404;
  if (code == Code::kBody) return 413;
  return code == Code::kNotPolled ? 503 : 422;
}

std::string RefusalOf(const Status& faults) {
  Json errors = Json::Array();
  for (const Diagnostic& each : faults.Diagnostics()) {
    if (each.severity != Severity::kError) continue;
    errors.Add(DiagnosticJson(each));
  }
  return Json::Object().Set("errors", std::move(errors)).ToString();
}

std::string LongHeadRefusal() {
  return RefusalOf(Error(Code::kHead, "a request's line and headers must be at most ", kMaxHead,
                         " bytes in all"));
}

void Reply(const Result<Json>& result, httplib::Response& response) {
  response.status = HttpStatusOf(result);
  response.set_content(result ? result->ToString() : RefusalOf(result), "application/json");
}

const char* MediaTypeOf(std::string_view file) {
  if (file.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (file.ends_with(".css")) return "text/css; charset=utf-8";
  return file.ends_with(".svg") ? "image/svg+xml" : "text/html; charset=utf-8";
}

Diagnostic NoSuchPath() {
  return Error(Code::kNoSuchCall, "the inspector has nothing for this method and path");
}

void Configure(httplib::Server& http) {
  http.new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
  // The library's own options would let a second server share the port.
  http.set_socket_options([]([[maybe_unused]] socket_t socket) {
#ifndef _WIN32
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
#endif
  });
  http.set_tcp_nodelay(true);
  // These bound how long a silent connection delays the game's exit.
  http.set_read_timeout(2);
  http.set_write_timeout(2);
  // Without a handler, the library sends the exception's text.
  http.set_exception_handler([](const httplib::Request&, httplib::Response& response,
                                const std::exception_ptr&) { response.status = 500; });
  http.set_default_headers({
      {"Cache-Control", "no-store"},
      {"Content-Security-Policy",
       "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
       "require-trusted-types-for 'script'"},
      {"Referrer-Policy", "same-origin"},
      {"X-Content-Type-Options", "nosniff"},
  });
}

}  // namespace

Server::Server(Handler handler)
    : handler_(std::move(handler)),
      prefix_('/' + NewToken() + '/'),
      http_(std::make_unique<BoundedServer>(kMaxHead, kMaxFramedBody, LongHeadRefusal())) {
  Configure(*http_);
  http_->set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& out) {
    return Route(request, out) ? httplib::Server::HandlerResponse::Handled
                               : httplib::Server::HandlerResponse::Unhandled;
  });
  http_->Post(R"([\s\S]*)",
              [this](const httplib::Request& request, httplib::Response& response,
                     const httplib::ContentReader& body) { Reply(Post(request, body), response); });
}

Server::~Server() {
  if (!listener_.joinable()) return;
  http_->stop();
  listener_.join();
}

Status Server::Listen(std::uint16_t port) {
  const int bound = port == 0                              ? http_->bind_to_any_port(kLoopback)
                    : http_->bind_to_port(kLoopback, port) ? port
                                                           : -1;
  if (bound < 0) {
    return Error(Code::kCannotListen, "the inspector cannot listen on ", kLoopback, ":", port,
                 "; choose a free port, or 0 for any");
  }
  port_ = std::to_string(bound);
  address_ = std::string("http://") + kLoopback + ':' + port_ + prefix_;
  const auto ended = std::make_shared<std::atomic<bool>>(false);
  listener_ = std::thread([this, ended] {
    http_->listen_after_bind();
    *ended = true;
  });
  // Until the server runs, stopping it does nothing.
  while (!http_->is_running() && !*ended) std::this_thread::yield();
  return {};
}

Status Server::Admit(const httplib::Request& request) const {
  const std::string host = request.get_header_value("Host");
  const bool own_host = request.get_header_value_count("Host") == 1 &&
                        (host == kLoopback + (':' + port_) || host == "localhost:" + port_);
  const std::size_t origins = request.get_header_value_count("Origin");
  const bool own_origin =
      origins == 0 || (origins == 1 && request.get_header_value("Origin") == "http://" + host);
  if (!own_host || !own_origin) {
    return Error(Code::kForeign, "the request's ", own_host ? "Origin" : "Host",
                 " is not the inspector's; use the address that the game gave");
  }
  if (!StartsWithSecret(request.path, prefix_)) {
    return Error(Code::kToken,
                 "the address lacks this run's token; use the whole address that the game gave");
  }
  return request.path.size() > kMaxPath ? NoSuchPath() : Status();
}

bool Server::Route(const httplib::Request& request, httplib::Response& response) const {
  if (const Status admitted = Admit(request); !admitted) {
    Reply(admitted, response);
    return true;
  }
  const std::string_view path = std::string_view{request.path}.substr(prefix_.size());
  const bool reads = request.method == "GET" || request.method == "HEAD";
  if (request.method == "POST" && path.starts_with(kApi)) return false;
  if (reads && path.starts_with(kApi)) {
    Json arguments = Json::Object();
    for (const auto& [name, value] : request.params) arguments.Set(name, value);
    Reply(handler_(path.substr(kApi.size()), false, arguments), response);
  } else if (const auto file = PageFile(path.empty() ? "index.html" : path);
             reads && !file.empty()) {
    response.status = 200;
    response.set_content(file.data(), file.size(), MediaTypeOf(path));
  } else {
    Reply(NoSuchPath(), response);
  }
  return true;
}

Result<Json> Server::Post(const httplib::Request& request,
                          const httplib::ContentReader& reader) const {
  // The library's own limit misses chunked and compressed bodies.
  std::string body;
  const auto receive = [&](const char* data, std::size_t size) {
    if (size > kMaxBody - body.size()) return false;
    body.append(data, size);
    return true;
  };
  const bool has_body =
      request.has_header("Content-Length") || request.has_header("Transfer-Encoding");
  if (request.has_header("Content-Encoding") || request.is_multipart_form_data() ||
      (has_body && !reader(receive))) {
    return Error(Code::kBody, "a body must be whole, uncompressed JSON of at most ", kMaxBody,
                 " bytes");
  }
  const Result<Json> arguments = ParseJson(body.empty() ? "{}" : std::string_view{body});
  if (!arguments) return Status(arguments);
  if (!arguments->Is(Json::Kind::kObject)) {
    return Error(Code::kMalformed, "the body must be a JSON object");
  }
  return handler_(std::string_view{request.path}.substr(prefix_.size() + kApi.size()), true,
                  *arguments);
}

}  // namespace warren::inspector
