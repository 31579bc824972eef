#include "app/cli/terminal.hpp"

#include "app/formats/text.hpp"
#include "compute/error.hpp"

#include <QJsonDocument>
#include <QRegularExpression>

#include <cstdio>
#include <iostream>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace voxray {

void printResult(const QString& text) {
    // Text from a file must not be able to steer the terminal. Tables need their tabs.
    const QString shown = QString(text).replace(QRegularExpression("[^\\n\\t\\P{Cc}]"), "?");
    if (!(std::cout << shown.toStdString() << std::flush)) throw Error("cannot write to the standard output");
}

void printResult(const QJsonObject& object) {
    printResult(QString::fromUtf8(QJsonDocument(object).toJson()));
}

void printMessage(const QString& message) {
    std::cerr << "voxray: ";
    for (const QString& line : message.split('\n')) std::cerr << printable(line.toStdString()) << '\n';
}

void printWarning(const QString& path, const std::string& warning) {
    printMessage("warning: " + path + ": " + QString::fromStdString(warning));
}

TerminalProgress::~TerminalProgress() {
    if (shownPercent_ >= 0) std::cerr << "\r\033[K";
}

Progress TerminalProgress::callback() {
    if (isatty(fileno(stderr)) == 0) return {};
    return [this](double fraction) {
        const int percent = static_cast<int>(100 * fraction);
        if (std::exchange(shownPercent_, percent) != percent) std::cerr << '\r' << label_ << ' ' << percent << '%';
    };
}

} // namespace voxray
