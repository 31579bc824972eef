#include "compute/ct/centre.hpp"

#include "compute/parallel.hpp"

#include <glm/trigonometric.hpp>

#include <numbers>

namespace voxray {
namespace {

constexpr double mostTilt = glm::radians(10.0);

/// How many of the detector's rows make one of a small copy.
int rowsTogether(const Orbit& orbit) {
    return 1 + (orbit.detector.y - 1) / 128;
}

/// By a triangle five wide. Gaps count for nothing.
void smoothLine(float* first, int count, std::size_t stride) {
    std::vector<float> line(count);
    for (int at = 0; at < count; ++at) line[at] = first[at * stride];
    for (int at = 0; at < count; ++at) {
        float sum = 0, weights = 0;
        for (int near = std::max(at - 2, 0); near <= std::min(at + 2, count - 1); ++near) {
            if (!std::isfinite(line[near])) continue;
            const auto weight = static_cast<float>(3 - std::abs(near - at));
            sum += weight * line[near], weights += weight;
        }
        first[at * stride] = sum / weights;
    }
}

/// Line integrals, with u across the axis. They are smoothed: noise would favour whichever shift interpolates most.
std::vector<float> smallCopyOf(const Scan& scan, std::span<const float> gains, const Orbit& orbit, int view) {
    const std::vector<float> pixels = pixelsOf(scan.projections, view);
    const int width = orbit.detector.x, together = rowsTogether(orbit), height = orbit.detector.y / together;
    std::vector<float> copy(static_cast<std::size_t>(width) * height);
    for (int row = 0; row < height; ++row) {
        float* const line = &copy[static_cast<std::size_t>(row) * width];
        for (int u = 0; u < width; ++u) {
            float sum = 0, count = 0;
            for (int v = row * together; v < (row + 1) * together; ++v) {
                const std::size_t at = orbit.offsetOf(u, v);
                const float value = gains.empty() ? pixels[at] : (pixels[at] - scan.dark[at]) * gains[at];
                if (std::isfinite(value) && (gains.empty() || value > 0)) sum += value, ++count;
            }
            line[u] = gains.empty() ? sum / count : -std::log(sum / count);
        }
        smoothLine(line, width, 1);
    }
    for (int u = 0; u < width; ++u) smoothLine(&copy[u], height, width);
    return copy;
}

/// A turn of the detector about where the axis shows, and then a slide.
glm::dmat3 movedPixels(const Orbit& orbit, double shift, double tilt) {
    const double aspect = orbit.pixelAtAxis.y / orbit.pixelAtAxis.x;
    const glm::dmat2 turn({std::cos(tilt), std::sin(tilt) / aspect}, {-std::sin(tilt) * aspect, std::cos(tilt)});
    const glm::dvec2 pivot = orbit.axisLine().pixel;
    return {{turn[0], 0}, {turn[1], 0}, {pivot - turn * pivot + glm::dvec2(shift, 0), 1}};
}

} // namespace

/// Pairs of rays that cross at the same height. Those of parallel rays are the same line at any height, and so are a
/// cone's in the orbit's plane. Its others only nearly are, but they show the tilt best.
class CentreFinder::OppositeRays {
public:
    struct Agreement {
        double pairs = 0;
        double differences = 0; ///< squared
        double spread = 0;      ///< of the values themselves
        double squares = 0;
    };

    /// Reads only the views that it compares, which are few of half a turn.
    OppositeRays(CentreFinder& finder, const ScanGeometry& geometry, const Progress& progress)
        : orbit_(orbitOf(geometry, finder.scan_.detector())), pictures_(finder.pictures_),
          together_(rowsTogether(orbit_)) {
        if (orbit_.trajectory != Trajectory::Circle) return;
        views_ = orbit_.views;
        std::ranges::sort(views_, {}, &OrbitView::angle);
        if (!orbit_.isParallel) keepADegreeApart();
        addStrip(0, orbit_.isParallel ? 24 : 360);
        const int others = std::min(orbit_.detector.y / 4, 16);
        for (int strip = 0; strip < others; ++strip) addStrip(orbit_.heights.at((strip + 1.0) / (others + 1)), 24);

        std::vector<bool> isCompared(geometry.size());
        for (const std::vector<Pair>& strip : strips_)
            for (const Pair& pair : strip)
                for (const Ray& ray : {pair.own, pair.before, pair.after}) isCompared[ray.view] = true;
        const std::vector<float> gains = gainsOf(finder.scan_);
        pictures_.resize(geometry.size());
        const auto read = [&](std::size_t view) {
            if (isCompared[view] && pictures_[view].empty())
                pictures_[view] = smallCopyOf(finder.scan_, gains, orbit_, static_cast<int>(view));
        };
        forEachInParallel(pictures_.size(), read, progress);
    }

    const Orbit& orbit() const { return orbit_; }
    bool isEmpty() const { return strips_.empty() || strips_.front().empty(); }

