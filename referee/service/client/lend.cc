#include "referee/service/client/lend.h"

#include <thread>

#include "referee/agents/transport/started_agent.h"
#include "referee/service/protocol/tunnel.h"

namespace unoref {
namespace {

using namespace std::chrono_literals;

constexpr auto kDialTime = 10s;

// Its output goes to the terminal.
class LocalAgent {
 public:
  explicit LocalAgent(const Spec& spec) : spec_(spec) {}

  absl::StatusOr<Descriptor> Connect() {
    if (spec_.address) {
      if (Descriptor link = ConnectTo(*spec_.address, kDialTime); link.valid())
        return link;
      return BadInput("nothing listens at the address of agent ", spec_.stem,
                      "; start it first");
    }
    for (bool fresh = false;; std::this_thread::sleep_for(10ms)) {
      if (!started_) {
        ASSIGN_OR_RETURN(started_,
                         StartedAgent::Start(spec_, /*output_fd=*/-1));
        fresh = true;
      }
      if (const std::optional<Target> target = started_->FindTarget())
        return ConnectTo(target->address, kDialTime);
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
