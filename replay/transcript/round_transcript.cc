#include "replay/transcript/transcript.h"

namespace unoref {
namespace {

class OneRound final : public Transcript {
 public:
  OneRound(int round, std::unique_ptr<Transcript> whole)
      : round_(round), whole_(std::move(whole)) {}

  void OnInput(const Table& table, const Input& input) override {
    if (IsWanted(table)) whole_->OnInput(table, input);
  }
  void OnEvent(const Table& table, const Event& event) override {
    if (IsWanted(table)) whole_->OnEvent(table, event);
  }
  void OnRoundEnd(const Table& table) override {
    if (IsWanted(table)) whole_->OnRoundEnd(table);
  }
  void Finish(const Table& table) override { whole_->Finish(table); }
  absl::Status status() const override { return whole_->status(); }

 private:
  bool IsWanted(const Table& table) const {
    return table.match().round().number() == round_;
  }

  const int round_;
  const std::unique_ptr<Transcript> whole_;
};

}  // namespace

std::unique_ptr<Transcript> RoundTranscript(int round,
                                            std::unique_ptr<Transcript> whole) {
  return std::make_unique<OneRound>(round, std::move(whole));
}

}  // namespace unoref
