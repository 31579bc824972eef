#pragma once

#include <QByteArray>

#include <functional>

// Frames of bytes over a socket, between a `WorkerProcess` and its child. For Unix alone.
namespace voxray {

/// The descriptor of the child's end.
inline constexpr int workerSocket = 3;

enum class FrameKind : std::uint32_t {
    Ready,   ///< the child has started
    Request, ///< its time limit in seconds, and then what the service is given
    Message,
    Refusal, ///< the `Notice` of an `Error`
    End
};

struct WorkerFrame {
    FrameKind kind = FrameKind::End;
    QByteArray bytes;
};

/// False if the other end is closed.
bool sendFrame(int socket, FrameKind kind, const QByteArray& bytes = {});

/// False if the other end closes first. `whileWaiting`, if there is one, is called several times a second.
bool receiveFrame(int socket, WorkerFrame& frame, const std::function<void()>& whileWaiting = {});

} // namespace voxray
