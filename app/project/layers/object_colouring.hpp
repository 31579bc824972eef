#pragma once

#include "compute/volume/value_range.hpp"
#include "render/scene/label.hpp"

#include <QString>

#include <mutex>

namespace voxray {

/// Labels that take their colours from a column of the object table. A scene keeps only the column; the rest is
/// measured.
struct ObjectColouring {
    QString column; ///< its key
    QString name;
    QString unit;
    ValueRange range; ///< of the colour map; empty until it is measured
    /// For each timepoint, and each label by its index: from 1 to 255 along the range, or 0 if it has no value.
    std::vector<std::vector<std::uint8_t>> levels;

    std::uint8_t levelOf(double value) const;

    bool operator==(const ObjectColouring&) const = default;
};

using SharedColouring = std::shared_ptr<const ObjectColouring>;

/// Yet to be measured.
SharedColouring colouringBy(const QString& column);

glm::dvec3 colourOfLevel(std::uint8_t level);

/// Remembers some labels in the colours of the timepoint last asked for, so that scenes of it compare equal.
class ColouredLabels {
public:
    /// Always with the same labels and colouring. Any thread may ask.
    SharedLabels at(int timepoint, const SharedLabels& labels, const ObjectColouring& colouring);

private:
    std::mutex mutex_;
    std::size_t timepoint_ = 0;
    SharedLabels coloured_;
};

} // namespace voxray
