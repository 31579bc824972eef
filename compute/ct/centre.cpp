#include "compute/ct/centre.hpp"

#include "compute/parallel.hpp"

#include <numbers>

namespace voxray {
namespace {

using Profile = std::vector<float>;

/// Level parallel rays have an opposite in every row, so the object need not reach the orbit's plane. The rows are then
/// taken in strips. 0 for other rays.
int stripCountOf(const Orbit& orbit) {
    const double row = orbit.pixelOfRay(orbit.views.front(), 0).y;
    const auto isLevel = [&](const OrbitView& view) {
        return std::ranges::all_of(std::array{orbit.fan.low, orbit.fan.high},
                                   [&](double place) { return std::abs(orbit.pixelOfRay(view, place).y - row) < 0.1; });
    };
    return orbit.isParallel && std::ranges::all_of(orbit.views, isLevel) ? std::clamp(orbit.detector.y / 4, 1, 16) : 0;
}

/// The line integrals along each strip in turn, or else where the orbit's plane meets the detector. They are smoothed:
/// noise would favour whichever shift interpolates most.
Profile profileOf(const Scan& scan, std::span<const float> gains, const Orbit& orbit, const OrbitView& view,
                  int strips) {
    const std::vector<float> pixels = pixelsOf(scan.projections, view.index);
    const int width = orbit.detector.x, height = orbit.detector.y;
    Profile sums(static_cast<std::size_t>(width) * std::max(strips, 1)), weights(sums.size());
    const auto add = [&](std::size_t strip, int u, int v, double share) {
        const std::size_t at = orbit.offsetOf(u, v);
        const float value = gains.empty() ? pixels[at] : -std::log((pixels[at] - scan.dark[at]) * gains[at]);
        for (int near = std::max(u - 2, 0); near <= std::min(u + 2, width - 1) && std::isfinite(value); ++near) {
            const auto weight = static_cast<float>((3 - std::abs(near - u)) * share);
            sums[strip * width + near] += weight * value;
            weights[strip * width + near] += weight;
        }
    };
    if (strips > 0) {
        for (int v = 0; v < height; v += 1 + height / 256)
            for (int u = 0; u < width; ++u) add(static_cast<std::size_t>(v) * strips / height, u, v, 1);
    } else {
        const glm::dvec2 middle = orbit.pixelOfRay(view, 0), way = orbit.pixelOfRay(view, orbit.fan.high) - middle;
        for (int u = 0; u < width; ++u) {
            const double plane = std::clamp(middle.y + (u - middle.x) * way.y / way.x, 0.0, height - 1.0);
            for (int v = std::max(static_cast<int>(plane) - 1, 0); v < std::min(static_cast<int>(plane) + 3, height);
                 ++v)
                add(0, u, v, 2 - std::abs(v - plane));
        }
    }
    std::ranges::transform(sums, weights, sums.begin(), std::divides());
    return sums;
}

class OppositeRays {
public:
    /// Reads only the views that it compares, which are few of half a turn.
    OppositeRays(const Scan& scan, const Progress& progress) : orbit_(orbitOf(scan.geometry, scan.detector())) {
        std::ranges::sort(orbit_.views, {}, &OrbitView::angle);
        const int places = 128, strips = stripCountOf(orbit_);
        stripCount_ = std::max(strips, 1);
        const std::size_t stride = 1 + (orbit_.arc > 5 ? orbit_.views.size() * stripCount_ / 360 : 0);
        for (std::size_t view = 0; view < orbit_.views.size(); view += stride)
            for (int place = 0; place < places; ++place)
                addPair(view, ((place + 0.5) / places - 0.5) * orbit_.fan.width());

        std::vector<bool> isCompared(orbit_.views.size());
        for (const Pair& pair : pairs_)
            for (const Ray& ray : {pair.own, pair.before, pair.after}) isCompared[ray.view] = true;
        const std::vector<float> gains = gainsOf(scan);
        profiles_.resize(orbit_.views.size());
        const auto read = [&](std::size_t view) {
            if (isCompared[view]) profiles_[view] = profileOf(scan, gains, orbit_, orbit_.views[view], strips);
        };
        forEachInParallel(profiles_.size(), read, progress);
    }

    const Orbit& orbit() const { return orbit_; }
    bool isEmpty() const { return pairs_.empty(); }

