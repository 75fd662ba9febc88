// Messages to and from the bytes that gRPC's generic stub carries.
#pragma once

#include <google/protobuf/message_lite.h>
#include <grpcpp/support/byte_buffer.h>

#include "absl/strings/string_view.h"

namespace unoref {

inline grpc::ByteBuffer ToBuffer(absl::string_view bytes) {
  const grpc::Slice slice(bytes.data(), bytes.size());
  return {&slice, 1};
}

inline bool Decode(grpc::ByteBuffer& bytes,
                   google::protobuf::MessageLite& message) {
  grpc::Slice slice;
  return (bytes.TrySingleSlice(&slice).ok() ||
          bytes.DumpToSingleSlice(&slice).ok()) &&
         message.ParseFromArray(slice.begin(), static_cast<int>(slice.size()));
}

}  // namespace unoref
