#pragma once

#include "compute/progress.hpp"

#include <QJsonObject>
#include <QString>

namespace voxray {

/// To stdout. Throws `Error` if it cannot be written.
void printResult(const QString& text);
void printResult(const QJsonObject& object);

/// To stderr, after the program's name. Each line is made `printable`.
void printMessage(const QString& message);
void printWarning(const QString& path, const std::string& warning);

/// On a terminal, in place of the progress. A compiler gives no percentage, so this counts.
void countCompiledKernel();

/// Shows one changing line on stderr while it lives, if that is a terminal.
class TerminalProgress {
public:
    explicit TerminalProgress(const char* label) : label_(label) {}
    TerminalProgress(const TerminalProgress&) = delete;
    TerminalProgress& operator=(const TerminalProgress&) = delete;
    ~TerminalProgress();

    Progress callback() const;

private:
    const char* label_;
};

} // namespace voxray