    /// Divided by the values' own spread, or air would match air best.
    double mismatchAt(double shift) const {
        double compared = 0, squares = 0, spread = 0, differences = 0;
        for (std::size_t strip = 0; strip < stripCount_; ++strip) {
            double count = 0, sum = 0, ownSquares = 0;
            for (const auto& [own, before, after, part] : pairs_) {
                const double one = valueAt(own, strip, shift),
                             other = (1 - part) * valueAt(before, strip, shift) + part * valueAt(after, strip, shift);
                if (std::isnan(one + other)) continue;
                count += 2;
                sum += one + other;
                ownSquares += one * one + other * other;
                differences += (one - other) * (one - other);
            }
            compared = std::max(compared, count / 2);
            squares += ownSquares;
            if (count > 0) spread += ownSquares - sum * sum / count;
        }
        // Only a whole turn can do with an axis near the edge, and in few pairs a sliver matches by chance.
        const double least = orbit_.coverage == Coverage::Once ? 0.3 : 0.05;
        return compared > least * static_cast<double>(pairs_.size()) && spread > 1e-9 * squares ? differences / spread
                                                                                                : 1;
    }

private:
    struct Ray {
        std::size_t view;
        double u;
    };

    struct Pair {
        Ray own, before, after;
        double part;
    };

    void addPair(std::size_t view, double fanPlace) {
        const std::vector<OrbitView>& views = orbit_.views;
        const double turn = 2 * std::numbers::pi;
        const double angle = std::fmod(views[view].angle + turn / 2 + (orbit_.isParallel ? 0 : 2 * fanPlace), turn);
        const std::size_t before =
            std::max<std::size_t>(std::ranges::upper_bound(views, angle, {}, &OrbitView::angle) - views.begin(), 1) - 1;
        const std::size_t after = (before + 1) % views.size();
        const double past = angle - views[before].angle,
                     gap = (after == 0 ? turn : views[after].angle) - views[before].angle;
        double part = past / gap;
        // Half a turn of parallel rays usually stops one step short of its first view's opposite.
        if (after == 0 && orbit_.arc < turn) {
            if (!orbit_.isParallel || past > 1.5 * orbit_.arc / static_cast<double>(views.size())) return;
            part = 0;
        }
        const auto rayOf = [&](std::size_t of, double place) { return Ray{of, orbit_.pixelOfRay(views[of], place).x}; };
        pairs_.push_back({rayOf(view, fanPlace), rayOf(before, -fanPlace), rayOf(after, -fanPlace), part});
    }

    double valueAt(const Ray& ray, std::size_t strip, double shift) const {
        const double u = ray.u + shift;
        if (!(u >= 0 && u < orbit_.detector.x - 1)) return NAN;
        const auto left = static_cast<std::size_t>(u);
        const float* const profile = &profiles_[ray.view][strip * orbit_.detector.x];
        return profile[left] + (profile[left + 1] - profile[left]) * (u - static_cast<double>(left));
    }

    Orbit orbit_;
    std::size_t stripCount_ = 1;
    std::vector<Profile> profiles_;
    std::vector<Pair> pairs_;
};

} // namespace

std::optional<FoundCentre> findCentre(const Scan& scan, const Progress& progress) {
    const OppositeRays rays(scan, progress);
    if (rays.isEmpty()) return std::nullopt;
    const double given = rays.orbit().axisColumn(), width = rays.orbit().detector.x;
    FoundCentre best{given, rays.mismatchAt(0)};
    ValueRange searched{0, width - 1};
    for (const int steps : {std::max(400, rays.orbit().detector.x / 2), 20, 20}) {
        for (int step = 0; step <= steps; ++step) {
            const double column = searched.at(static_cast<double>(step) / steps),
                         mismatch = rays.mismatchAt(column - given);
            if (mismatch < best.mismatch) best = {column, mismatch};
        }
        searched = {best.column - searched.width() / steps, best.column + searched.width() / steps};
    }
    return best;
}

double mismatchOf(const Scan& scan) {
    return OppositeRays(scan, {}).mismatchAt(0);
}

ScanGeometry withAxisAt(const ScanGeometry& geometry, const Orbit& orbit, double column) {
    const double shift = column - orbit.axisColumn();
    return withPixelsShifted(geometry, orbit.isTransposed ? glm::dvec2(0, shift) : glm::dvec2(shift, 0));
}

} // namespace voxray
