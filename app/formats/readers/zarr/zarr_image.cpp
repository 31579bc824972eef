#include "app/formats/readers/zarr/zarr_image.hpp"

#include "app/formats/placement.hpp"
#include "app/formats/text.hpp"

#include <QHash>
#include <QJsonArray>

namespace voxray {

ZarrImage::ZarrImage(ZarrNode group, QJsonObject multiscale)
    : group_(std::move(group)), multiscale_(std::move(multiscale)) {
    if (multiscale_.contains("coordinateSystems"))
        throw group_.unsupported("an OME-Zarr version after 0.5", "save it as version 0.4 or 0.5");
}

QString ZarrImage::name() const {
    return (group_.path + ' ' + multiscale_["name"].toString()).trimmed();
}

ZarrNode ZarrImage::level(ZarrStore& store, int index) const {
    const QString path = dataset(index)["path"].toString();
    if (path.isEmpty()) throw group_.damaged(R"("multiscales" has no "datasets" with a "path")");
    return store.child(group_, path);
}

std::vector<AxisRole> ZarrImage::describe(int index, const Extents& shape, VolumeInfo& info) const {
    std::vector<AxisRole> roles = assignAxes(shape, labels(shape.size()), info);
    info.worldFromVoxel = transformOf(multiscale_, roles) * transformOf(dataset(index), roles);
    // A single slice is often given a thickness of 0.
    for (int axis = 0; axis < 3; ++axis)
        if (info.size[axis] == 1 && info.worldFromVoxel[axis][axis] == 0) info.worldFromVoxel[axis][axis] = 1;
    const auto unitOf = [&](AxisRole role) { return axisWith(role, roles)["unit"].toString(); };
    unifyUnits({unitOf(AxisRole::X), unitOf(AxisRole::Y), unitOf(AxisRole::Z)}, info);
    applyOrientation(roles, info);
    info.isColour = isColour(info.channels);
    if (!dataset(index)["coordinateTransformations"].isArray())
        info.warnings.emplace_back("its pyramid gives no scale; check the spacing");
    return roles;
}

QJsonValue ZarrImage::axisWith(AxisRole role, const std::vector<AxisRole>& roles) const {
    return multiscale_["axes"][std::ranges::find(roles, role) - roles.begin()];
}

/// Versions 0.1 and 0.2 have five fixed axes, and 0.3 gives only names.
std::vector<AxisLabel> ZarrImage::labels(std::size_t axisCount) const {
    const QJsonArray axes = multiscale_["axes"].toArray({"t", "c", "z", "y", "x"});
    if (multiscale_.contains("axes") && static_cast<std::size_t>(axes.size()) != axisCount)
        throw group_.damaged("it names " + std::to_string(axes.size()) + " axes for an array of " +
                             std::to_string(axisCount));
    std::vector<AxisLabel> found;
    for (const QJsonValue axis : axes)
        found.push_back({axis.toString(axis["name"].toString()), axis["type"].toString()});
    return found;
}

/// The steps of a "coordinateTransformations" list, which apply from first to last.
glm::dmat4 ZarrImage::transformOf(const QJsonValue& holder, const std::vector<AxisRole>& roles) const {
    glm::dmat4 product(1);
    for (const QJsonValue step : holder["coordinateTransformations"].toArray()) {
        const QString type = step["type"].toString().toLower();
        if (type == "identity") continue;
        if (type != "scale" && type != "translation")
            throw group_.unsupported("the transformation " + inQuotes(type), "save it with scale and translation only");
        const QJsonArray numbers = step[type].toArray();
        const auto isNumber = [](const QJsonValue& value) { return value.isDouble(); };
        if (numbers.size() != std::ssize(roles) || !std::all_of(numbers.begin(), numbers.end(), isNumber))
            throw group_.damaged("a " + inQuotes(type) + " is not a list of one number for each axis");
        glm::dmat4 matrix(1);
        for (qsizetype axis = 0; axis < numbers.size(); ++axis)
            if (const int row = static_cast<int>(roles[axis]); row < 3)
                matrix[type == "scale" ? row : 3][row] = numbers[axis].toDouble();
        product = matrix * product;
    }
    return product;
}

/// As proposed in OME's RFC 4, which some writers of 0.4 and 0.5 follow.
void ZarrImage::applyOrientation(const std::vector<AxisRole>& roles, VolumeInfo& info) const {
    static const QHash<QString, QString> sides = {{"right-to-left", "l"},         {"left-to-right", "r"},
                                                  {"anterior-to-posterior", "p"}, {"posterior-to-anterior", "a"},
                                                  {"inferior-to-superior", "s"},  {"superior-to-inferior", "i"}};
    QString letters;
    bool isStated = false;
    for (int row = 0; row < 3; ++row) {
        const QString direction = axisWith(AxisRole(row), roles)["orientation"]["value"].toString();
        isStated |= !direction.isEmpty();
        letters += sides.value(direction.toLower());
    }
    if (const std::optional<glm::dmat4> lpsFromAxes = lpsFromAnatomical(letters)) {
        info.worldFromVoxel = *lpsFromAxes * info.worldFromVoxel;
        info.hasOrientation = true;
    } else if (isStated) {
        info.warnings.emplace_back("its orientation is ignored, since it does not name one side each of left or right, "
                                   "anterior or posterior, and superior or inferior");
    }
}

bool ZarrImage::isColour(int channels) const {
    const QJsonValue shown = group_.ome().value("omero")["channels"];
    if (channels != 3 && channels != 4) return false;
    for (int channel = 0; channel < channels; ++channel)
        if (shown[channel]["label"] != colourChannelLabels[channel]) return false;
    return true;
}

} // namespace voxray
