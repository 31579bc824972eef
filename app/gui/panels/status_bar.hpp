#pragma once

#include "app/gui/display/frame_report.hpp"

#include <QDeadlineTimer>
#include <QFuture>
#include <QStatusBar>
#include <QTimer>

class QLabel;

namespace voxray {

/// Work in progress on the left, and the time of frames on the right. Its tool tip tells how they are drawn.
class StatusBar : public QStatusBar {
    Q_OBJECT

public:
    StatusBar();

    /// Shows the task's progress, and a button that cancels it, until it ends.
    void follow(const QString& title, const QFuture<void>& task);
    void showFrame(const FrameReport& frame);
    /// Of the coarsest among the views that lack detail. 0 if none does.
    void showLevelOfDetail(int levelOfDetail);
    void showReadout(const QString& text);
    void setWaiting(bool isWaiting);
    /// Whether a view has a placeholder in place of its picture.
    void setPreviewing(bool isPreviewing);
    /// Gives that as the reason for the wait that is under way, or about to be noticed.
    void countCompiledKernel();

private:
    void showWait();

    QLabel* time_;
    QLabel* detail_;
    QLabel* waiting_;
    QLabel* readout_;
    QDeadlineTimer nextDraftShown_;
    QDeadlineTimer compilingIsNews_;
    QTimer waitClock_; // an animated bar would redraw the window without pause, on the cores that are waited for
    int secondsWaited_ = 0;
    int compiledKernels_ = 0;
    bool isCompiling_ = false;
    bool isPreviewing_ = false;
};

} // namespace voxray
