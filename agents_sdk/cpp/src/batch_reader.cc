#include "agents_sdk/cpp/src/batch_reader.h"

#include <google/protobuf/io/coded_stream.h>

#include <memory>
#include <string>

namespace unoref::sdk {
namespace {

using google::protobuf::io::CodedInputStream;

// A field's tag is its number, and then one of these in three bits.
enum WireType : uint8_t { kVarint = 0, kFixed64 = 1, kSized = 2, kFixed32 = 5 };

bool SkipValue(CodedInputStream& input, uint32_t tag) {
  uint64_t number = 0;
  int size = 0;
  switch (tag & 7) {
    case kVarint:
      return input.ReadVarint64(&number);
    case kFixed64:
      return input.Skip(8);
    case kSized:
      return input.ReadVarintSizeAsInt(&size) && input.Skip(size);
    case kFixed32:
      return input.Skip(4);
    default:
      return false;
  }
}

}  // namespace

bool BatchReader::Open(std::string_view bytes) {
  constexpr uint32_t kDecisionTag =
      agent::v1::PlayRequest::kDecisionsFieldNumber << 3 | kSized;
  CodedInputStream input(reinterpret_cast<const uint8_t*>(bytes.data()),
                         static_cast<int>(bytes.size()));
  decisions_.clear();
  scratch_.clear();
  for (size_t start = 0; start < bytes.size();
       start = input.CurrentPosition()) {
    const uint32_t tag = input.ReadTag();
    int size = 0;
    if (tag != kDecisionTag) {
      if (tag == 0 || !SkipValue(input, tag)) return false;
      scratch_ += bytes.substr(start, input.CurrentPosition() - start);
    } else if (input.ReadVarintSizeAsInt(&size) && input.Skip(size)) {
      decisions_.push_back(bytes.substr(input.CurrentPosition() - size, size));
    } else {
      return false;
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
