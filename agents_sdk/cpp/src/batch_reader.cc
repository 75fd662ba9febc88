#include "agents_sdk/cpp/src/batch_reader.h"

#include <google/protobuf/io/coded_stream.h>

#include <memory>
#include <string>

namespace unoref::sdk {

bool BatchReader::Open(std::string_view bytes) {
  constexpr uint32_t kSized = 2;  // The wire type of a nested message.
  constexpr uint32_t kDecisionTag =
      agent::v1::PlayRequest::kDecisionsFieldNumber << 3 | kSized;
  google::protobuf::io::CodedInputStream input(
      reinterpret_cast<const uint8_t*>(bytes.data()),
      static_cast<int>(bytes.size()));
  decisions_.clear();
  scratch_.clear();
  for (size_t start = 0; start < bytes.size();
       start = input.CurrentPosition()) {
    const uint32_t tag = input.ReadTag();
    int size = 0;
    // Every field of a PlayRequest is a message, and any new one must be too.
    if ((tag & 7) != kSized || !input.ReadVarintSizeAsInt(&size) ||
        !input.Skip(size)) {
      return false;
    }
    const size_t end = input.CurrentPosition();
    if (tag == kDecisionTag) {
      decisions_.push_back(bytes.substr(end - size, size));
    } else {
      scratch_ += bytes.substr(start, end - start);
    }
  }
  if (!rest_.ParseFromString(scratch_)) return false;
  if (rest_.has_rules()) rules_ = rest_.rules();
  return true;
}

const Decision* BatchReader::Read(size_t index) {
  // Clearing the decision would free these two.
  std::unique_ptr<agent::v1::View> view(decision_.release_view());
  std::unique_ptr<agent::v1::Rules> rules(decision_.release_rules());
  if (view) view->Clear();
  if (!rules) rules = std::make_unique<agent::v1::Rules>(rules_);
  decision_.Clear();
  decision_.set_allocated_view(view.release());
  decision_.set_allocated_rules(rules.release());
  scratch_.assign(decisions_[index]);
  return decision_.MergeFromString(scratch_) ? &decision_ : nullptr;
}

}  // namespace unoref::sdk
