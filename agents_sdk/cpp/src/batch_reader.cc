#include "agents_sdk/cpp/src/batch_reader.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include <memory>
#include <string>

namespace unoref::sdk {

bool BatchReader::Open(std::string_view bytes) {
  using google::protobuf::internal::WireFormatLite;
  constexpr uint32_t kDecisionTag =
      WireFormatLite::MakeTag(agent::v1::PlayRequest::kDecisionsFieldNumber,
                              WireFormatLite::WIRETYPE_LENGTH_DELIMITED);
  google::protobuf::io::CodedInputStream input(
      reinterpret_cast<const uint8_t*>(bytes.data()),
      static_cast<int>(bytes.size()));
  decisions_.clear();
  scratch_.clear();
  for (size_t start = 0; start < bytes.size();
       start = input.CurrentPosition()) {
    const uint32_t tag = input.ReadTag();
    int size = 0;
    if (tag != kDecisionTag) {
      if (!WireFormatLite::SkipField(&input, tag)) return false;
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
