#pragma once

namespace unoref {

// What a peer sends must not reach the terminal through the logs of gRPC and
// Protobuf, and their failures are reported where they are met. So this turns
// those logs off, unless $GRPC_VERBOSITY asks for them. Call it once, first.
void SilenceLibraryLogs();

}  // namespace unoref
