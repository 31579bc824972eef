#pragma once

#include "app/gui/views/view_grid.hpp"

#include <QElapsedTimer>
#include <QFrame>

class QDoubleSpinBox;
class QLabel;
class QListWidget;
class QSlider;
class QToolButton;

namespace voxray {

class KeyframeThumbnails;

/// The keyframes in a row, with their durations, and the movie through them played in the views. It shows only while
/// there are any.
class Timeline : public QFrame {
    Q_OBJECT

public:
    Timeline(Document& document, RenderThread& thread, const ViewGrid& views);

    bool isPlaying() const { return timer_.isActive(); }
    /// In real time, so it skips frames if it must. All of it is one step of the history, and any other edit stops it.
    void play(bool isOn);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void connectList();
    void showKeyframes();
    void showSelected();
    void showSecond(double second);
    void goTo(const Transaction& transaction, double second);
    void advance();
    void offerEdits(QPoint place);

    Document& document_;
    const ViewGrid& views_;
    QToolButton* playButton_;
    QSlider* slider_;
    QLabel* time_;
    QDoubleSpinBox* duration_;
    QListWidget* list_;
    KeyframeThumbnails* thumbnails_;
    QTimer timer_;
    QElapsedTimer clock_;
    Transaction playing_{document_, tr("Preview")};
    double second_ = 0;
    double startSecond_ = 0;
    bool isEditing_ = false;
};

} // namespace voxray
