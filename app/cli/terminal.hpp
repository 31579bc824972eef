#pragma once

#include "compute/notice.hpp"
#include "compute/progress.hpp"

#include <QJsonObject>
#include <QScopeGuard>
#include <QString>

namespace voxray {

/// To stdout. Throws `Error` if it cannot be written.
void printResult(const QString& text);
void printResult(const QJsonObject& object);
/// The same, for UTF-8 that is known not to steer a terminal.
void printVerbatim(std::string_view text);

/// To stderr, after the program's name. Each line is made `printable`.
void printMessage(const QString& message);
void printWarnings(const Notices& warnings);

/// Returns what `work(notices)` does, and prints the warnings that it adds, also those that came before a failure.
template <class Work> auto printingWarnings(Work work) {
    Notices notices;
    const QScopeGuard print([&] { printWarnings(notices); });
    return work(notices);
}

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
