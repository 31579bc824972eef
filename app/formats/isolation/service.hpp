#pragma once

#include <QByteArray>

#include <functional>

namespace voxray {

using MessageSink = std::function<void(const QByteArray& message)>;

/// Work for a library that damaged input can crash or trap in a loop, and that is not thread-safe. It runs in a child,
/// which is this program started again with `argument` as its only one.
struct Service {
    const char* argument;
    /// Only its messages, and an `Error` that it throws, come back.
    void (*answer)(const QByteArray& request, const MessageSink& send);
};

/// The first call in `main`. In such a child it answers requests until the parent lets go, and does not return.
void serveIfAsked(const Service& service, int argc, char** argv);

/// What to start to get this program again. Null unless it has called `serveIfAsked`, since it would else run its own
/// `main` in each child.
const char* servingProgram();

} // namespace voxray
