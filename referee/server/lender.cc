#include "referee/server/lender.h"

#include <netdb.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <thread>

#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "referee/server/tunnel.h"
#include "referee/text/address.h"
#include "referee/transport/started_agent.h"

namespace unoref {
namespace {

using namespace std::chrono_literals;

Descriptor Dial(int family, const void* address, socklen_t size) {
  Descriptor link(socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const int on = 1;
  setsockopt(link.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  if (connect(link.get(), static_cast<const sockaddr*>(address), size) != 0)
    return {};
  return link;
}

// `target` is as gRPC dials it. The result is not valid if nothing listens.
Descriptor Dial(absl::string_view target) {
  if (absl::ConsumePrefix(&target, "unix:")) {
    sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = {}};
    absl::StrReplaceAll(target, {{"%25", "%"}, {"%3F", "?"}, {"%23", "#"}})
        .copy(address.sun_path, sizeof address.sun_path - 1);
    return Dial(AF_UNIX, &address, sizeof address);
  }
  const auto address = ParseHostAndPort(
      absl::StripPrefix(absl::StripPrefix(target, "dns:///"), "ipv4:"));
  addrinfo wanted = {};
  wanted.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (!address.ok() ||
      getaddrinfo(address->bare_host().c_str(),
                  absl::StrCat(address->port).c_str(), &wanted, &found) != 0) {
    return {};
  }
  Descriptor link;
  for (const addrinfo* next = found; next != nullptr && !link.valid();
       next = next->ai_next) {
    link = Dial(next->ai_family, next->ai_addr, next->ai_addrlen);
  }
  freeaddrinfo(found);
  return link;
}

// Its output goes to the terminal.
class LocalAgent {
 public:
  explicit LocalAgent(const Spec& spec) : spec_(spec) {}

  absl::StatusOr<Descriptor> Connect() {
    if (spec_.command.empty()) {
      if (Descriptor link = Dial(spec_.target); link.valid()) return link;
      return BadInput("nothing listens at the address of agent ", spec_.stem);
    }
    for (bool fresh = false;; std::this_thread::sleep_for(10ms)) {
      if (!started_) {
        ASSIGN_OR_RETURN(started_,
                         StartedAgent::Start(spec_, /*output_fd=*/-1));
        fresh = true;
      }
      if (const std::optional<Target> target = started_->FindTarget())
        return Dial(target->address);
      if (const std::optional<int> status = started_->process().ExitStatus()) {
        started_.reset();
        if (fresh)
          return BadInput("agent ", spec_.stem, " did not start: it ",
                          DescribeExit(*status));
      }
    }
  }

 private:
  const Spec& spec_;
  std::optional<StartedAgent> started_;
};

void Carry(Client::Stream& stream, LocalAgent& agent) {
  Tunnel tunnel([&](const api::Packet& packet) {
    api::ConnectAgentRequest request;
    *request.mutable_packet() = packet;
    return stream.Write(request);
  });
  int64_t connection = 0;
  for (api::ConnectAgentResponse response; stream.Read(response);) {
    if (response.packet().connection() > connection) {
      connection = response.packet().connection();
      tunnel.Attach(connection, agent.Connect().value_or(Descriptor()));
    }
    tunnel.Deliver(response.packet());
  }
}

}  // namespace

absl::Status Lend(
    Client& client, const Spec& spec, const std::string& name,
    absl::FunctionRef<void(const absl::StatusOr<std::string>&)> on_change) {
  LocalAgent agent(spec);
  RETURN_IF_ERROR(agent.Connect().status());
  api::ConnectAgentRequest request;
  request.set_name(name);
  for (bool ever_connected = false;; std::this_thread::sleep_for(500ms)) {
    const std::unique_ptr<Client::Stream> stream = client.Open(request);
    api::ConnectAgentResponse welcome;
    const bool connected = stream->Read(welcome);
    if (connected) {
      ever_connected = true;
      on_change(welcome.agent());
      Carry(*stream, agent);
    }
    absl::Status status = stream->Finish();
    if (status.ok())
      status = absl::UnavailableError("the server ended the call");
    // The server may not know yet that the last call broke.
    const bool passing =
        absl::IsUnavailable(status) || absl::IsAlreadyExists(status);
    if (!ever_connected || !passing) return status;
    if (connected) on_change(status);
  }
}

}  // namespace unoref
