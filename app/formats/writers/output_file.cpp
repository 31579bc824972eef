#include "app/formats/writers/output_file.hpp"

#include "app/formats/limits.hpp"
#include "app/formats/text.hpp"
#include "app/formats/writers/file_system.hpp"
#include "compute/error.hpp"

#include <QDir>
#include <QRegularExpression>

namespace voxray {
namespace {

bool namesDataFile(const QFileInfo& header, const QString& name) {
    const QRegularExpression field(R"((?i:data ?file|ObjectFileName)\s*[:=]\s*(\./)?)" +
                                       QRegularExpression::escape(name) + R"(\s*$)",
                                   QRegularExpression::MultilineOption);
    QFile file(header.filePath());
    return file.open(QIODevice::ReadOnly) && textOf(file.read(limits::textHeaderBytes)).contains(field);
}

/// One raw file often has a header in each of several formats.
bool belongsOnlyTo(const QFileInfo& header, const QString& name) {
    const auto isOtherUser = [&](const QFileInfo& other) { return other != header && namesDataFile(other, name); };
    return namesDataFile(header, name) &&
           std::ranges::none_of(header.dir().entryInfoList({"*.nhdr", "*.mhd", "*.dat"}, QDir::Files), isOtherUser);
}

/// Has a name that a header can hold, and is no existing file but one that only the header being replaced uses.
QString dataPathFor(const QString& headerPath) {
    // To Teem and ITK, a % begins a pattern and LIST a list; other signs pass for quotes, comments or folders.
    static const QRegularExpression special(R"(^(?=list)|^ |[^\p{L}\p{M}\p{N} ._+()-])",
                                            QRegularExpression::CaseInsensitiveOption);
    const QFileInfo header(headerPath);
    const QString stem = header.completeBaseName().replace(special, "_");

    for (int number = 1;; ++number) {
        const QString name = stem + (number > 1 ? '-' + QString::number(number) : QString()) + ".raw";
        if (!header.dir().exists(name) || belongsOnlyTo(header, name)) return header.dir().filePath(name);
    }
}

} // namespace

Error notWritten(const QString& cause) {
    return Error{"cannot write it: " + cause.toStdString() +
                 "; choose a folder that exists, may be written to and has room"};
}

OutputFile::OutputFile(const QString& path) : file_(resolvedPath(path)) {
    // Qt would put a plain file in the place of a pipe or a device.
    if (const QFileInfo old(path); old.exists() && !old.isFile())
        throw Error("cannot write it: it is a folder or a device, not a file; choose another name");
    requireUnprotected(path);
    const auto deferred = deferInterruption();
    require(file_.open(QIODevice::WriteOnly));
    // Qt's draft has no name where the drive allows that. Elsewhere it lies beside the file.
    draft_.emplace(QFileInfo(pathOfHandle(file_)).symLinkTarget());
    copyPermissions(path, pathOfHandle(file_));
}

// Qt forgets the cause of a write that fails part of the way, so that is taken from the system.
void OutputFile::write(std::span<const std::byte> bytes) {
    if (file_.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)) != std::ssize(bytes))
        throw notWritten(qt_error_string());
    constexpr qint64 writebackBytes = 16 << 20;
    // Handing pages to the drive takes as long as filling them, so another thread does it.
    const bool isBusy = writeback_.valid() && writeback_.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
    if (file_.pos() % writebackBytes < std::ssize(bytes) && !isBusy)
        writeback_ = std::async(std::launch::async, startWriteback, file_.handle());
}

void OutputFile::write(const QString& text) {
    const QByteArray bytes = text.toUtf8();
    write(std::as_bytes(std::span(bytes)));
}

void OutputFile::flush() {
    writeback_ = {};
    syncFile(file_);
}

void OutputFile::commit() {
    flush(); // whose failure `QSaveFile::commit` would overlook
    const auto deferred = deferInterruption();
    require(file_.commit());
}

void OutputFile::require(bool success) const {
    if (!success) throw notWritten(file_.errorString());
}

void writeFile(const QString& path, QByteArrayView bytes) {
    try {
        OutputFile file(path);
        file.write(std::as_bytes(std::span(bytes)));
        file.commit();
    } catch (const Error& error) {
        throw Error(error.notice().about(path.toStdString()));
    }
}

void commitDetached(OutputFile& header, const QString& headerPath, const QString& text,
                    const std::function<void(OutputFile&)>& writeData) {
    const QString dataPath = dataPathFor(resolvedPath(headerPath));
    OutputFile data(dataPath);
    writeData(data);
    header.write(text + QFileInfo(dataPath).fileName() + '\n');
    header.flush();
    data.flush();
    const auto deferred = deferInterruption();
    data.commit();
    header.commit();
}

} // namespace voxray