    Agreement agreementOf(std::size_t strip, const glm::dmat3& moved) const {
        Agreement all;
        double sum = 0;
        for (const auto& [own, before, after, part] : strips_[strip]) {
            const double one = valueAt(own, moved),
                         other = (1 - part) * valueAt(before, moved) + part * valueAt(after, moved);
            if (std::isnan(one + other)) continue;
            ++all.pairs;
            sum += one + other;
            all.squares += one * one + other * other;
            all.differences += (one - other) * (one - other);
        }
        if (all.pairs > 0) all.spread = all.squares - sum * sum / (2 * all.pairs);
        return all;
    }

    /// Of the pairs that are one line. It is divided by the values' own spread, or air would match air best.
    double mismatchAt(const glm::dmat3& moved) const {
        if (isEmpty()) return 1;
        Agreement all;
        for (std::size_t strip = 0; strip < (orbit_.isParallel ? strips_.size() : 1); ++strip) {
            const Agreement own = agreementOf(strip, moved);
            all = {std::max(all.pairs, own.pairs), all.differences + own.differences, all.spread + own.spread,
                   all.squares + own.squares};
        }
        // Only a whole turn can do with an axis near the edge, and in few pairs a sliver matches by chance.
        const double least = (orbit_.coverage == Coverage::Once ? 0.3 : 0.05) * static_cast<double>(strips_[0].size());
        return all.pairs > least && all.spread > 1e-9 * all.squares ? all.differences / all.spread : 1;
    }

    /// The best shift in a range, to a hundredth of the first steps.
    double bestShift(ValueRange searched, int firstSteps, double tilt, double best) const {
        double least = mismatchAt(movedPixels(orbit_, best, tilt));
        for (const int steps : {firstSteps, 20, 20}) {
            const glm::dmat3 turned = movedPixels(orbit_, 0, tilt);
            const auto shiftAt = [&](std::size_t step) { return searched.at(static_cast<double>(step) / steps); };
            std::vector<double> mismatches(steps + 1);
            forEachInParallel(mismatches.size(), [&](std::size_t step) {
                glm::dmat3 moved = turned;
                moved[2].x += shiftAt(step);
                mismatches[step] = mismatchAt(moved);
            });
            if (const auto lowest = std::ranges::min_element(mismatches); *lowest < least)
                least = *lowest, best = shiftAt(lowest - mismatches.begin());
            searched = {best - searched.width() / steps, best + searched.width() / steps};
        }
        return best;
    }

    /// A shift and a tilt, by a pattern search from that shift. Nothing unless the tilt clearly helps.
    std::optional<glm::dvec2> bestTilt(double shift) const {
        std::vector<std::size_t> telling;
        for (std::size_t strip = 0; strip < strips_.size(); ++strip)
            if (const Agreement own = agreementOf(strip, movedPixels(orbit_, shift, 0));
                own.pairs > 20 && own.spread > std::max(3 * own.differences, 1e-9 * own.squares))
                telling.push_back(strip);
        if (telling.size() < 3) return std::nullopt;
        // The logarithm weights each strip by how well it can agree at all.
        const auto costAt = [&](glm::dvec2 trial) {
            const glm::dmat3 moved = movedPixels(orbit_, trial.x, trial.y);
            double cost = 0;
            for (const std::size_t strip : telling) {
                const Agreement own = agreementOf(strip, moved);
                cost += own.spread > 0 ? std::log(own.differences / own.spread + 1e-6) : 0;
            }
            return std::abs(trial.y) > mostTilt ? HUGE_VAL : cost / static_cast<double>(telling.size());
        };
        const double lever = orbit_.detector.y / 2.0, level = costAt({shift, 0});
        glm::dvec2 best(shift, 0);
        double least = level;
        for (double step = std::max(1.0, lever / 50); step > 0.02;) {
            const std::array<glm::dvec2, 8> ways{
                {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}}};
            const auto trialAt = [&](std::size_t way) { return best + ways[way] * glm::dvec2(step, step / lever); };
            std::array<double, ways.size()> costs{};
            forEachInParallel(costs.size(), [&](std::size_t way) { costs[way] = costAt(trialAt(way)); });
            if (const auto* const lowest = std::ranges::min_element(costs); *lowest < least - 1e-6)
                least = *lowest, best = trialAt(lowest - costs.begin());
            else
                step /= 2;
        }
        // Interpolation alone lowers the noise by a few per cent. A cone's other strips may agree so poorly that a
        // small tilt shows only in the pairs that are one line.
        const bool helps = level - least > 0.12 || mismatchAt(movedPixels(orbit_, best.x, best.y)) <
                                                       0.85 * mismatchAt(movedPixels(orbit_, shift, 0));
        return helps && std::abs(best.y) * lever > 0.2 ? std::optional(best) : std::nullopt;
    }

private:
    struct Ray {
        int view;
        glm::dvec2 pixel;
    };

    struct Pair {
        Ray own, before, after;
        double part;
    };

