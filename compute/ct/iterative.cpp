#include "compute/ct/iterative.hpp"

#include "compute/ct/fdk.hpp"
#include "compute/ct/linear_system.hpp"

#include <numbers>

namespace voxray {
namespace {

using Voxels = LinearSystem::Voxels;
using Views = LinearSystem::Views;

constexpr int mostIterations = 100;

/// Does one iteration, counted from 0, and returns the sum of the squared residuals.
using SolverStep = std::function<double(int iteration, const Progress& progress)>;

/// The scales of a scan, by which strengths and stopping are set.
struct Scales {
    Scales(const LinearSystem& system, const Orbit& orbit) {
        const ScanSurvey& survey = system.survey();
        const glm::dmat3 edges(system.grid().worldFromVoxel);
        const glm::dvec2 pixel = system.rays().pixelMm;
        voxelMm = std::min(glm::length(edges[0]), glm::length(edges[1]));
        raysPerVoxel = voxelMm * glm::length(edges[2]) / (pixel.x * pixel.y);
        objectMm = survey.widthPixels * pixel.x;
        attenuation = survey.integral / objectMm;
        noise = survey.noise;
        const glm::dvec4 middle(orbit.centre + orbit.axis * system.rays().wanted.heights.at(0.5), 1);
        for (const int place : system.rays().places) {
            const glm::dvec3 shown = orbit.views[place].pixelFromWorld * middle;
            views += orbit.trajectory != Trajectory::Helix || std::abs(shown.y / shown.z / orbit.detector.y - 0.5) < 0.5
                         ? 1
                         : 0;
        }
        views = std::max(views, 1.0);
    }

