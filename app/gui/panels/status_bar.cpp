#include "app/gui/panels/status_bar.hpp"

#include "app/gui/task.hpp"
#include "app/gui/widgets/controls.hpp"

#include <QBoxLayout>
#include <QFutureWatcher>
#include <QProgressBar>
#include <QToolButton>

namespace voxray {

StatusBar::StatusBar()
    : time_(plainLabel({}, "frameTime")), detail_(plainLabel({}, "detail")), waiting_(plainLabel({}, "waiting")),
      readout_(plainLabel({}, "readout")) {
    setSizeGripEnabled(false);
    // What comes and goes here must never resize the picture.
    setFixedHeight(fontMetrics().height() + 14);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    time_->setMinimumWidth(fontMetrics().horizontalAdvance(tr("000 of 000 samples")));
    time_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    addWidget(waiting_);
    waiting_->hide();
    waitClock_.setInterval(1000);
    connect(&waitClock_, &QTimer::timeout, this, [this] {
        ++secondsWaited_;
        showWait();
    });
    readout_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    addWidget(readout_, 1);
    // Qt hides it for a message, but shows it again when another widget comes or goes.
    connect(this, &QStatusBar::messageChanged, readout_, &QLabel::clear);
    for (QLabel* label : {detail_, time_}) addPermanentWidget(label);
    detail_->hide();
}

void StatusBar::follow(const QString& title, const QFuture<void>& task) {
    auto* bar = new QProgressBar;
    bar->setRange(0, taskProgressSteps);
    bar->setTextVisible(false);
    bar->setFixedSize(140, 6);
    auto* cancel = new QToolButton;
    cancel->setObjectName("cancel");
    cancel->setText(tr("Cancel"));

    auto* entry = new QWidget;
    auto* row = new QHBoxLayout(entry);
    row->setContentsMargins({});
    row->addWidget(plainLabel(fontMetrics().elidedText(title, Qt::ElideMiddle, 300)));
    row->addWidget(bar);
    row->addWidget(cancel);
    clearMessage();
    insertWidget(0, entry);

    auto* watcher = new QFutureWatcher<void>(entry);
    connect(watcher, &QFutureWatcherBase::progressValueChanged, bar, &QProgressBar::setValue);
    connect(watcher, &QFutureWatcherBase::canceled, entry, &QObject::deleteLater);
    connect(watcher, &QFutureWatcherBase::finished, entry, &QObject::deleteLater);
    connect(cancel, &QToolButton::clicked, watcher, &QFutureWatcherBase::cancel);
    watcher->setFuture(task);
}

void StatusBar::showFrame(const FrameReport& frame) {
    // A number that changes thirty times a second cannot be read.
    if (!frame.isSharp() && !nextDraftShown_.hasExpired()) return;
    nextDraftShown_.setRemainingTime(250);
    time_->setToolTip(tr("<p>Drawn on %1, %2")
                          .arg(frame.device.toHtmlEscaped(),
                               frame.isShared ? tr("into a shared texture") : tr("and copied to the screen")));
    if (frame.wantedSamples > 0)
        return time_->setText(frame.isFinal ? tr("%1 samples").arg(frame.samples)
                                            : tr("%1 of %2 samples").arg(frame.samples).arg(frame.wantedSamples));
    const QString time = QString::number(frame.milliseconds, 'f', frame.milliseconds < 100 ? 1 : 0);
    time_->setText(frame.isSharp() ? tr("%1 ms").arg(time)
                                   : tr("%1 ms at %2 %").arg(time).arg(100 * frame.size.y / frame.fullSize.y));
}

void StatusBar::showLevelOfDetail(int levelOfDetail) {
    detail_->setText(tr("Loading detail: at 1:%1").arg(1 << levelOfDetail));
    detail_->setVisible(levelOfDetail > 0);
}

void StatusBar::showReadout(const QString& text) {
    if (currentMessage().isEmpty()) readout_->setText(text);
}

void StatusBar::setWaiting(bool isWaiting) {
    if (isWaiting == waitClock_.isActive()) return;
    if (isWaiting) {
        clearMessage();
        secondsWaited_ = 0;
        isCompiling_ = !compilingIsNews_.hasExpired();
        waitClock_.start();
        showWait();
    } else {
        waitClock_.stop();
        compilingIsNews_.setRemainingTime(0);
    }
    waiting_->setVisible(isWaiting);
}

void StatusBar::setPreviewing(bool isPreviewing) {
    isPreviewing_ = isPreviewing;
    showWait();
}

void StatusBar::countCompiledKernel() {
    ++compiledKernels_;
    isCompiling_ = true;
    compilingIsNews_.setRemainingTime(600);
    showWait();
}

void StatusBar::showWait() {
    const QString reason = isCompiling_
                               ? tr("Compiling kernel %1, which is kept for the next time…").arg(compiledKernels_)
                               : tr("Preparing the picture…");
    const QString wait = secondsWaited_ == 0 ? reason : tr("%1 %2 s").arg(reason).arg(secondsWaited_);
    waiting_->setText(isPreviewing_ ? tr("Rough preview, of maximum intensity.  %1").arg(wait) : wait);
}

} // namespace voxray
