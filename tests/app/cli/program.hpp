#pragma once

#include "tests/app/support.hpp"

#include <QCoreApplication>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QStandardPaths>

namespace voxray {

struct Outcome {
    int status = -1; ///< also if it crashed
    QString out;
    QString errors;

    QJsonDocument json() const { return QJsonDocument::fromJson(out.toUtf8()); }
};

/// Runs the real program in a folder, with no display unless `variables` give one. `launcher` is a command that
/// starts it.
inline Outcome runVoxray(const Scratch& folder, const QString& arguments, const QMap<QString, QString>& variables = {},
                         const QString& launcher = {}) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) environment.remove(name);
    for (auto entry = variables.begin(); entry != variables.end(); ++entry) environment.insert(entry.key(), *entry);
    const QString here = QCoreApplication::applicationDirPath();
    QProcess process;
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(folder.path());
    QStringList words = QProcess::splitCommand(launcher);
    words << QStandardPaths::findExecutable("voxray", {here, here + "/.."}) << QProcess::splitCommand(arguments);
    process.start(words.front(), words.mid(1));
    const bool hasExited = process.waitForFinished(280'000) && process.exitStatus() == QProcess::NormalExit;
    return {hasExited ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

/// The picture that the program then writes to `name`. Null if it fails.
inline QImage pictureFromVoxray(const Scratch& folder, const QString& arguments, const QString& name,
                                const QMap<QString, QString>& variables = {}) {
    QFile::remove(folder.path(name));
    const Outcome outcome = runVoxray(folder, arguments + " -o " + name, variables);
    if (outcome.status != 0) qWarning("%s", qPrintable(outcome.errors));
    return QImage(folder.path(name));
}

} // namespace voxray

#define VERIFY_SUCCEEDS(outcome)                                                                                       \
    do {                                                                                                               \
        const voxray::Outcome ended = (outcome);                                                                       \
        QVERIFY2(ended.status == 0, qPrintable(ended.errors));                                                         \
    } while (false)

/// The program must end with that status and say one line, which holds `words`.
#define VERIFY_REFUSES(outcome, wantedStatus, words)                                                                   \
    do {                                                                                                               \
        const voxray::Outcome ended = (outcome);                                                                       \
        VERIFY_CONTAINS(ended.errors, words);                                                                          \
        QCOMPARE(ended.errors.count('\n'), 1);                                                                         \
        QCOMPARE(ended.status, wantedStatus);                                                                          \
        QCOMPARE(ended.out, "");                                                                                       \
    } while (false)
