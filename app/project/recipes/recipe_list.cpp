#include "app/project/operations/calculate.hpp"
#include "app/project/recipes/findings.hpp"
#include "app/project/recipes/suggestions.hpp"

namespace voxray {
namespace {

using Suggest = decltype(Recipe::suggest);

double lengthOfEdges(const Layer& input, double edges) {
    const double length = edges * input.placed().shortestEdge();
    return roundedToWithin(length, length / 10);
}

/// Values that do not depend on the voxels. Lengths are given in the input's shortest edges.
Suggest usually(const ParameterValues& lengths, const ParameterValues& others = {}) {
    return [=](const Layer& input, const DeviceSupply&, const Progress&) {
        ParameterValues values = others;
        for (const QString& id : lengths.keys()) values[id] = lengthOfEdges(input, lengths[id]);
        return values;
    };
}

ParameterValues forDenoising(const Layer& input, const DeviceSupply& device, const Progress& progress) {
    const double contrast = 3 * noiseOfLayer(input, device, progress);
    return {{"reach", lengthOfEdges(input, 1.3)}, {"contrast", roundedToWithin(contrast, contrast / 10)}};
}

ParameterValues forBackground(const Layer& input, const DeviceSupply& /*device*/, const Progress& /*progress*/) {
    const VolumeInfo grid = input.placed();
    const double radius = std::max(grid.boundingRadius() / 6, 3 * grid.shortestEdge());
    return {{"span", roundedToWithin(radius, radius / 10)}};
}

constexpr const char* maskOfObjects = "gaussian({1}, {smoothing}) {side} {threshold}";

/// Objects are dark if it is the bright that surrounds them.
ParameterValues forThreshold(const Layer& input, const DeviceSupply& device, const Progress& progress) {
    const Thresholding found = thresholdingOf(input, 12, device, progress);
    return {
        {"smoothing", found.sigma}, {"threshold", found.threshold}, {"side", found.shareAboveAtFaces > 0.75 ? 1 : 0}};
}

/// Debris is what is under 3³ voxels, unless the objects themselves are hardly larger.
ParameterValues forObjects(const Layer& input, const DeviceSupply& device, const Progress& progress) {
    Steps steps{.operands = {{"a", input}}, .values = forThreshold(input, device, stage(progress, 0, 0.7))};
    const QString median = steps.filledIn(QString("percentile(where(%1, piece_size(%1), nan), 50)").arg(maskOfObjects));
    const double typical = calculateOver(median, steps.operands, device, stage(progress, 0.7, 1)).number->real();
    steps.values["smallest"] = std::fmax(std::fmin(std::round(typical / 10), 27), 2);
    return steps.values;
}

/// Smoothing shrinks small pores, so some noise is left, for the least size to take.
ParameterValues forPores(const Layer& input, const DeviceSupply& device, const Progress& progress) {
    const Thresholding found = thresholdingOf(input, 8, device, progress);
    return {{"smoothing", found.sigma}, {"threshold", found.threshold}, {"smallest", 8}};
}

ParameterValues forWalls(const Layer& input, const DeviceSupply& device, const Progress& progress) {
    const Thresholding found = thresholdingOf(input, 12, device, progress);
    const double flaws = std::max(0.01 * found.shareAbove * static_cast<double>(input.placed().voxelCount()), 1.0);
    return {{"smoothing", found.sigma},
            {"threshold", found.threshold},
            {"flaws", roundedToWithin(flaws, std::max(flaws / 10, 1.0))}};
}

Finding countedObjects(const Steps& /*steps*/, const Project& project, const Layer& result, const DeviceSupply& device,
                       const Progress& progress) {
    return objectCountOf(project, result, device, progress);
}

Finding foundWall(const Steps& /*steps*/, const Project& project, const Layer& result, const DeviceSupply& device,
                  const Progress& progress) {
    return thinnestWallIn(project, result, device, progress);
}

std::vector<Recipe> jobRecipes() {
    const std::vector<RecipeInput> image{{"Image"}};
    const QString objects = maskOfObjects, material = "gaussian({1}, {smoothing}) > {threshold}",
                  part = "fill_holes(" + material + ')';
    // The inner comparison is true of the air and of specks; the outer, of the rest and of small pores.
    const QString walls = "piece_size(piece_size(" + material + ") < {flaws}) < {flaws}";
    const auto porosity = [=](const Steps& steps, const Project& project, const Layer& result,
                              const DeviceSupply& device, const Progress& progress) {
        return porosityOf(project, result, steps, part, device, progress);
    };
    return {{"countObjects", "Count objects", "Objects", "Thresholds, fills holes, and parts objects that touch.",
             image, "split(piece_size(fill_holes(" + objects + ")) >= {smallest})", Recipe::Result::Labels, forObjects,
             countedObjects},
            {"porosity", "Porosity", "Pores", "Labels the closed pores, and gives their share of the part.", image,
             "label(piece_size(" + part + " and not " + material + ") >= {smallest})", Recipe::Result::Labels, forPores,
             porosity},
            {"wallThickness", "Wall thickness", "Wall thickness",
             "Colours the part by the largest ball that fits there.", image,
             "where(" + walls + ", thickness(" + walls + "), nan)", Recipe::Result::Lengths, forWalls, foundWall},
            {"threshold", "Threshold", "Mask", "Makes a mask of what is brighter or darker.", image, objects,
             Recipe::Result::Labels, forThreshold}};
}

std::vector<Recipe> filterRecipes() {
    using enum Recipe::Result;
    const std::vector<RecipeInput> image{{"Image"}};
    return {{"gaussian", "Smooth (Gaussian)", "Smoothed", "Blurs noise and edges alike.", image,
             "gaussian({1}, {sigma})", LikeInput, usually({{"sigma", 1}})},
            {"median", "Median", "Median", "Takes out speckles.", image, "median({1}, {window})", LikeInput,
             usually({{"window", 1.5}})},
            {"bilateral", "Denoise (bilateral)", "Denoised", "Smooths noise and keeps edges.", image,
             "bilateral({1}, {reach}, {contrast})", LikeInput, forDenoising},
            {"background", "Subtract background", "Without background", "Takes off uneven light.", image,
             "{sign}{1} - background({sign}{1}, {span})", Values, forBackground},
            {"drift", "Correct drift", "Without drift", "Aligns each timepoint with the first.", image,
             "correct_drift({1})", LikeInput, usually({})},
            {"gradient", "Gradient magnitude", "Gradient", "Shows edges.", image, "gradient(gaussian({1}, {sigma}))",
             Values, usually({{"sigma", 1}})}};
}

std::vector<Recipe> maskRecipes() {
    using enum Recipe::Result;
    const RecipeInput labels{"Mask", true};
    const std::vector mask{labels};
    const Suggest ball = usually({{"radius", 1.5}}), none = usually({});
    return {{"erode", "Erode", "Eroded", "Shrinks by a ball.", mask, "erode({1}, {radius})", Labels, ball},
            {"dilate", "Dilate", "Dilated", "Grows by a ball.", mask, "dilate({1}, {radius})", Labels, ball},
            {"opening", "Opening", "Opened", "Removes what a ball does not fit into.", mask, "opening({1}, {radius})",
             Labels, ball},
            {"closing", "Closing", "Closed", "Fills gaps that a ball does not fit into.", mask,
             "closing({1}, {radius})", Labels, ball},
            {"fillHoles", "Fill holes", "Filled", "Fills what is enclosed.", mask, "fill_holes({1})", Labels, none},
            {"removeSmall", "Remove small components", "Large components", "Keeps the larger connected components.",
             mask, "where(piece_size({1}) >= {smallest}, {1}, 0)", Labels, usually({}, {{"smallest", 27}})},
            {"label", "Label components", "Components", "Numbers the connected components.", mask, "label({1})", Labels,
             none, countedObjects},
            {"split", "Split touching objects", "Objects", "Numbers objects, and parts them at their necks.", mask,
             "split({1})", Labels, none, countedObjects},
            {"watershed",
             "Watershed",
             "Basins",
             "Grows the seeds through the mask, the dark or the bright first.",
             {{"Image"}, {"Seeds", true}, labels},
             "watershed({flood}{1}, {2}, {3})",
             Labels,
             none,
             countedObjects},
            {"distance", "Distance map", "Distance", "From each voxel to the nearest one outside.", mask,
             "where({1}, distance({1}), nan)", Lengths, none},
            {"thickness", "Local thickness", "Thickness", "The diameter of the largest ball that fits there.", mask,
             "where({1}, thickness({1}), nan)", Lengths, none, foundWall}};
}

} // namespace

const std::vector<RecipeParameter>& recipeParameters() {
    using enum RecipeParameter::Kind;
    static const std::vector<RecipeParameter> all{
        {"sigma", "Sigma", "The Gaussian's standard deviation", Length, 10},
        {"window", "Radius", "Of the ball whose median is taken", Length, 4},
        {"reach", "Sigma", "The standard deviation of the weights by distance", Length, 3},
        {"contrast", "Contrast", "Steps of over twice this stay sharp", Contrast},
        {"sign", "Objects", "Dark objects come out bright", Choice, 0, {{"Bright", ""}, {"Dark", "-"}}},
        {"span", "Radius", "More than that of the largest object", Length},
        {"radius", "Radius", "Of the ball", Length, 20},
        {"flood", "First", "Where the seeds grow first", Choice, 0, {{"Dark", ""}, {"Bright", "-"}}},
        {"smoothing", "Smoothing", "The standard deviation of a Gaussian before the threshold", Length, 5},
        {"side", "Objects", "On which side of the threshold they lie", Choice, 0, {{"Bright", ">"}, {"Dark", "<"}}},
        {"threshold", "Threshold", "Between the two kinds of matter", Level},
        {"smallest", "Smallest", "Components of fewer voxels are left out", Voxels},
        {"flaws", "Flaws up to", "Pores of fewer voxels are filled, and such specks left out", Voxels}};
    return all;
}

const std::vector<Recipe>& recipes() {
    static const std::vector<Recipe> all = [] {
        std::vector<Recipe> list;
        for (std::vector<Recipe> group : {jobRecipes(), filterRecipes(), maskRecipes()}) {
            group.front().startsGroup = !list.empty();
            std::ranges::move(group, std::back_inserter(list));
        }
        return list;
    }();
    return all;
}

} // namespace voxray
