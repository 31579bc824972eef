#include "app/formats/isolation/channel.hpp"

#ifdef Q_OS_UNIX
#include <cerrno>
#include <poll.h>
#include <span>
#include <sys/socket.h>

namespace voxray {
namespace {

struct FrameHead {
    FrameKind kind = FrameKind::End;
    std::uint32_t length = 0;
};

bool sendAll(int socket, std::span<const char> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) bytes = bytes.subspan(count);
    }
    return true;
}

bool receiveAll(int socket, std::span<char> into, const std::function<void()>& whileWaiting) {
    constexpr int waitMs = 100;
    while (!into.empty()) {
        if (whileWaiting) {
            whileWaiting();
            pollfd request{socket, POLLIN};
            if (poll(&request, 1, waitMs) <= 0) continue;
        }
        const ssize_t count = recv(socket, into.data(), into.size(), 0);
        if (count == 0 || (count < 0 && errno != EINTR)) return false;
        if (count > 0) into = into.subspan(count);
    }
    return true;
}

} // namespace

bool sendFrame(int socket, FrameKind kind, const QByteArray& bytes) {
    const FrameHead head{kind, static_cast<std::uint32_t>(bytes.size())};
    return sendAll(socket, {reinterpret_cast<const char*>(&head), sizeof head}) && sendAll(socket, bytes);
}

bool receiveFrame(int socket, WorkerFrame& frame, const std::function<void()>& whileWaiting) {
    FrameHead head;
    if (!receiveAll(socket, {reinterpret_cast<char*>(&head), sizeof head}, whileWaiting)) return false;
    frame.kind = head.kind;
    frame.bytes.resize(head.length);
    return receiveAll(socket, frame.bytes, whileWaiting);
}

} // namespace voxray

#endif
