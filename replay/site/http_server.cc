#include "replay/site/http_server.h"

#include <microhttpd.h>

#include <optional>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "referee/platform/status.h"
#include "referee/platform/system/sockets.h"
#include "referee/platform/threads/mutex.h"
#include "referee/platform/threads/thread_pool.h"

namespace unoref {
namespace {

// docs/routes.md states these.
constexpr size_t kMaxHead = size_t{64} << 10;
constexpr unsigned kIdleSeconds = 10;
constexpr unsigned kMaxConnections = 4096;
constexpr size_t kMaxKeptBytes = size_t{1} << 30;  // Of all bodies together.
// A browser hears no answer until it has sent all that it has, so this much of
// a refused body is read and dropped.
constexpr size_t kMaxSentBytes = size_t{64} << 20;
// An upload may keep its thread until it is built.
constexpr size_t kMaxHandlers = 1024;

std::string HeaderOf(MHD_Connection* connection, const char* name) {
  const char* value =
      MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
  return value == nullptr ? "" : value;
}

// From "HOST" or "HOST:PORT".
std::string HostOf(const std::string& header) {
  const size_t colon = header.rfind(':');
  return absl::EndsWith(header, "]") ? header : header.substr(0, colon);
}

// The library would hand over a path as a C string, cut at any %00.
size_t LeaveEscaped(void* /*server*/, MHD_Connection* /*connection*/,
                    char* text) {
  return absl::string_view(text).size();
}

std::string Unescaped(const char* escaped) {
  std::string text = escaped == nullptr ? "" : escaped;
  text.resize(MHD_http_unescape(text.data()));
  return text;
}

HttpRequest ReadRequest(MHD_Connection* connection, const char* path) {
  HttpRequest request = {
      absl::StrSplit(Unescaped(path), '/', absl::SkipEmpty()),
      {},
      HeaderOf(connection, MHD_HTTP_HEADER_AUTHORIZATION)};
  MHD_get_connection_values(
      connection, MHD_GET_ARGUMENT_KIND,
      [](void* request, MHD_ValueKind, const char* name, const char* value) {
        static_cast<HttpRequest*>(request)->parameters.emplace(
            Unescaped(name), Unescaped(value));
        return MHD_YES;
      },
      &request);
  return request;
}

// `response` must last as long as its exchange.
MHD_Result Send(MHD_Connection* connection, HttpResponse& response) {
  MHD_Response* reply = MHD_create_response_from_buffer(
      response.body.size(), response.body.data(), MHD_RESPMEM_PERSISTENT);
  if (reply == nullptr) return MHD_NO;
  const std::string type = response.type + "; charset=utf-8";
  for (const auto& [name, value] :
       {std::pair("Content-Type", type.c_str()),
        {"Content-Security-Policy",
         "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"},
        {"X-Content-Type-Options", "nosniff"},
        {"Cache-Control", "no-cache"}}) {
    MHD_add_response_header(reply, name, value);
  }
  const MHD_Result queued =
      MHD_queue_response(connection, response.status, reply);
  MHD_destroy_response(reply);
  return queued;
}

// One request and its answer. The polling thread has it, except while its
// connection is suspended.
struct Exchange {
  bool wants_body() const { return response && response->take_body; }

  HttpRequest request;
  std::optional<HttpResponse> response;
  std::string body;
  size_t sent = 0;  // The bytes of the body that have come,
  size_t kept = 0;  // and those that count towards kMaxKeptBytes.
};

class Daemon final : public HttpServer {
 public:
  Daemon(Settings settings, HttpHandler handler)
      : settings_(std::move(settings)), handler_(std::move(handler)) {}

  ~Daemon() override {
    // The library must not be stopped while a connection is suspended.
    {
      const MutexLock lock(stop_mutex_);
      stopping_ = true;
    }
    handlers_.Join();
    if (daemon_ != nullptr) MHD_stop_daemon(daemon_);
  }

  absl::Status Listen() {
    Descriptor listener = ListenOn(settings_.address);
    if (!listener.valid() && settings_.or_any_port) {
      settings_.address.port = 0;
      listener = ListenOn(settings_.address);
    }
    if (!listener.valid()) {
      return absl::UnavailableError(absl::StrCat(
          "cannot listen on ", settings_.address.text(),
          "; it must be a free port of this machine, and port 0 picks one"));
    }
    std::vector<MHD_OptionItem> options = {
        {MHD_OPTION_LISTEN_SOCKET, listener.Release(), nullptr},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, kMaxHead, nullptr},
        {MHD_OPTION_CONNECTION_TIMEOUT, kIdleSeconds, nullptr},
        {MHD_OPTION_CONNECTION_LIMIT, kMaxConnections, nullptr}};
    if (tls()) {
      options.push_back(
          {MHD_OPTION_HTTPS_MEM_CERT, 0, settings_.certificate.data()});
      options.push_back({MHD_OPTION_HTTPS_MEM_KEY, 0, settings_.key.data()});
    }
    options.push_back({MHD_OPTION_END, 0, nullptr});
    daemon_ = MHD_start_daemon(
        MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME |
            (tls() ? MHD_USE_TLS : MHD_NO_FLAG),
        0, nullptr, nullptr, OnProgress, this, MHD_OPTION_ARRAY, options.data(),
        MHD_OPTION_NOTIFY_COMPLETED, OnEnd, this, MHD_OPTION_UNESCAPE_CALLBACK,
        LeaveEscaped, nullptr, MHD_OPTION_END);
    if (daemon_ != nullptr) return absl::OkStatus();
    return absl::UnavailableError(absl::StrCat(
        "cannot serve ", url(),
        tls() ? "; --tls-cert and --tls-key must be a matching pair in PEM"
              : ""));
  }

