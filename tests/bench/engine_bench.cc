// Prints the playouts a second of processor time, from C++. engine_rates.py
// does the same work from Python.
#include <ctime>
#include <iostream>
#include <vector>

#include "unoref/engine.h"

int main() {
  namespace sdk = unoref::sdk;
  constexpr int kDeals = 500;
  constexpr int kPlayouts = 200;
  std::vector<sdk::Decision> decisions;
  for (int deal = 1; deal <= kDeals; ++deal) {
    decisions.push_back(sdk::Game({.deal = deal}).decision());
  }
  double playouts = 0;
  const std::clock_t began = std::clock();
  for (const sdk::Decision& decision : decisions) {
    const std::vector<sdk::Action> answers(decision.legal().begin(),
                                           decision.legal().end());
    const auto values =
        sdk::Sampler(decision).Values(answers, kPlayouts, decision.seed());
    playouts += kPlayouts * values.size();
  }
  std::cout << playouts * CLOCKS_PER_SEC / (std::clock() - began) << "\n";
}
