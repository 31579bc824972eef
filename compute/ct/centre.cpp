#include "compute/ct/centre.hpp"

#include "compute/error.hpp"

#include <numbers>

namespace voxray {
namespace {

using Profile = std::vector<float>;

/// The line integrals where the orbit's plane meets the detector, smoothed: noise would favour whichever shift
/// interpolates most.
Profile profileOf(const Scan& band, std::span<const float> gains, const Orbit& orbit, const OrbitView& view) {
    const std::vector<float> pixels = pixelsOf(band.projections, view.index);
    const glm::dvec2 middle = orbit.pixelOfRay(view, 0), way = orbit.pixelOfRay(view, orbit.fan.high) - middle;
    Profile sums(orbit.detector.x), weights(orbit.detector.x);
    for (int u = 0; u < orbit.detector.x; ++u) {
        const double plane = std::clamp(middle.y + (u - middle.x) * way.y / way.x, 0.0, orbit.detector.y - 1.0);
        for (int v = std::max(static_cast<int>(plane) - 1, 0);
             v < std::min(static_cast<int>(plane) + 3, orbit.detector.y); ++v) {
            const std::size_t at = orbit.offsetOf(u, v);
            const float value = gains.empty() ? pixels[at] : -std::log((pixels[at] - band.dark[at]) * gains[at]);
            for (int near = std::max(u - 2, 0); near <= std::min(u + 2, orbit.detector.x - 1) && std::isfinite(value);
                 ++near) {
                const auto weight = static_cast<float>((3 - std::abs(near - u)) * (2 - std::abs(v - plane)));
                sums[near] += weight * value;
                weights[near] += weight;
            }
        }
    }
    std::ranges::transform(sums, weights, sums.begin(), std::divides());
    return sums;
}

class OppositeRays {
public:
    explicit OppositeRays(const Scan& band) : orbit_(orbitOf(band.geometry, band.detector())) {
        std::ranges::sort(orbit_.views, {}, &OrbitView::angle);
        const std::vector<float> gains = gainsOf(band);
        for (const OrbitView& view : orbit_.views) profiles_.push_back(profileOf(band, gains, orbit_, view));
        const int places = 128;
        const std::size_t stride = 1 + (orbit_.arc > 5 ? orbit_.views.size() / 360 : 0);
        for (std::size_t view = 0; view < orbit_.views.size(); view += stride)
            for (int place = 0; place < places; ++place)
                addPair(view, ((place + 0.5) / places - 0.5) * orbit_.fan.width());
    }

    const Orbit& orbit() const { return orbit_; }
    bool isEmpty() const { return pairs_.empty(); }

    /// Divided by the values' own spread, or air would match air best.
    double mismatchAt(double shift) const {
        double count = 0, sum = 0, squares = 0, differences = 0;
        for (const auto& [own, before, after, part] : pairs_) {
            const double one = valueAt(own, shift),
                         other = (1 - part) * valueAt(before, shift) + part * valueAt(after, shift);
            if (std::isnan(one + other)) continue;
            count += 2;
            sum += one + other;
            squares += one * one + other * other;
            differences += (one - other) * (one - other);
        }
        const double spread = squares - sum * sum / count;
        return count > 0.1 * static_cast<double>(pairs_.size()) && spread > 1e-9 * squares ? differences / spread : 1;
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

    double valueAt(const Ray& ray, double shift) const {
        const double u = ray.u + shift;
        if (!(u >= 0 && u < orbit_.detector.x - 1)) return NAN;
        const auto left = static_cast<std::size_t>(u);
        const Profile& profile = profiles_[ray.view];
        return profile[left] + (profile[left + 1] - profile[left]) * (u - static_cast<double>(left));
    }

    Orbit orbit_;
    std::vector<Profile> profiles_;
    std::vector<Pair> pairs_;
};

} // namespace

FoundCentre findCentre(const Scan& band) {
    const OppositeRays rays(band);
    if (rays.isEmpty())
        throw Error("no line is measured twice, so the centre of rotation cannot be found; give its column");
    const double given = rays.orbit().axisColumn(), width = rays.orbit().detector.x;
    FoundCentre best{given, rays.mismatchAt(0)};
    ValueRange searched{0, width - 1};
    for (const int steps : {400, 20, 20}) {
        for (int step = 0; step <= steps; ++step) {
            const double column = searched.at(static_cast<double>(step) / steps),
                         mismatch = rays.mismatchAt(column - given);
            if (mismatch < best.mismatch) best = {column, mismatch};
        }
        searched = {best.column - searched.width() / steps, best.column + searched.width() / steps};
    }
    return best;
}

double mismatchOf(const Scan& band) {
    return OppositeRays(band).mismatchAt(0);
}

Geometry withAxisAt(const Geometry& geometry, const Orbit& orbit, double column) {
    const double shift = column - orbit.axisColumn();
    return withPixelsShifted(geometry, orbit.isTransposed ? glm::dvec2(0, shift) : glm::dvec2(shift, 0));
}

} // namespace voxray