  std::string url() const override {
    return (tls() ? "https://" : "http://") + settings_.address.text();
  }

 private:
  size_t MaxSentBytes() const {
    return std::max(kMaxSentBytes, 2 * settings_.max_body);
  }
  bool tls() const { return !settings_.key.empty(); }

  // Called for the head, for each part of the body, and then with no data until
  // there is an answer.
  static MHD_Result OnProgress(void* self, MHD_Connection* connection,
                               const char* path, const char* method,
                               const char* /*version*/, const char* data,
                               size_t* size, void** state) {
    Daemon& daemon = *static_cast<Daemon*>(self);
    if (*state != nullptr) {
      return daemon.Proceed(connection, *static_cast<Exchange*>(*state), data,
                            *size);
    }
    auto* exchange = new Exchange();
    *state = exchange;
    exchange->request = ReadRequest(connection, path);
    return daemon.Begin(connection, *exchange, method);
  }

  static void OnEnd(void* self, MHD_Connection* /*connection*/, void** state,
                    MHD_RequestTerminationCode /*cause*/) {
    const std::unique_ptr<Exchange> exchange(static_cast<Exchange*>(*state));
    if (exchange) static_cast<Daemon*>(self)->kept_ -= exchange->kept;
  }

  MHD_Result Begin(MHD_Connection* connection, Exchange& exchange,
                   const std::string& method) {
    exchange.request.is_post = method == "POST" && settings_.max_body > 0;
    const HostAndPort named = {
        HostOf(HeaderOf(connection, MHD_HTTP_HEADER_HOST))};
    if (settings_.guard_host && settings_.address.loopback() &&
        !named.loopback()) {
      Refuse(exchange,
             absl::PermissionDeniedError("ask for this page as " + url()));
    } else if (method != "GET" && method != "HEAD" &&
               !exchange.request.is_post) {
      Refuse(exchange,
             absl::UnimplementedError(method + " is not served here"));
    }
    size_t length = 0;
    if (!absl::SimpleAtoi(HeaderOf(connection, MHD_HTTP_HEADER_CONTENT_LENGTH),
                          &length) ||
        length <= MaxSentBytes()) {
      return MHD_YES;
    }
    // After an answer this early, the library closes the connection.
    if (!exchange.response) Refuse(exchange, TooLarge());
    return Send(connection, *exchange.response);
  }

  // Sets `size` to 0 if it takes the data.
  MHD_Result Proceed(MHD_Connection* connection, Exchange& exchange,
                     const char* data, size_t& size) {
    if (!exchange.response) {
      return HandOver(connection, exchange,
                      [&] { return handler_(exchange.request); });
    }
    if (size > 0) {
      exchange.sent += size;
      if (exchange.wants_body()) Keep(exchange, {data, size});
      size = 0;
      return exchange.sent <= MaxSentBytes() ? MHD_YES : MHD_NO;
    }
    if (!exchange.wants_body()) return Send(connection, *exchange.response);
    return HandOver(connection, exchange, [&] {
      return exchange.response->take_body(std::move(exchange.body));
    });
  }

  void Keep(Exchange& exchange, absl::string_view data) {
    if (exchange.sent > settings_.max_body) return Refuse(exchange, TooLarge());
    if (kept_ + data.size() > kMaxKeptBytes) {
      return Refuse(exchange, absl::ResourceExhaustedError(
                                  "too many uploads are under way; try again"));
    }
    exchange.body.append(data.data(), data.size());
    exchange.kept += data.size();
    kept_ += data.size();
  }

  void Refuse(Exchange& exchange, const absl::Status& error) {
    exchange.response = HttpResponse::OfError(error);
    std::string().swap(exchange.body);
    kept_ -= std::exchange(exchange.kept, 0);
  }

  absl::Status TooLarge() const {
    return BadInput("the upload is over the limit of ",
                    settings_.max_body >> 20, " MiB");
  }

  // Has another thread find the response, while the connection rests.
  MHD_Result HandOver(MHD_Connection* connection, Exchange& exchange,
                      std::function<absl::StatusOr<HttpResponse>()> answer) {
    const MutexLock lock(stop_mutex_);
    if (stopping_) return MHD_NO;
    MHD_suspend_connection(connection);
    handlers_.Add([connection, &exchange, answer = std::move(answer)] {
      absl::StatusOr<HttpResponse> response = answer();
      exchange.response = response.ok()
                              ? *std::move(response)
                              : HttpResponse::OfError(response.status());
      MHD_resume_connection(connection);
    });
    return MHD_YES;
  }

  Settings settings_;
  const HttpHandler handler_;
  ThreadPool handlers_{kMaxHandlers};
  Mutex stop_mutex_;
  bool stopping_ ABSL_GUARDED_BY(stop_mutex_) = false;
  size_t kept_ = 0;  // Only the polling thread uses it.
  MHD_Daemon* daemon_ = nullptr;
};

}  // namespace

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(
    const Settings& settings, HttpHandler handler) {
  auto server = std::make_unique<Daemon>(settings, std::move(handler));
  RETURN_IF_ERROR(server->Listen());
  return server;
}

}  // namespace unoref
