#include "referee/agents/sandbox/control_socket.h"

#include <sys/socket.h>

#include <array>
#include <cstring>

namespace unoref {
namespace {

// A message's bytes, and room for one descriptor.
struct Envelope {
  explicit Envelope(std::string& bytes) : body{bytes.data(), bytes.size()} {
    header.msg_iov = &body;
    header.msg_iovlen = 1;
    header.msg_control = control.data();
    header.msg_controllen = control.size();
  }

  iovec body;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control = {};
  msghdr header = {};
};

}  // namespace

bool ControlSocket::Send(Kind kind, absl::string_view text, int file) const {
  std::string bytes = static_cast<char>(kind) + std::string(text);
  Envelope envelope(bytes);
  cmsghdr* rights = CMSG_FIRSTHDR(&envelope.header);
  rights->cmsg_len = CMSG_LEN(sizeof file);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(rights), &file, sizeof file);
  if (file < 0) envelope.header.msg_controllen = 0;
  return sendmsg(fd(), &envelope.header, MSG_DONTWAIT | MSG_NOSIGNAL) > 0;
}

std::optional<ControlSocket::Message> ControlSocket::Receive() const {
  std::string bytes(512, '\0');
  Envelope envelope(bytes);
  const ssize_t size =
      recvmsg(fd(), &envelope.header, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
  // Reported once, ahead of the last words of a peer that left some unread.
  if (size < 0 && errno == ECONNRESET) return Receive();
  if (size <= 0) return std::nullopt;
  int file = -1;
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&envelope.header)) {
    std::memcpy(&file, CMSG_DATA(rights), sizeof file);
  }
  return Message{static_cast<Kind>(bytes[0]), bytes.substr(1, size - 1),
                 Descriptor(file)};
}

}  // namespace unoref
