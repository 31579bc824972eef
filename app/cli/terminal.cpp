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
    show({});
}

void TerminalProgress::show(const std::string& line) {
    if (std::exchange(shown_, line) != line && isatty(fileno(stderr)) != 0) std::cerr << "\r\033[K" << line;
}

Progress TerminalProgress::callback() {
    if (isatty(fileno(stderr)) == 0) return {};
    return [this](double fraction) { show(label_ + (' ' + std::to_string(static_cast<int>(100 * fraction)) + '%')); };
}

std::function<void()> TerminalProgress::kernelCounter() {
    return [this] { show("Compiling kernel " + std::to_string(++kernels_) + ", which is kept for the next time"); };
}

} // namespace voxray
