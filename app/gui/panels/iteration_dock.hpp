#pragma once

#include "app/project/measures/plot.hpp"
#include "compute/ct/iterative.hpp"

#include <QDockWidget>

class QLabel;
class QMainWindow;
class QToolButton;

namespace voxray {

class PlotView;

/// The residual of an iterative reconstruction, below the views. It deletes itself once it is closed.
class IterationDock : public QDockWidget {
    Q_OBJECT

public:
    explicit IterationDock(QMainWindow& window);

    void add(const Iteration& iteration);
    /// There is nothing more to stop.
    void finish();

signals:
    void stopped();

private:
    Plot plot_;
    PlotView* view_;
    QLabel* title_;
    QToolButton* stop_;
    QToolButton* close_;
};

} // namespace voxray
