#include "app/options/setting.hpp"
#include "app/options/values.hpp"
#include "app/scans/geometry_file.hpp"

namespace voxray {
namespace {

constexpr Bounds millimetres{1e-9, 1e9}, placesInMm{-1e9, 1e9};

/// `read` turns the flag's text into the value of `member`, in the part of the options that `part` names.
template <class Part, class Value, class Read>
Setting scanSetting(SettingGroup group, Part Options::*part, Value Part::*member, const QString& name,
                    const QString& valueName, const QString& help, Read read) {
    return {group, name, valueName, help,
            [=](Options& options, const QString& text) { options.*part.*member = read(text); }};
}

auto within(Bounds bounds) {
    return [=](const QString& text) { return numberFrom(text, bounds); };
}

template <class Vector> auto vectorWithin(Bounds bounds) {
    return [=](const QString& text) { return vectorFrom<Vector>(text, bounds); };
}

bool isOn(const QString& /*text*/) {
    return true;
}

bool says(const QString& text, const char* word) {
    return text.trimmed().compare(word, Qt::CaseInsensitive) == 0;
}

std::vector<Setting> geometrySettings() {
    using Of = GeometryOptions;
    const auto declare = [](auto member, auto... rest) {
        return scanSetting(SettingGroup::Scanner, &Options::geometry, member, rest...);
    };
    const auto pixel = [](const QString& text) { return oneOrEachFrom<glm::dvec2>(text, millimetres); };
    return {declare(&Of::file, "geometry", "FILE", "plain matrices, RTK's XML, CONRAD's projtable or Nikon's .xtekct",
                    std::identity()),
            declare(&Of::sourceToAxis, "source-distance", "MM", "or a circular scan: from the source to the axis",
                    within(millimetres)),
            declare(&Of::sourceToDetector, "detector-distance", "MM", "and from the source to the detector",
                    within(millimetres)),
            declare(&Of::isParallel, "parallel", "", "or a scan with parallel rays", isOn),
            declare(&Of::arcDegrees, "arc", "DEG",
                    "the views times their step, negative if clockwise; default: a scan's own angles, else 360, or 180 "
                    "if parallel",
                    within({-1e5, 1e5})),
            declare(&Of::startDegrees, "start", "DEG", "of the first view; at 0 the source is in front",
                    within({-1e5, 1e5})),
            declare(&Of::isocentre, "isocentre", "X,Y,Z",
                    "where the central ray meets the axis; default 0,0,0, or for project the volume's centre",
                    vectorWithin<glm::dvec3>(placesInMm)),
            declare(&Of::pixel, "pixel", "MM",
                    "the size of the detector's pixels, or W,H; default: what the projections say", pixel),
            declare(&Of::detectorOrigin, "detector-origin", "X,Y",
                    "for RTK's XML: the first pixel's centre, in mm; default: the same",
                    vectorWithin<glm::dvec2>(placesInMm))};
}

std::vector<Setting> reconstructionSettings() {
    using Of = ScanOptions;
    const SettingGroup group = SettingGroup::Scan;
    const auto declare = [=](auto member, auto... rest) { return scanSetting(group, &Options::scan, member, rest...); };
    const auto setCentre = [](Options& options, const QString& text) {
        options.scan.findsCentre = says(text, "auto");
        options.scan.centreColumn = says(text, "auto") ? std::nullopt : std::optional(numberFrom(text, {0, 1e6}));
    };
    const auto setFilter = [](Options& options, const QString& text) {
        options.scan.filtering.filter = static_cast<RampFilter>(choiceFrom(text, {"ramp", "shepp-logan", "hann"}));
    };
    const auto setHardening = [](Options& options, const QString& text) {
        const QStringList terms = text.split(',');
        if (terms.size() < 2 || terms.size() > kernel::hardeningTerms)
            throw UsageError("expected 2 to 4 numbers, such as 1,0.05");
        options.scan.filtering.hardening = {};
        for (qsizetype term = 0; term < terms.size(); ++term)
            options.scan.filtering.hardening[term] = numberFrom(terms[term], {-1e6, 1e6});
    };
    return {
        declare(&Of::flat, "flat", "FILE", "the open beam; several pictures are averaged", std::identity()),
        declare(&Of::dark, "dark", "FILE", "the detector without a beam; likewise", std::identity()),
        declare(&Of::whiteLevel, "white", "LEVEL",
                "instead of --flat: what air counts, or none for line integrals; default: told from the data",
                [](const QString& text) {
                    return says(text, "none") ? 0 : numberFrom(text, {1e-30, 1e30});
                }),
        {group, "centre", "COLUMN",
         "where the rotation axis shows, from 0; or auto, to find it, as is the default for NXtomo and Data Exchange",
         setCentre},
        {group, "filter", "NAME", "ramp, shepp-logan or hann, from the sharpest to the smoothest; default ramp",
         setFilter},
        {group, "rings", "", "remove ring artefacts",
         [](Options& options, const QString&) { options.scan.filtering.removesRings = true; }},
        {group, "beam-hardening", "C1,C2,...", "replace each line integral p by C1 p + C2 p^2 + ..., up to p^4",
         setHardening},
        declare(&Of::leavesUnmasked, "no-mask", "", "keep the voxels that some views miss, which are otherwise 0",
                isOn),
        declare(&Of::like, "like", "VOLUME", "reconstruct on this volume's grid", std::identity()),
        declare(&Of::gridSize, "grid", "XxYxZ", "or on this many voxels; default: enough for the field of view",
                vectorWithin<glm::ivec3>({1, 65536})),
        declare(&Of::voxelSize, "voxel", "MM", "of this size, or X,Y,Z; default: a pixel's at the axis", spacingFrom)};
}

std::vector<Setting> projectingSettings() {
    using Of = ProjectingOptions;
    const auto declare = [](auto member, auto... rest) {
        return scanSetting(SettingGroup::Projecting, &Options::projecting, member, rest...);
    };
    return {
        declare(&Of::detector, "detector", "WxH", "in pixels", vectorWithin<glm::ivec2>({1, maxPictureSide})),
        declare(&Of::views, "views", "N", "of a circular scan; default 360",
                [](const QString& text) {
                    return static_cast<int>(wholeNumberFrom(text, {1, maxViews}));
                }),
        declare(&Of::isHounsfield, "values", "NAME", "attenuation, in 1/mm, or hounsfield; default: told from the data",
                [](const QString& text) {
                    return choiceFrom(text, {"attenuation", "hounsfield", "hu"}) > 0;
                }),
        declare(&Of::waterPerMm, "water", "MU", "the attenuation of 0 HU, in 1/mm; default 0.02", within({1e-9, 1e9})),
        declare(&Of::stepInVoxels, "step", "S", "the distance between samples, in shortest voxel edges; default 0.5",
                within({0.01, 100})),
        declare(&Of::savedGeometry, "save-geometry", "FILE", "write the views' matrices too", std::identity())};
}

} // namespace

std::vector<Setting> scanSettings() {
    std::vector<Setting> all;
    for (const auto part : {geometrySettings, reconstructionSettings, projectingSettings})
        std::ranges::move(part(), std::back_inserter(all));
    return all;
}

} // namespace voxray
