#include "replay/site/http.h"

#include <httplib.h>

#include <thread>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "referee/status_macros.h"
#include "referee/text/parse.h"

namespace unoref {
namespace {

// Each open connection takes a thread, and a browser keeps six.
constexpr size_t kThreads = 64;

int StatusNumber(const absl::Status& error) {
  switch (error.code()) {
    case absl::StatusCode::kInvalidArgument:
      return 400;
    case absl::StatusCode::kPermissionDenied:
      return 403;
    case absl::StatusCode::kNotFound:
      return 404;
    case absl::StatusCode::kUnimplemented:
      return 405;
    case absl::StatusCode::kUnavailable:
      return 503;
    default:
      return 500;
  }
}

// From "HOST" or "HOST:PORT".
std::string HostOf(const std::string& header) {
  const size_t colon = header.rfind(':');
  return absl::EndsWith(header, "]") ? header : header.substr(0, colon);
}

class Server final : public HttpServer {
 public:
  Server(HostAndPort address, HttpHandler handler)
      : address_(std::move(address)), handler_(std::move(handler)) {
    server_.new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
    server_.set_keep_alive_timeout(1).set_tcp_nodelay(true);
    // By default, two servers would share one port without a word.
    server_.set_socket_options([](int socket) {
      const int on = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    });
    server_.set_default_headers(
        {{"Content-Security-Policy",
          "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"},
         {"X-Content-Type-Options", "nosniff"},
         {"Cache-Control", "no-cache"}});
    server_.set_pre_routing_handler([this](const auto& in, auto& out) {
      Respond(in, out);
      return httplib::Server::HandlerResponse::Handled;
    });
  }

  ~Server() override {
    if (thread_.joinable()) server_.stop();
  }

  absl::Status Listen() {
    const std::string host = address_.bare_host();
    if (address_.port == 0) {
      address_.port = std::max(server_.bind_to_any_port(host), 0);
    } else if (!server_.bind_to_port(host, address_.port)) {
      return CannotListen();
    }
    if (address_.port == 0) return CannotListen();
    thread_ = std::jthread([this] { server_.listen_after_bind(); });
    while (!server_.is_running()) std::this_thread::yield();
    return absl::OkStatus();
  }

  std::string url() const override { return "http://" + address_.text(); }

 private:
  absl::Status CannotListen() const {
    return absl::UnavailableError(absl::StrCat(
        "cannot listen on ", address_.text(),
        "; it must be a free port of this machine, and port 0 picks one"));
  }

  absl::StatusOr<HttpResponse> Answer(const httplib::Request& in) const {
    const HostAndPort named = {HostOf(in.get_header_value("Host"))};
    if (address_.loopback() && !named.loopback()) {
      return absl::PermissionDeniedError("ask for this page as " + url());
    }
    if (in.method != "GET" && in.method != "HEAD") {
      return absl::UnimplementedError("only GET is served here");
    }
    return handler_({absl::StrSplit(in.path, '/', absl::SkipEmpty()),
                     {in.params.begin(), in.params.end()}});
  }

  void Respond(const httplib::Request& in, httplib::Response& out) const {
    absl::StatusOr<HttpResponse> response = Answer(in);
    out.status = response.ok() ? 200 : StatusNumber(response.status());
    if (!response.ok()) {
      response = HttpResponse::Of(
          {{"error", std::string(response.status().message())}});
    }
    out.set_content(response->body, response->type + "; charset=utf-8");
    // The library would choose Brotli at its slowest, and it trusts ranges.
    auto& request = const_cast<httplib::Request&>(in);
    request.headers.erase("Accept-Encoding");
    request.ranges.clear();
  }

  HostAndPort address_;
  const HttpHandler handler_;
  httplib::Server server_;
  std::jthread thread_;
};

}  // namespace

absl::StatusOr<int> HttpRequest::Int(const std::string& name, int least,
                                     int most, int fallback) const {
  if (Text(name).empty()) return fallback;
  absl::StatusOr<int> number = ParseInt(Text(name), least, most);
  RETURN_IF_ERROR(At(name, number.status()));
  return number;
}

std::string HttpRequest::Text(const std::string& name) const {
  const auto found = parameters.find(name);
  return found == parameters.end() ? "" : found->second;
}

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(
    const HostAndPort& address, HttpHandler handler) {
  auto server = std::make_unique<Server>(address, std::move(handler));
  RETURN_IF_ERROR(server->Listen());
  return server;
}

}  // namespace unoref
