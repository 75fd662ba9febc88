// The one part of RequestWriter that needs Protobuf's library. It is apart, so
// that the engine's shared library can link the rest.
#include "referee/play/wire/request_writer.h"

namespace unoref {

void RequestWriter::AddRules(const wire::Rules& rules) {
  wire::PlayRequest request;
  *request.mutable_rules() = rules;
  buffer_.resize(size_);
  buffer_ += request.SerializeAsString();
  size_ = buffer_.size();
}

}  // namespace unoref
