// Plays the seats of `builtin:search` beside a lease's driver, so that no clock
// waits for it. It runs only while that driver has a core.

#pragma once

#include <atomic>
#include <chrono>
#include <thread>

#include "referee/platform/system/cores.h"
#include "referee/play/match/driver.h"

namespace unoref {

class SearchThread final : private CoreClaim {
 public:
  // `settings` has a claim, and its agents are divided for one driver.
  SearchThread(const Setup& setup, Driver::Settings settings,
               const Clock& clock, Network& network, MatchSource& source)
      : claim_(*settings.agents.claim),
        handover_({&network}, 1),
        settings_(settings) {
    settings_.handover = settings.handover = &handover_;
    settings_.agents.claim = this;
    settings.agents.claim = nullptr;
    settings.agents.driver = 1;
    thread_ = std::jthread([&, settings](const std::stop_token& stop) {
      YieldToAgents();
      Driver driver(setup, settings, clock, nullptr, source);
      constexpr std::chrono::milliseconds kPause(5);
      while (!stop.stop_requested()) {
        if (!has_core_) {
          std::this_thread::sleep_for(kPause);
        } else if (!driver.Play()) {
          handover_.Await(kPause);
        }
      }
    });
  }

  // For the driver that has the network.
  const Driver::Settings& settings() const { return settings_; }

 private:
  Grant Renew(int wanted, int busy) override {
    const Grant grant = claim_.Renew(wanted, busy);
    has_core_ = grant.cores > 0 && !grant.pause;
    return grant;
  }
  bool cancelled() const override { return claim_.cancelled(); }

  CoreClaim& claim_;
  std::atomic<bool> has_core_ = false;
  Handover handover_;
  Driver::Settings settings_;
  std::jthread thread_;
};

}  // namespace unoref
