#include "app/gui/panels/iteration_dock.hpp"

#include "app/gui/widgets/controls.hpp"
#include "app/gui/widgets/plot_view.hpp"

#include <QMainWindow>

namespace voxray {

IterationDock::IterationDock(QMainWindow& window)
    : QDockWidget(&window), plot_{.xTitle = tr("Iteration"),
                                  .yTitles = {tr("RMS")},
                                  .curves = {{.name = tr("Residual"), .caption = tr("Residual")},
                                             {.name = tr("Noise"), .caption = tr("Noise"), .pen = 1}}},
      view_(new PlotView), title_(plainLabel(tr("Iterating"), "quiet")),
      stop_(textButton("stopIterating", tr("Stop Here"))), close_(named("closeIterations", new QToolButton)) {
    setObjectName("iterationDock");
    setFeatures(DockWidgetClosable);
    setAttribute(Qt::WA_DeleteOnClose);
    stop_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    stop_->setToolTip(tr("Finish this iteration, and keep the volume"));
    connect(stop_, &QToolButton::clicked, this, [this] {
        stop_->setEnabled(false);
        emit stopped();
    });
    close_->setIcon(QIcon(":/icons/close.svg"));
    close_->setToolTip(tr("Close the plot"));
    connect(close_, &QToolButton::clicked, this, &QWidget::close);

    auto* bar = new QWidget;
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(12, 4, 6, 4);
    row->addWidget(title_);
    row->addStretch();
    row->addWidget(stop_);
    row->addWidget(close_);
    close_->hide();
    setTitleBarWidget(bar);
    view_->showWords(tr("The first iteration is under way"));
    setWidget(view_);
    window.addDockWidget(Qt::BottomDockWidgetArea, this);
    window.resizeDocks({this}, {window.height() / 3}, Qt::Vertical);
    show();
}

void IterationDock::add(const Iteration& iteration) {
    plot_.x.push_back(iteration.number);
    plot_.curves[0].values.push_back(iteration.residual);
    plot_.curves[1].values.push_back(iteration.noise);
    title_->setText(tr("Iteration %1 is done").arg(iteration.number));
    view_->showPlot(plot_);
    view_->mark(plot_.x.size() - 1);
}

void IterationDock::finish() {
    title_->setText(tr("Reconstructed; iterations: %1").arg(plot_.x.size()));
    stop_->hide();
    close_->show();
}

} // namespace voxray