    double voxelMm;
    double raysPerVoxel; ///< in one view
    double objectMm;     ///< its width
    double attenuation;  ///< its mean
    double noise;
    double views = 0; ///< that see a voxel
};

/// Up to the frequency that the voxels hold, or at which the noise reaches a twentieth of the attenuation.
void startFromFdk(LinearSystem& system, const Orbit& orbit, const Scales& scales, Voxels& voxels,
                  const Progress& progress) {
    // Up to a frequency f, FDK's variance is 2/3 (π noise / pixel)² f³ / views.
    const double pixel = orbit.pixelAtAxis.x, noise = scales.noise * std::sqrt(system.rays().bin.x) + 1e-30;
    const double quiet =
        std::cbrt(1.5 * scales.views * std::pow(scales.attenuation / 20 * pixel / (std::numbers::pi * noise), 2));
    const FilterResponse response{.cutOff = std::min(std::max(quiet, 0.02), 0.5 * pixel / scales.voxelMm)};
    PaddedDetectorPlan plan = paddedDetectorFor(orbit, system.grid().support.radius);
    plan.padded.repeatsOuterRows = 1;
    for (std::size_t slab = 0; slab < voxels.size(); ++slab) {
        backprojectFiltered(
            system.reader(), plan, response, system.grid(), system.slabs()[slab], voxels[slab], [&](int done) {
                report(partOf(progress, slab, voxels.size()), done / static_cast<double>(orbit.views.size()));
            });
        system.release(voxels[slab]);
    }
}

/// By conjugate directions, each of which is followed as far as lowers the residual. That is CGLS if the operators are
/// adjoint, and unlike its usual recurrences cannot diverge since they only nearly are (Vinsome's Orthomin, 1976).
SolverStep cglsOn(LinearSystem& system, Views measured, Voxels& voxels, bool isZero) {
    struct State {
        Views residual, direction, gradient; // as projections
        Voxels voxelDirection, voxelGradient;
        double directionSquared = 0;
        double squares = 0;
    };
    const auto state = std::make_shared<State>(
        State{std::move(measured), system.newViews(), system.newViews(), system.newVoxels(), system.newVoxels()});
    if (!isZero) system.project(voxels, state->gradient, {});
    state->squares = system.advance(state->gradient, 0, state->direction, -1, state->residual);
    return [&system, &voxels, state](int, const Progress& progress) {
        system.backproject(state->residual, state->voxelGradient, stage(progress, 0, 0.5));
        system.project(state->voxelGradient, state->gradient, stage(progress, 0.5, 1));
        const LinearSystem::Products products = system.productsOf(state->gradient, state->direction, state->residual);
        const double kept = state->directionSquared > 0 ? -products.withOne / state->directionSquared : 0;
        state->directionSquared = products.withItself + kept * products.withOne;
        if (!(state->directionSquared > 0)) return state->squares;
        const double distance = products.withOther / state->directionSquared;
        system.advance(state->voxelGradient, kept, state->voxelDirection, distance, voxels);
        return state->squares = system.advance(state->gradient, kept, state->direction, -distance, state->residual);
    };
}

double leastValueOf(const Iterating& options) {
    return options.allowsNegatives ? -HUGE_VAL : 0;
}

SolverStep sirtOn(LinearSystem& system, Views measured, Voxels& voxels, const Iterating& options) {
    const auto state = std::make_shared<std::pair<Views, Array>>(std::move(measured), system.newScratchViews());
    return [&system, &voxels, state, least = leastValueOf(options)](int, const Progress& progress) {
        for (std::size_t subset = 0; subset < system.subsetCount(); ++subset) {
            report(progress, static_cast<double>(subset) / static_cast<double>(system.subsetCount()));
            system.relax(state->first, subset, voxels, state->second, 1, least);
        }
        return system.takeResiduals();
    };
}

/// What the first iteration smooths beyond the strength that stays, as a share of the attenuation. That takes the
/// streaks of the start out at once. No schedule depends on the number of iterations, so stopping early equals asking
/// for fewer.
double extraSmoothingAt(int iteration) {
    return 0.02 * std::pow(0.6, iteration);
}

SolverStep tvOn(LinearSystem& system, Views measured, Voxels& voxels, const Iterating& options, const Scales& scales) {
    struct State {
        Views measured;
        Array views, scratch;
        Voxels before;
    };
    const auto state = std::make_shared<State>(
        State{std::move(measured), system.newScratchViews(), system.newScratchVoxels(), system.newVoxels()});
    const double subsets = static_cast<double>(system.subsetCount()), least = leastValueOf(options);
    // The total variation must balance what a pass of SART backprojects of the noise, and of the edges that voxels
    // cannot follow.
    const double error = std::hypot(scales.noise, 0.6 * scales.attenuation * scales.voxelMm);
    const double balance = 0.7 * error * std::sqrt(scales.views / scales.raysPerVoxel) /
                           (2 * system.grid().support.radius * std::max(scales.views / subsets, 1.0));
    return [=, &system, &voxels, strength = options.strength](int iteration, const Progress& progress) {
        // Smaller steps keep the last subsets' own errors out of the result.
        const double share = std::max(1 - iteration / 16.0, 0.5);
        const double smoothing = strength * (share * balance + extraSmoothingAt(iteration) * scales.attenuation);
        // Strong smoothing takes more steps, or Huber's quadratic part would reach up to the edges.
        const auto steps =
            static_cast<std::size_t>(std::clamp(smoothing / (0.002 * scales.attenuation + 1e-30), 10.0, 100.0));
        system.extrapolate(std::clamp((iteration - 1.0) / (iteration + 2), 0.0, 0.7), state->before, voxels);
        for (std::size_t subset = 0, step = 0; subset < system.subsetCount(); ++subset) {
            report(progress, static_cast<double>(subset) / subsets);
            system.relax(state->measured, subset, voxels, state->views, share, least);
            for (; (step + 1) * system.subsetCount() <= (subset + 1) * steps; ++step)
                system.lessenVariation(voxels, state->scratch, smoothing / static_cast<double>(steps), least);
        }
        return system.takeResiduals();
    };
}

/// SIRT and CGLS go on to fit the noise, so they stop when the residual is down to that (the discrepancy principle), or
/// falls no more. TV settles.
bool isEnough(Method method, const std::vector<double>& residuals, const Scales& scales) {
    const std::size_t count = residuals.size();
    if (method != Method::Tv &&
        residuals.back() <= std::hypot(scales.noise, 0.25 * scales.attenuation * scales.voxelMm))
        return true;
    if (count < (method == Method::Tv ? 8 : 3)) return false;
    return !(residuals[count - 1] < (method == Method::Tv ? 0.94 : 0.96) * residuals[count - 3]);
}

SystemNeeds needsOf(const Device& device, const Orbit& orbit, Method method, const Iterating& options) {
    const auto views = static_cast<int>(orbit.views.size());
    // CGLS has no subsets, but a batch of views that stays in the cache is faster than all at once.
    if (method == Method::Cgls) return {divideRoundingUp(views, device.info().sharesHostMemory() ? 16 : 128), 3, 3};
    if (method == Method::Sirt) return {options.subsets.value_or(std::clamp(views / 4, 1, 10)), 1, 1};
    return {options.subsets.value_or(std::clamp(views / 2, 1, 20)), 3, 1};
}

} // namespace

SlabMaker reconstructIteratively(const Device& device, const Scan& scan, const Orbit& orbit, const Reconstruction& how,
                                 Method method, const Iterating& options, const Progress& progress,
                                 const IterationHooks& hooks) {
    SystemNeeds needs = needsOf(device, orbit, method, options);
    needs.overflow = hooks.overflow;
    const auto system = std::make_shared<LinearSystem>(device, scan, orbit, how, needs, stage(progress, 0, 0.03));
    const auto voxels = std::make_shared<Voxels>(system->newVoxels());
    const Scales scales(*system, orbit);
    const bool startsFromFdk = !options.startsFromZero && orbit.trajectory == Trajectory::Circle &&
                               orbit.arc > 0.95 * std::numbers::pi && orbit.heights.low < 0 && orbit.heights.high > 0;
    if (startsFromFdk) startFromFdk(*system, orbit, scales, *voxels, stage(progress, 0.03, 0.07));
    Views measured = system->measured(stage(progress, 0.07, 0.1));
    const SolverStep step = method == Method::Cgls   ? cglsOn(*system, std::move(measured), *voxels, !startsFromFdk)
                            : method == Method::Sirt ? sirtOn(*system, std::move(measured), *voxels, options)
                                                     : tvOn(*system, std::move(measured), *voxels, options, scales);

    // Where the number is open, the share that is done nears the whole.
    const auto shareAt = [&](double iteration) {
        return 0.1 + 0.9 * (options.iterations ? iteration / *options.iterations : 1 - std::exp(-iteration / 6));
    };
    std::vector<double> residuals;
    for (int iteration = 0; iteration < options.iterations.value_or(mostIterations); ++iteration) {
        const double squares = step(iteration, stage(progress, shareAt(iteration), shareAt(iteration + 1)));
        const Iteration done{iteration + 1, residuals.emplace_back(std::sqrt(squares / system->rayCount())),
                             scales.noise};
        if (hooks.done && !hooks.done(done, [&] { return system->volumeOf(*voxels, {.size = how.grid.size}); })) break;
        if (!options.iterations && isEnough(method, residuals, scales)) break;
    }
    return [system, voxels](const VoxelBox& box, const Progress&) { return system->volumeOf(*voxels, box); };
}

} // namespace voxray
