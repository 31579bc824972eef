#include "app/project/scans/scan_settings.hpp"

#include "app/project/settings/declare.hpp"

namespace voxray {
namespace {

constexpr Bounds millimetres{1e-9, 1e9}, placesInMm{-1e9, 1e9}, turns{-1e5, 1e5};

bool says(const QJsonValue& value, const char* word) {
    return value.toString().trimmed().compare(word, Qt::CaseInsensitive) == 0;
}

using OfScan = Declare<ScanSettings>;

Setting<ScanSettings> whiteLevelSetting() {
    const Declaration as{.name = "white",
                         .valueName = "LEVEL",
                         .bounds = {1e-30, 1e30},
                         .help = "instead of a flat: what air counts, or none for line integrals",
                         .otherwise = "told from the data",
                         .row = {.title = "White level"}};
    using Level = Codec<std::optional<double>>;
    return OfScan::member(
        PART(calibration.whiteLevel), as,
        [as](std::optional<double> level) { return level == 0 ? "none" : Level::write(level, as); },
        [as](const QJsonValue& value) { return says(value, "none") ? 0 : Level::read(value, as); });
}

Setting<ScanSettings> centreSetting() {
    const Declaration as{
        .name = "centre",
        .valueName = "COLUMN",
        .bounds = {0, 1e6},
        .help = "where the rotation axis shows, from 0; or auto, to find it and its tilt, as is the default "
                "for NXtomo, Data Exchange, TXRM and SkyScan",
        .row = {.title = "Centre of rotation"}};
    using Column = Codec<std::optional<double>>;
    return OfScan::derived(
        as,
        [as](const ScanSettings& scan) {
            return scan.reconstruction.findsCentre ? "auto" : Column::write(scan.reconstruction.centreColumn, as);
        },
        [as](ScanSettings& scan, const QJsonValue& value) {
            scan.reconstruction.findsCentre = says(value, "auto");
            scan.reconstruction.centreColumn = says(value, "auto") ? std::nullopt : Column::read(value, as);
        });
}

Setting<ScanSettings> hardeningSetting() {
    const Declaration as{.name = "beam-hardening",
                         .valueName = "C1,C2,...",
                         .bounds = {-1e6, 1e6},
                         .help = "replace each line integral p by C1 p + C2 p^2 + ..., up to p^4",
                         .row = {.title = "Beam hardening"}};
    const auto write = [](const Hardening& terms) {
        QJsonArray all;
        for (const double term : terms) all.append(term);
        return all;
    };
    return OfScan::member(PART(reconstruction.hardening), as, write, [as](const QJsonValue& value) {
        const QJsonArray given = (value.isString() ? jsonFromFlag(value.toString()) : value).toArray();
        if (given.size() < 2 || given.size() > std::ssize(Hardening()))
            throw UsageError("expected 2 to 4 numbers, such as 1,0.05");
        Hardening terms{};
        for (qsizetype term = 0; term < given.size(); ++term) terms[term] = Codec<double>::read(given[term], as);
        return terms;
    });
}

} // namespace

const Settings<GeometryOptions>& geometrySettings() {
    using Of = Declare<GeometryOptions>;
    static const Settings<GeometryOptions> all{
        Of::member(PART(file), {.name = "geometry",
                                .type = SettingType::TextFile,
                                .help = "plain matrices, RTK's XML, CONRAD's projtable or Nikon's .xtekct",
                                .row = {.title = "File"}}),
        Of::member(PART(sourceToAxis), {.name = "source-distance",
                                        .bounds = millimetres,
                                        .unit = Unit::Millimetres,
                                        .help = "or a circular scan: from the source to the axis",
                                        .row = {.title = "Source to axis"}}),
        Of::member(PART(sourceToDetector), {.name = "detector-distance",
                                            .bounds = millimetres,
                                            .unit = Unit::Millimetres,
                                            .help = "and from the source to the detector",
                                            .row = {.title = "Source to detector"}}),
        Of::member(PART(isParallel), {.name = "parallel", .help = "or a scan with parallel rays"}),
        Of::member(PART(arcDegrees), {.name = "arc",
                                      .bounds = turns,
                                      .unit = Unit::Degrees,
                                      .help = "the views times their step, negative if clockwise",
                                      .otherwise = "a scan's own angles, else 360, or 180 if parallel",
                                      .row = {.title = "Arc"}}),
        Of::member(PART(startDegrees), {.name = "start",
                                        .bounds = turns,
                                        .unit = Unit::Degrees,
                                        .help = "of the first view; at 0 the source is in front"}),
        Of::member(
            PART(pitch),
            {.name = "pitch",
             .bounds = placesInMm,
             .unit = Unit::Millimetres,
             .help = "for a helix: how far the source rises in each turn; the middle view is at the isocentre's height",
             .row = {.title = "Helical pitch"}}),
        Of::member(PART(laminographyDegrees), {.name = "laminography",
                                               .bounds = {-89, 89},
                                               .unit = Unit::Degrees,
                                               .help = "how far the axis's top leans towards the source",
                                               .row = {.title = "Laminography"}}),
        Of::member(PART(isocentre), {.name = "isocentre",
                                     .bounds = placesInMm,
                                     .unit = Unit::Millimetres,
                                     .help = "where the central ray meets the axis",
                                     .otherwise = "0,0,0, or for project the volume's centre"}),
        Of::member(PART(pixel), {.name = "pixel",
                                 .type = SettingType::Spacing,
                                 .valueName = "MM",
                                 .bounds = millimetres,
                                 .unit = Unit::Millimetres,
                                 .help = "the size of the detector's pixels, or W,H",
                                 .otherwise = "what the projections say",
                                 .row = {.title = "Pixel"}}),
        Of::member(PART(detectorOrigin), {.name = "detector-origin",
                                          .valueName = "X,Y",
                                          .bounds = placesInMm,
                                          .unit = Unit::Millimetres,
                                          .help = "for RTK's XML: the first pixel's centre, in mm",
                                          .otherwise = "the same"})};
    return all;
}

const Settings<ScanSettings>& reconstructionSettings() {
    static const Settings<ScanSettings> all{
        OfScan::member(PART(calibration.flat), {.name = "flat",
                                                .type = SettingType::VolumeFile,
                                                .help = "the open beam; several pictures are averaged",
                                                .row = {.title = "Flat"}}),
        OfScan::member(PART(calibration.dark), {.name = "dark",
                                                .type = SettingType::VolumeFile,
                                                .help = "the detector without a beam; likewise",
                                                .row = {.title = "Dark"}}),
        whiteLevelSetting(),
        centreSetting(),
        OfScan::member(PART(reconstruction.tiltDegrees),
                       {.name = "axis-tilt",
                        .bounds = {-45, 45},
                        .unit = Unit::Degrees,
                        .help = "how far the axis leans on the detector, its top to the right",
                        .otherwise = "the geometry's, or what is found with the centre",
                        .row = {.title = "Tilt of the axis"}}),
        OfScan::member(PART(reconstruction.every), {.name = "every",
                                                    .bounds = {1, 100'000},
                                                    .help = "take only the views 1, N + 1, 2N + 1 and so on",
                                                    .row = {.title = "Take one view in"}}),
        OfScan::member(
            PART(reconstruction.method),
            {.name = "method",
             .choices = {"fdk", "sirt", "cgls", "tv"},
             .help = "%1; tv is best for few or noisy views",
             .otherwise = "fdk, or sirt for a helix and for laminography",
             .row = {.title = "Method", .choiceTitles = {"FDK (fastest)", "SIRT", "CGLS", "TV (few or noisy views)"}}}),
        OfScan::member(PART(reconstruction.iterating.iterations),
                       {.name = "iterations",
                        .bounds = {1, 100'000},
                        .help = "passes over all views",
                        .otherwise = "until the residual is down to the noise, or settles",
                        .row = {.title = "Iterations"}}),
        OfScan::member(PART(reconstruction.iterating.subsets),
                       {.name = "subsets",
                        .bounds = {1, 100'000},
                        .help = "of the views, for sirt and tv; 1 is plain SIRT",
                        .otherwise = "up to 10 for sirt, and 20 for tv"}),
        OfScan::member(PART(reconstruction.iterating.strength),
                       {.name = "strength",
                        .bounds = {0, 1000},
                        .unit = Unit::Factor,
                        .help = "of tv's smoothing, times what suits the scan's noise",
                        .row = {.title = "Strength", .slider = ValueRange{0.1, 10}, .isLogarithmic = true}}),
        OfScan::member(PART(reconstruction.iterating.allowsNegatives),
                       {.name = "allow-negative", .help = "let sirt and tv give values below 0"}),
        OfScan::member(PART(reconstruction.iterating.startsFromZero),
                       {.name = "from-zero", .help = "iterate from an empty volume, not from FDK's"}),
        OfScan::member(
            PART(reconstruction.filter),
            {.name = "filter",
             .choices = {"ramp", "shepp-logan", "hann"},
             .help = "for fdk: %1, from the sharpest to the smoothest",
             .row = {.title = "Filter", .choiceTitles = {"Ramp (sharpest)", "Shepp-Logan", "Hann (smoothest)"}}}),
        OfScan::member(PART(reconstruction.removesRings),
                       {.name = "rings", .help = "remove ring artefacts", .row = {.title = "Remove rings"}}),
        hardeningSetting(),
        OfScan::member(PART(reconstruction.deltaOverBeta),
                       {.name = "paganin",
                        .valueName = "DELTA/BETA",
                        .bounds = {1e-6, 1e7},
                        .help = "retrieve the phase, for a material with this ratio, such as 300",
                        .row = {.title = "Phase retrieval, δ/β"}}),
        OfScan::member(PART(reconstruction.energyKeV), {.name = "energy",
                                                        .valueName = "KEV",
                                                        .bounds = {0.01, 1e4},
                                                        .help = "of the beam, for that",
                                                        .row = {.title = "Energy"}}),
        OfScan::member(PART(reconstruction.propagationMm), {.name = "propagation",
                                                            .bounds = millimetres,
                                                            .unit = Unit::Millimetres,
                                                            .help = "from the axis to the detector, for that",
                                                            .otherwise = "what a cone's distances give",
                                                            .row = {.title = "Propagation distance"}}),
        OfScan::member(PART(reconstruction.leavesUnmasked),
                       {.name = "no-mask",
                        .help = "keep the voxels that some views miss, which are otherwise 0",
                        .row = {.title = "Keep what some views miss"}}),
        OfScan::member(PART(reconstruction.like), {.name = "like",
                                                   .type = SettingType::VolumeFile,
                                                   .valueName = "VOLUME",
                                                   .help = "reconstruct on this volume's grid"}),
        OfScan::member(PART(reconstruction.gridSize), {.name = "grid",
                                                       .valueName = "XxYxZ",
                                                       .bounds = {1, 65536},
                                                       .help = "or on this many voxels",
                                                       .otherwise = "enough for the field of view"}),
        OfScan::member(PART(reconstruction.voxelSize), {.name = "voxel",
                                                        .type = SettingType::Spacing,
                                                        .valueName = "MM",
                                                        .bounds = lengthBounds,
                                                        .unit = Unit::Millimetres,
                                                        .help = "of this size, or X,Y,Z",
                                                        .otherwise = "a pixel's at the axis",
                                                        .row = {.title = "Voxel"}})};
    return all;
}

const Settings<ScanSettings>& scanSettings() {
    static const Settings<ScanSettings> all =
        joined({settingsOfPart(geometrySettings(), &ScanSettings::geometry), reconstructionSettings()});
    return all;
}

std::vector<std::pair<const Setting<ScanSettings>*, QString>> filesOf(const ScanSettings& settings) {
    std::vector<std::pair<const Setting<ScanSettings>*, QString>> files;
    for (const Setting<ScanSettings>& setting : scanSettings())
        if (const QString path = setting.get(settings).toString(); setting.namesInput() && !path.isEmpty())
            files.emplace_back(&setting, path);
    return files;
}

} // namespace voxray
