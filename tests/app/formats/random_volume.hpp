#pragma once

#include "app/formats/placement.hpp"
#include "compute/volume/memory_source.hpp"

#include <QRandomGenerator>
#include <QRegularExpression>

#include <glm/ext/matrix_transform.hpp>

// Seeded volumes of every kind, and what it means that one came back from a file.
namespace voxray {

class Dice : public QRandomGenerator {
public:
    using QRandomGenerator::QRandomGenerator;

    bool oneIn(int count) { return bounded(count) == 0; }
    double between(double low, double high) { return low + bounded(high - low); }
    glm::dvec3 vector(double low, double high) { return {between(low, high), between(low, high), between(low, high)}; }
    template <class T> T pick(const QList<T>& choices) { return choices[bounded(choices.size())]; }
};

inline bool isRescaled(const VolumeInfo& info) {
    return info.rescale != Rescale{};
}

inline glm::dmat4 randomGrid(Dice& dice) {
    glm::dmat4 grid(1);
    if (!dice.oneIn(3)) grid = glm::translate(grid, dice.vector(-200, 200));
    if (dice.oneIn(3)) grid = glm::rotate(grid, dice.between(0, 6.3), dice.vector(-1, 1));
    if (dice.oneIn(6)) std::swap(grid[0], grid[2]);
    if (dice.oneIn(4)) grid[dice.bounded(3)] *= -1;
    if (dice.oneIn(4)) grid[2] += grid[1] * dice.between(0.1, 0.6);
    return dice.oneIn(8) ? grid : glm::scale(grid, dice.vector(0.1, 4));
}

template <class T> T randomElement(Dice& dice) {
    using Range = std::numeric_limits<T>;
    if constexpr (std::is_integral_v<T>) {
        return dice.oneIn(10) ? dice.pick<T>({Range::min(), Range::max(), 0}) : static_cast<T>(dice.generate64());
    } else if constexpr (std::is_floating_point_v<T>) {
        return dice.oneIn(10) ? dice.pick<T>({Range::quiet_NaN(), Range::infinity(), -T{0}, Range::denorm_min()})
                              : static_cast<T>(dice.between(-1000, 1000));
    } else {
        return {randomElement<typename T::value_type>(dice), randomElement<typename T::value_type>(dice)};
    }
}

inline Volume filledAtRandom(const VolumeInfo& info, Dice& dice) {
    Array voxels(info.type, {info.voxelCount() * info.channels * info.timepoints});
    withElementType(info.type, [&]<class T>(T) {
        for (T& voxel : voxels.edit<T>()) voxel = randomElement<T>(dice);
    });
    return volumeInMemory(info, std::move(voxels));
}

inline Volume randomVolume(Dice& dice, ElementType type) {
    const auto length = [&](int most) { return dice.oneIn(4) ? 1 : dice.bounded(2, most + 1); };
    VolumeInfo info{.type = type,
                    .size = {length(9), length(9), length(5)},
                    .channels = dice.oneIn(2) ? 1 : dice.bounded(2, 6),
                    .timepoints = dice.oneIn(3) ? dice.bounded(2, 4) : 1,
                    .unit = dice.pick<std::string>({"", "", "mm", "mm", "µm", "µm", "m", "cm", "nm", "Å", "parsec"}),
                    .worldFromVoxel = randomGrid(dice),
                    .hasOrientation = dice.oneIn(2),
                    .warnings = {"of the source"}};
    if (dice.oneIn(type == ElementType::UInt8 ? 2 : 10) && !isComplex(type)) {
        info.channels = dice.bounded(3, 5);
        info.isColour = true;
    }
    if (dice.oneIn(3)) info.rescale = dice.pick<Rescale>({{1, -1024}, {-2, 7}, {0.0123, 0}, {0.37, -5.1}});
    if (isComplex(type)) info.rescale = {std::abs(info.rescale.slope), 0};
    return filledAtRandom(info, dice);
}

inline QString randomName(Dice& dice, const QString& suffix) {
    return dice.pick<QString>({"v", "头部 scan (1)", "100%d #2", " LIST", "LIST", "LOCAL", "a.b=c;d'e", "-t001_ch00",
                               "x_2x2x2_uint8"}) +
           (dice.oneIn(5) ? suffix.toUpper() : suffix);
}

/// Of all fields, in the stored type.
inline QByteArray bytesOf(const Volume& volume) {
    QByteArray all;
    for (int timepoint = 0; timepoint < volume.info.timepoints; ++timepoint)
        for (int channel = 0; channel < volume.info.channels; ++channel) {
            const Array field = volume.source->read({.size = volume.info.size, .field = {channel, timepoint}});
            all.append(reinterpret_cast<const char*>(field.bytes().data()), std::ssize(field.bytes()));
        }
    return all;
}

/// The rescaled values of all fields; of a complex one, first the real parts and then the imaginary ones.
inline QList<double> partsOf(const Volume& volume) {
    QList<double> all;
    for (int timepoint = 0; timepoint < volume.info.timepoints; ++timepoint)
        for (int channel = 0; channel < volume.info.channels; ++channel) {
            const Array field = volume.source->read({.size = volume.info.size, .field = {channel, timepoint}});
            withElementType(field.type(), [&]<class T>(T) {
                for (int part = 0; part < (isComplex(field.type()) ? 2 : 1); ++part)
                    for (const T voxel : field.read<T>())
                        all += volume.info.rescale.valueOf(
                            static_cast<double>(part ? std::imag(voxel) : std::real(voxel)));
            });
        }
    return all;
}

/// A rescale may pass through single precision; all else must be exact.
inline bool hasSameValues(const Volume& written, const Volume& read) {
    if (!isRescaled(written.info) && read.info.type == written.info.type)
        return !isRescaled(read.info) && bytesOf(read) == bytesOf(written);
    const double precision = isRescaled(written.info) ? 2e-7 : 0;
    const double intercept = std::abs(written.info.rescale.intercept);
    return std::ranges::equal(partsOf(written), partsOf(read), [&](double a, double b) {
        return a == b || (std::isnan(a) && std::isnan(b)) ||
               std::abs(a - b) <= precision * (std::abs(a) + intercept + 1e-30);
    });
}

/// What differs between the two descriptions without a warning that speaks of it.
inline QStringList unannouncedChanges(const VolumeInfo& written, const VolumeInfo& read, const QString& warnings) {
    QStringList changes;
    const auto require = [&](bool isKept, const QString& what, const QString& excuse = {}) {
        if (!isKept && (excuse.isEmpty() || !warnings.contains(QRegularExpression(excuse)))) changes += what;
    };
    require(read.size == written.size, "size");
    require(read.timepoints == written.timepoints, "timepoints");
    require(read.channels == written.channels, "channels", "complex");
    require(read.type == written.type, "type", "rescale|complex|type");
    require(read.isColour == written.isColour, "colour", "colour");
    require(read.unit == written.unit, "unit", "unit");
    require(read.hasOrientation == written.hasOrientation, "orientation", "orientation");

    const std::optional<double> from = lengthUnit(QString::fromStdString(written.unit)).metres;
    const std::optional<double> to = lengthUnit(QString::fromStdString(read.unit)).metres;
    const glm::dmat4 grid = alignedGrid(glm::dvec3(from && to ? *to / *from : 1)) * read.worldFromVoxel;
    for (int column = 0; column < 4; ++column) {
        const glm::dvec3 expected = written.worldFromVoxel[column], found = grid[column];
        const double tolerance = 1e-6 * glm::length(expected);
        if (column < 3) require(std::abs(glm::length(found) - glm::length(expected)) <= tolerance, "spacing");
        require(glm::distance(found, expected) <= tolerance, "placement", "(TIFF|Zarr).*orientation");
    }
    require(glm::determinant(grid) * glm::determinant(written.worldFromVoxel) > 0, "handedness", "mirror");
    return changes;
}

} // namespace voxray
