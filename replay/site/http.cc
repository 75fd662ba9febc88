#include "replay/site/http.h"

#include <httplib.h>

#include <thread>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "referee/status.h"
#include "referee/text/parse.h"

namespace unoref {
namespace {

// Each open connection takes a thread, and a browser keeps six. An upload
// keeps its own until it is built.
constexpr size_t kThreads = 128;

int StatusNumber(const absl::Status& error) {
  switch (error.code()) {
    case absl::StatusCode::kInvalidArgument:
      return 400;
    case absl::StatusCode::kUnauthenticated:
      return 401;
    case absl::StatusCode::kPermissionDenied:
      return 403;
    case absl::StatusCode::kNotFound:
      return 404;
    case absl::StatusCode::kUnimplemented:
      return 405;
    case absl::StatusCode::kResourceExhausted:
      return 429;
    case absl::StatusCode::kFailedPrecondition:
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

// The library would choose Brotli at its slowest, trust ranges, and parse
// forms.
void Disarm(httplib::Request& request) {
  request.headers.erase("Accept-Encoding");
  request.headers.erase("Content-Type");
  request.ranges.clear();
}

class Server final : public HttpServer {
 public:
  Server(Settings settings, HttpHandler handler)
      : settings_(std::move(settings)),
        handler_(std::move(handler)),
        server_(tls() ? std::make_unique<httplib::SSLServer>(
                            settings_.certificate_file.c_str(),
                            settings_.key_file.c_str())
                      : std::make_unique<httplib::Server>()) {
    server_->new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
    server_->set_keep_alive_timeout(1).set_tcp_nodelay(true);
    // By default, two servers would share one port without a word.
    server_->set_socket_options([](int socket) {
      const int on = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    });
    server_->set_default_headers(
        {{"Content-Security-Policy",
          "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"},
         {"X-Content-Type-Options", "nosniff"},
         {"Cache-Control", "no-cache"}});
    server_->set_pre_routing_handler([this](const auto& in, auto& out) {
      Disarm(const_cast<httplib::Request&>(in));
      if (in.method == "POST" && settings_.max_body > 0) {
        return httplib::Server::HandlerResponse::Unhandled;
      }
      Respond(in, nullptr, out);
      return httplib::Server::HandlerResponse::Handled;
    });
    server_->Post(".*",
                  [this](const httplib::Request& in, httplib::Response& out,
                         const httplib::ContentReader& body) {
                    Respond(in, &body, out);
                  });
  }

  ~Server() override {
    if (thread_.joinable()) server_->stop();
  }

  absl::Status Listen() {
    const std::string host = settings_.address.bare_host();
    int& port = settings_.address.port;
    if (port == 0 || !server_->bind_to_port(host, port)) {
      const bool any = port == 0 || settings_.or_any_port;
      const int found = any ? server_->bind_to_any_port(host) : -1;
      if (found < 0) return CannotListen();
      port = found;
    }
    thread_ = std::jthread([this] { server_->listen_after_bind(); });
    while (!server_->is_running()) std::this_thread::yield();
    return absl::OkStatus();
  }

  std::string url() const override {
    return (tls() ? "https://" : "http://") + settings_.address.text();
  }

 private:
  absl::Status CannotListen() const {
    return absl::UnavailableError(absl::StrCat(
        "cannot listen on ", settings_.address.text(),
        "; it must be a free port of this machine, and port 0 picks one"));
  }

  bool tls() const { return !settings_.key_file.empty(); }

  absl::StatusOr<std::string> ReadBody(
      const httplib::ContentReader& reader) const {
    std::string body;
    const bool whole = reader([&](const char* data, size_t size) {
      return body.append(data, size).size() <= settings_.max_body;
    });
    if (whole) return body;
    return BadInput("the upload is cut short, or over the limit of ",
                    settings_.max_body >> 20, " MiB");
  }

  absl::StatusOr<HttpResponse> Answer(
      const httplib::Request& in, const httplib::ContentReader* body) const {
    const HostAndPort named = {HostOf(in.get_header_value("Host"))};
    if (settings_.guard_host && settings_.address.loopback() &&
        !named.loopback()) {
      return absl::PermissionDeniedError("ask for this page as " + url());
    }
    if (in.method != "GET" && in.method != "HEAD" && body == nullptr) {
      return absl::UnimplementedError(in.method + " is not served here");
    }
    HttpRequest request = {absl::StrSplit(in.path, '/', absl::SkipEmpty()),
                           {in.params.begin(), in.params.end()},
                           in.get_header_value("Authorization"),
                           nullptr};
    if (body != nullptr) {
      request.read_body = [&] {
        return ReadBody(*std::exchange(body, nullptr));
      };
    }
    absl::StatusOr<HttpResponse> response = handler_(request);
    // A browser hears no answer until it has sent all that it has.
    if (size_t left = settings_.max_body; body != nullptr) {
      (*body)([&](const char* /*data*/, size_t size) {
        return std::exchange(left, left - size) >= size;
      });
    }
    return response;
  }

  void Respond(const httplib::Request& in, const httplib::ContentReader* body,
               httplib::Response& out) const {
    absl::StatusOr<HttpResponse> response = Answer(in, body);
    out.status = response.ok() ? 200 : StatusNumber(response.status());
    if (!response.ok()) {
      response = HttpResponse::Of(
          {{"error", std::string(response.status().message())}});
    }
    out.set_content(response->body, response->type + "; charset=utf-8");
  }

  Settings settings_;
  const HttpHandler handler_;
  const std::unique_ptr<httplib::Server> server_;
  std::jthread thread_;
};

}  // namespace

absl::StatusOr<int> HttpRequest::Int(const std::string& name, int least,
                                     int most, int fallback) const {
  if (Text(name).empty()) return fallback;
  return At(name, ParseInt(Text(name), least, most));
}

absl::StatusOr<bool> HttpRequest::Switch(const std::string& name) const {
  return Text(name).empty() ? false : At(name, ParseBool(Text(name)));
}

std::string HttpRequest::Text(const std::string& name) const {
  const auto found = parameters.find(name);
  return found == parameters.end() ? "" : found->second;
}

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(
    const Settings& settings, HttpHandler handler) {
  auto server = std::make_unique<Server>(settings, std::move(handler));
  RETURN_IF_ERROR(server->Listen());
  return server;
}

}  // namespace unoref
