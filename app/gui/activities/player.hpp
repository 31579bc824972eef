#pragma once

#include "app/gui/views/view_grid.hpp"

namespace voxray {

/// Steps through time, and reads the next timepoints while one is shown. It skips none: slow frames slow it down.
class Player : public QObject {
    Q_OBJECT

public:
    Player(Document& document, const ViewGrid& views);
    ~Player() override { stopReading(); }

    bool isPlaying() const { return timer_.isActive(); }
    void play(bool isOn);
    void setRate(int timepointsPerSecond) { timer_.setInterval(1000 / timepointsPerSecond); }

signals:
    void changed();

private:
    void advance();
    void readAhead();
    void stopReading();

    Document& document_;
    const ViewGrid& views_;
    QTimer timer_;
    QThreadPool pool_;
    std::map<int, QFuture<bool>> ahead_;
};

} // namespace voxray
