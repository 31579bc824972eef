#include "app/project/compiling/compiler_service.hpp"

#include "app/formats/isolation/serialised.hpp"
#include "app/project/compute_options.hpp"

#include <QScopeGuard>

#ifdef Q_OS_UNIX
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace voxray {
namespace {

bool areCompilersServed = false;

void compileRequested(const QByteArray& request, const MessageSink& /*send*/) {
#ifdef Q_OS_UNIX
    // An idle child ends, since a compiler and a context hold hundreds of megabytes.
    const unsigned idleSeconds = 10;
    alarm(0);
    const auto expiry = qScopeGuard([] { alarm(idleSeconds); });
#endif
    int index = 0;
    QByteArray file, text, flags;
    deserialise(request, index, file, text, flags);
    static std::map<int, DeviceSupply> devices;
    const Device device =
        devices.try_emplace(index, deviceSupplyFor({.device = QString::number(index)})).first->second();
    device.compile({file.toStdString(), text.toStdString(), flags.toStdString()});
}

void compileRequestedAtLowPriority(const QByteArray& request, const MessageSink& send) {
#ifdef Q_OS_UNIX
    const int niceness = 10; // not the most, since a view may come to wait for this very program
    setpriority(PRIO_PROCESS, 0, std::max(getpriority(PRIO_PROCESS, 0), niceness));
#endif
    compileRequested(request, send);
}

} // namespace

const Service compilerService{"--serve-compiler", compileRequested};
const Service backgroundCompilerService{"--serve-background-compiler", compileRequestedAtLowPriority};

QByteArray compilerRequestFor(const DeviceInfo& device, const ProgramSource& program) {
    return serialised(device.index, QByteArray::fromStdString(program.file), QByteArray::fromStdString(program.text),
                      QByteArray::fromStdString(program.flags));
}

void serveCompilersIfAsked(int argc, char** argv) {
    for (const Service* service : {&compilerService, &backgroundCompilerService}) serveIfAsked(*service, argc, argv);
#ifdef Q_OS_UNIX
    areCompilersServed = true;
#endif
}

bool servesCompilers() {
    return areCompilersServed;
}

} // namespace voxray
