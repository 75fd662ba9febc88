#include "tests/support/fake_network.h"

#include <algorithm>

namespace unoref {

FakeNetwork::FakeNetwork(std::vector<FakeAgent> agents) {
  for (FakeAgent& agent : agents) agents_.push_back({std::move(agent)});
}

void FakeNetwork::Connect(int agent, Listener& listener) {
  Expect(!Running(agent) || agents_[agent].gone_at == Duration::max(),
         "an agent that is dismissed is gone before it starts again");
  Disconnect(agent);
  agents_[agent].gone_at = Duration::max();
  most_running_ = std::max<int>(
      most_running_, std::ranges::count_if(agents_, [&](const Agent& one) {
        return now_ < one.gone_at;
      }));
  agents_[agent].listener = &listener;
  ++agents_[agent].connections;
  const std::optional<Duration> delay = agents_[agent].behaviour.start();
  if (!delay) return;
  due_.insert({now_ + *delay, {agent, [this, agent](Listener& listener) {
                                 agents_[agent].up = true;
                                 listener.OnUp(
                                     agents_[agent].behaviour.capacity);
                               }}});
}

void FakeNetwork::Disconnect(int agent) {
  std::erase_if(due_,
                [&](const auto& due) { return due.second.agent == agent; });
  agents_[agent] = {std::move(agents_[agent].behaviour),
                    agents_[agent].connections};
}

void FakeNetwork::Dismiss(int agent) {
  Expect(agents_[agent].playing.empty(),
         "an agent hears the end of its matches before it is dismissed");
  Disconnect(agent);
  ++dismissed_;
  agents_[agent].gone_at = now_ + std::chrono::milliseconds(20);
}

void FakeNetwork::StopAll() {
  for (int agent = 0; agent < std::ssize(agents_); ++agent) Disconnect(agent);
  most_running_ = dismissed_ = 0;
  messages_ = 0;
}

void FakeNetwork::Send(int agent, absl::string_view batch) {
  ++messages_;
  Agent& to = agents_[agent];
  wire::PlayRequest request;
  Expect(to.up, "only an agent that is up is sent anything");
  Expect(batch.size() <= kMaxMessageSize, "a message has at most 1 MiB");
  Expect(request.ParseFromString(std::string(batch)),
         "a message can be decoded");
  Expect(request.has_rules() != to.rules.has_value(), "the rules come once");
  if (request.has_rules()) to.rules = request.rules();
  for (const wire::ObserveRequest& ending : request.endings()) {
    Hear(to, ending, ending.round());
    if (ending.match_over()) to.playing.erase(ending.match_id());
  }
  for (wire::DecideRequest& decision : *request.mutable_decisions()) {
    Expect(ids_.insert(decision.id()).second, "an id is never used again");
    Hear(to, decision, decision.view().round());
    to.playing.insert(decision.match_id());
    *decision.mutable_rules() = to.rules.value_or(wire::Rules());
    if (!to.stuck) React(agent, decision);
  }
}

template <typename Message>
void FakeNetwork::Hear(Agent& agent, const Message& message, int round) {
  auto& [known_round, next_event] = agent.heard[message.match_id()];
  Expect(round >= known_round, "rounds come in order");
  if (std::exchange(known_round, round) != round) next_event = 0;
  Expect(message.first_event() == next_event,
         "each event comes once, in order");
  next_event += message.events_size();
}

void FakeNetwork::React(int agent, wire::DecideRequest& decision) {
  Agent& self = agents_[agent];
  const Reaction reaction = self.behaviour.react();
  self.busy_until = std::max(self.busy_until, now_) + reaction.think;
  self.stuck = reaction.kind >= Reaction::kHang;
  if (reaction.kind == Reaction::kHang) return;
  if (self.stuck) {
    const Loss loss = {"broke", reaction.kind == Reaction::kGarble};
    due_.insert({self.busy_until, {agent, [=, this](Listener& listener) {
                                     Disconnect(agent);
                                     listener.OnDown(loss);
                                   }}});
    return;
  }
  const absl::StatusOr<OwnedView> view = FromWire(decision);
  Expect(view.ok(), "a decision has a whole view");
  if (!view.ok()) return;
  wire::PlayResponse response;
  wire::DecideResponse& answer = *response.add_answers();
  answer.set_id(decision.id());
  ToWire(RandomAction(view->view(), decision.seed()), *answer.mutable_action());
  if (reaction.kind == Reaction::kAnswerIllegally) {
    ToWire({.kind = Action::Kind::kPlay, .cards = {kWild}},
           *answer.mutable_action());
    answer.set_note(std::string(1000, 'x'));
  } else if (reaction.kind == Reaction::kAnswerNothing) {
    answer.clear_action();
  } else if (reaction.kind == Reaction::kAnswerTwice) {
    response.add_answers()->set_id(decision.id());
  } else if (reaction.kind == Reaction::kAnswerWithStrays) {
    // An id from nowhere, and the newest one of any agent but this.
    response.add_answers()->set_id(decision.id() + 1'000'000);
    const bool newest_is_own = *ids_.rbegin() == decision.id();
    response.add_answers()->set_id(newest_is_own ? 0 : *ids_.rbegin());
  }
  due_.insert({self.busy_until, {agent, [=](Listener& listener) {
                                   listener.OnAnswers(response);
                                 }}});
}

void FakeNetwork::Poll(Duration wait, bool /*thorough*/) {
  const Duration next = due_.empty() ? Duration::max() : due_.begin()->first;
  now_ = std::clamp(next, now_, now_ + wait);
  while (!due_.empty() && due_.begin()->first <= now_) {
    const Happening first = std::move(due_.extract(due_.begin()).mapped());
    first.happen(*agents_[first.agent].listener);
  }
}

void FakeNetwork::PauseMachine(Duration time) {
  now_ += time;
  for (Agent& agent : agents_) agent.busy_until += time;
  for (auto& [when, happening] : std::exchange(due_, {})) {
    due_.emplace(when + time, std::move(happening));
  }
}

void FakeNetwork::Expect(bool kept, const char* rule) {
  if (!kept && breach_.empty()) breach_ = rule;
}

}  // namespace unoref