    /// A cone's opposite rays lie in all of the views.
    void keepADegreeApart() {
        double kept = -HUGE_VAL;
        const int last = views_.back().index;
        std::erase_if(views_, [&](const OrbitView& view) {
            const bool isNear = view.angle - kept < glm::radians(0.99) && view.index != last;
            if (!isNear) kept = view.angle;
            return isNear;
        });
    }

    void addStrip(double height, std::size_t mostViews) {
        constexpr int places = 128;
        std::vector<Pair>& strip = strips_.emplace_back();
        const std::size_t stride = 1 + (orbit_.arc > 5 ? (views_.size() - 1) / mostViews : 0);
        for (std::size_t view = 0; view < views_.size(); view += stride)
            for (int place = 0; place < places; ++place)
                if (const auto pair = pairAt(views_[view], ((place + 0.5) / places - 0.5) * orbit_.fan.width(), height))
                    strip.push_back(*pair);
    }

    std::optional<Pair> pairAt(const OrbitView& view, double fanPlace, double height) const {
        const double turn = 2 * std::numbers::pi;
        const double angle = std::fmod(view.angle + turn / 2 + (orbit_.isParallel ? 0 : 2 * fanPlace), turn);
        const std::size_t before =
            std::max<std::size_t>(std::ranges::upper_bound(views_, angle, {}, &OrbitView::angle) - views_.begin(), 1) -
            1;
        const std::size_t after = (before + 1) % views_.size();
        const double past = angle - views_[before].angle,
                     gap = (after == 0 ? turn : views_[after].angle) - views_[before].angle;
        double part = past / gap;
        // Half a turn of parallel rays usually stops one step short of its first view's opposite.
        if (after == 0 && orbit_.arc < turn) {
            if (!orbit_.isParallel || past > 1.5 * orbit_.arc / static_cast<double>(views_.size())) return std::nullopt;
            part = 0;
        }
        const auto rayOf = [&](const OrbitView& of, double place) {
            return Ray{of.index, orbit_.pixelOfRay(of, place, height)};
        };
        return Pair{rayOf(view, fanPlace), rayOf(views_[before], -fanPlace), rayOf(views_[after], -fanPlace), part};
    }

    double valueAt(const Ray& ray, const glm::dmat3& moved) const {
        const glm::dvec2 pixel = moved * glm::dvec3(ray.pixel, 1);
        if (!(pixel.x >= 0 && pixel.x < orbit_.detector.x - 1)) return NAN;
        const int lastRow = orbit_.detector.y / together_ - 1, left = static_cast<int>(pixel.x);
        const double row = std::clamp<double>((pixel.y + 0.5) / together_ - 0.5, 0, lastRow);
        const int upper = static_cast<int>(row);
        const auto along = [&](std::size_t line) {
            const float* const values = &pictures_[ray.view][line * orbit_.detector.x + left];
            return values[0] + (values[1] - values[0]) * (pixel.x - left);
        };
        return along(upper) + (along(std::min(upper + 1, lastRow)) - along(upper)) * (row - upper);
    }

    Orbit orbit_;
    std::vector<std::vector<float>>& pictures_;
    int together_;
    std::vector<OrbitView> views_;          ///< by their angles
    std::vector<std::vector<Pair>> strips_; ///< the first is in the orbit's plane
};

std::optional<FoundCentre> CentreFinder::find(const ScanGeometry& geometry, const Progress& progress) {
    const OppositeRays rays(*this, geometry, progress);
    if (rays.isEmpty()) return std::nullopt;
    const Orbit& orbit = rays.orbit();
    const double given = orbit.axisColumn(), last = orbit.detector.x - 1;
    glm::dvec2 best(rays.bestShift({-given, last - given}, std::max(400, orbit.detector.x / 2), 0, 0), 0);
    const std::optional<glm::dvec2> tilted = rays.bestTilt(best.x);
    if (tilted) best = {rays.bestShift({tilted->x - 1, tilted->x + 1}, 4, tilted->y, tilted->x), tilted->y};
    return FoundCentre{given + best.x,
                       tilted ? std::optional(orbit.axisTiltDegrees() + glm::degrees(best.y)) : std::nullopt,
                       rays.mismatchAt(movedPixels(orbit, best.x, best.y))};
}

double CentreFinder::mismatchOf(const ScanGeometry& geometry, const Progress& progress) {
    return OppositeRays(*this, geometry, progress).mismatchAt(glm::dmat3(1));
}

ScanGeometry withAxisAt(const ScanGeometry& geometry, const Orbit& orbit, std::optional<double> column,
                        std::optional<double> tiltDegrees) {
    const glm::dmat3 moved = movedPixels(orbit, column ? *column - orbit.axisColumn() : 0,
                                         tiltDegrees ? glm::radians(*tiltDegrees - orbit.axisTiltDegrees()) : 0);
    const glm::dmat3 swap = orbit.isTransposed ? swappedPixelAxes : glm::dmat3(1);
    return withPixelsMapped(geometry, swap * moved * swap);
}

} // namespace voxray
