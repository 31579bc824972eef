#include "compute/registration/registration.hpp"

#include "compute/error.hpp"
#include "compute/registration/gaussian_pyramid.hpp"
#include "compute/registration/starting_poses.hpp"

namespace voxray {
namespace {

constexpr std::size_t samplesOfSearch = 2000, samplesOfCoarsest = 6000, samplesOfFinest = 200'000;

/// Both images at one resolution.
struct RegistrationLevel {
    RegistrationLevel(Workspace& workspace, const DeviceVolume& fixedImage, const DeviceVolume& movingImage,
                      const RegionTest& region, std::size_t count)
        : cloud(nonEmpty(samplesIn(fixedImage.info, region, count))), fixed(workspace, fixedImage, cloud),
          moving(workspace, movingImage, samplesIn(movingImage.info, {}, std::min<std::size_t>(count, 20'000))),
          metric(workspace, fixed, movingImage, moving.range()) {}

    static SampleCloud nonEmpty(SampleCloud cloud) {
        if (cloud.places.size() < 20)
            throw Error("the mask or the crop box leaves too little of the fixed volume to align by");
        return cloud;
    }

    SampleCloud cloud;
    ImageSamples fixed, moving;
    MutualInformation metric;
};

/// By falling merit, and without those that have come to the same place.
std::vector<RatedPose> distinctAmong(std::vector<RatedPose> poses, const SampleCloud& cloud, double apart) {
    std::ranges::stable_sort(poses, std::greater(), [](const RatedPose& pose) { return pose.similarity.merit(); });
    std::vector<RatedPose> kept;
    for (const RatedPose& pose : poses)
        if (std::ranges::none_of(kept, [&](const RatedPose& other) {
                return cloud.distanceBetween(pose.movingFromFixed, other.movingFromFixed) < apart;
            }))
            kept.push_back(pose);
    return kept;
}

/// Of a symmetrical thing's poses, the one that moves it least.
RatedPose likeliestAmong(std::span<const RatedPose> byMerit, const SampleCloud& cloud) {
    return std::ranges::min(byMerit, {}, [&](const RatedPose& pose) {
        return pose.similarity.merit() < 0.98 * byMerit.front().similarity.merit()
                   ? HUGE_VAL
                   : cloud.distanceBetween(pose.movingFromFixed, glm::dmat4(1));
    });
}

/// The least share of the information that is lost by any one way of moving that far.
double sharpnessAt(MutualInformation& metric, const MotionModel& model, const RatedPose& peak, double distance) {
    std::vector<glm::dmat4> poses;
    for (std::size_t way = 0; way < 2 * model.size(); ++way) {
        std::vector<double> parameters(model.size());
        parameters[way / 2] = way % 2 == 0 ? distance : -distance;
        poses.push_back(peak.movingFromFixed * model.mapOf(parameters));
    }
    const std::vector<Similarity> around = metric.at(poses);
    return 1 - std::ranges::max(around, {}, &Similarity::information).information / peak.similarity.information;
}

std::string doubtAbout(const Similarity& found, double sharpness, bool hasRival) {
    if (found.overlap < 0.15) return "the two hardly overlap";
    if (!(found.information > 0.02 * found.entropy)) return "the two have little in common";
    if (hasRival) return "another position fits about as well";
    return sharpness > 0.05 ? "" : "positions around it fit about as well";
}

Registration registeredBySamplesOfFixed(const Device& device, const RegistrationRequest& request,
                                        const SampleCloud& region, const Progress& progress) {
    const VolumeInfo& grid = request.fixed.volume.info;
    const int dimensions = dimensionsOf(grid);
    const double finest = std::max(finestEdgeFor(grid), finestEdgeFor(request.moving.volume.info));
    const double fewestAcross = dimensions == 3 ? 16 : 32, across = std::pow(region.size, 1.0 / dimensions) / finest;
    const int coarsest = static_cast<int>(std::log2(std::max(across / fewestAcross, 1.0)));

    Workspace workspace(device, Precision::Single);
    const auto pyramidOf = [&](const VolumeField& field, double done) {
        report(progress, done);
        return gaussianPyramidOf(workspace, field, finest, coarsest + 1);
    };
    const std::vector<DeviceVolume> fixed = pyramidOf(request.fixed, 0), moving = pyramidOf(request.moving, 0.15);
    const MotionModel rigid(Motion::Rigid, grid, region), wanted(request.motion, grid, region);

    RegistrationLevel rough(workspace, fixed.back(), moving.back(), request.region, samplesOfSearch);
    std::vector<RatedPose> poses;
    for (const glm::dmat4& start :
         startingPosesOf(rough.metric, {rigid, region, rough.fixed.centreOfEdges(), rough.moving.centreOfEdges(),
                                        moving.back().info, std::ldexp(finest, coarsest)}))
        poses.push_back({start});

    bool hasRival = false;
    for (int level = coarsest;; --level) {
        const double edge = std::ldexp(finest, level), done = 0.3 + 0.7 * (coarsest - level) / (coarsest + 1);
        const double enough = 8 * std::pow(across / (1 << level), dimensions);
        const std::size_t count = level == 0 ? samplesOfFinest : samplesOfCoarsest << std::min(coarsest - level, 3);
        RegistrationLevel images(workspace, fixed[level], moving[level], request.region,
                                 std::min(count, std::max(static_cast<std::size_t>(enough), samplesOfCoarsest)));
        if (level == 0 && !(images.fixed.range().width() > 0 && images.moving.range().width() > 0))
            throw Error("one of the volumes has a single value, so there is nothing to align by");
        const auto climb = [&](const MotionModel& model, RatedPose& pose, double fineness) {
            const auto taken = [&](const glm::dmat4& movingFromFixed) {
                report(progress, done);
                if (request.follow && poses.size() == 1) request.follow(glm::inverse(movingFromFixed));
            };
            pose = ascended(images.metric, model, pose.movingFromFixed, {2 * edge, fineness * edge, taken});
        };
        if (poses.size() > 1) {
            for (RatedPose& pose : poses) climb(rigid, pose, 0.05);
            poses = distinctAmong(std::move(poses), region, 2 * edge);
            poses.resize(std::min<std::size_t>(poses.size(), 4));
            if (level < coarsest || level == 0) {
                hasRival = poses.size() > 1 && poses[1].similarity.merit() > 0.95 * poses[0].similarity.merit();
                poses = {likeliestAmong(poses, region)};
            }
        }
        if (poses.size() == 1)
            climb(level == coarsest && level > 0 ? rigid : wanted, poses[0], level == 0 ? 0.002 : 0.02);
        if (level > 0) continue;

        const auto& [pose, similarity] = poses[0];
        const auto longestEdgeOf = [](const VolumeInfo& image) {
            const glm::dvec3 edges = image.spacing() * glm::dvec3(glm::greaterThan(image.size, glm::ivec3(1)));
            return std::max({edges.x, edges.y, edges.z});
        };
        const double aside = std::max({4 * finest, longestEdgeOf(grid), longestEdgeOf(moving[0].info)});
        return {glm::inverse(pose), similarity.information, similarity.overlap,
                doubtAbout(similarity, sharpnessAt(images.metric, rigid, poses[0], aside), hasRival)};
    }
}

} // namespace

Registration registered(const Device& device, const RegistrationRequest& request, const Progress& progress) {
    const VolumeInfo &fixed = request.fixed.volume.info, &moving = request.moving.volume.info;
    if (std::min(dimensionsOf(fixed), dimensionsOf(moving)) < 2)
        throw Error("a single row of voxels cannot be aligned");
    if (dimensionsOf(fixed) != dimensionsOf(moving))
        throw Error("a single slice can be aligned only with another single slice");
    const SampleCloud region = RegistrationLevel::nonEmpty(samplesIn(fixed, request.region, samplesOfSearch)),
                      ofMoving = samplesIn(moving, {}, samplesOfSearch);
    if (request.region || ofMoving.size > region.size / 2)
        return registeredBySamplesOfFixed(device, request, region, progress);

    // Few of a large image's samples would meet a small one.
    RegistrationRequest reversed{request.moving, request.fixed, request.motion};
    if (request.follow) reversed.follow = [&](const glm::dmat4& map) { request.follow(glm::inverse(map)); };
    Registration found = registeredBySamplesOfFixed(device, reversed, ofMoving, progress);
    found.fixedFromMoving = glm::inverse(found.fixedFromMoving);
    return found;
}

} // namespace voxray
