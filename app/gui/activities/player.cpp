#include "app/gui/activities/player.hpp"

namespace voxray {

Player::Player(Document& document, const ViewGrid& views) : document_(document), views_(views) {
    pool_.setMaxThreadCount(1);
    timer_.setTimerType(Qt::PreciseTimer);
    connect(&timer_, &QTimer::timeout, this, &Player::advance);
    connect(&document, &Document::opened, this, [this] { play(false); });
}

// A timepoint of a large volume may take minutes.
void Player::stopReading() {
    for (auto& [timepoint, reading] : std::exchange(ahead_, {})) reading.cancel();
}

void Player::play(bool isOn) {
    stopReading();
    if (isOn) {
        timer_.start();
        readAhead();
    } else {
        timer_.stop();
    }
    emit changed();
}

void Player::readAhead() {
    const Project& project = document_.project();
    const int lead = 3; // a field remembers more timepoints than this
    std::map<int, QFuture<bool>> wanted;
    for (int offset = 1; offset <= std::min(lead, project.timepoints()); ++offset) {
        const int timepoint = (project.views.timepoint + offset) % project.timepoints();
        if (wanted.insert(ahead_.extract(timepoint)).inserted) continue;
        wanted[timepoint] = startTask(pool_, [timepoint, layers = project.layers](const Progress& progress) {
            for (const Layer& layer : layers)
                for (const auto& field : layer.payload->fields())
                    if (layer.isVisible) atTimepoint(field, timepoint, progress);
            return true;
        });
    }
    ahead_ = std::move(wanted);
}

void Player::advance() {
    if (document_.project().timepoints() < 2) return play(false);
    readAhead();
    const int next = (document_.project().views.timepoint + 1) % document_.project().timepoints();
    if (!ahead_.at(next).isFinished() || views_.isBehind()) return;
    document_.edit({}, [next](Project& project) { project.views.timepoint = next; });
    readAhead();
}

} // namespace voxray
