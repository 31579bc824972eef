#include "app/options/setting.hpp"

#include "app/options/values.hpp"

namespace voxray {
namespace {

using Group = SettingGroup;

// `member` takes the options and returns the one that a setting sets.

template <class Member> Setting toggle(Group group, const QString& name, const QString& help, Member member) {
    return {group, name, {}, help, [=](Options& options, const QString&) { member(options) = true; }};
}

template <class Member>
Setting number(Group group, const QString& name, const QString& valueName, Bounds bounds, QString help, Member member) {
    Options defaults;
    using Value = std::remove_reference_t<decltype(member(defaults))>;
    if (bounds.high < Bounds{}.high) help += QString("; %1 to %2").arg(bounds.low).arg(bounds.high);
    help += QString(", default %1").arg(member(defaults));
    return {group, name, valueName, help, [=](Options& options, const QString& text) {
                if constexpr (std::is_same_v<Value, int>) {
                    member(options) = static_cast<int>(wholeNumberFrom(text, bounds));
                } else {
                    member(options) = numberFrom(text, bounds);
                }
            }};
}

/// `names` are in the order of `Enum`.
template <class Enum, class Member>
Setting choice(Group group, const QString& name, const QStringList& names, const QString& help, Member member) {
    return {group, name, "NAME", help.arg(names.join(", ")), [=](Options& options, const QString& text) {
                member(options) = static_cast<Enum>(choiceFrom(text, names));
            }};
}

QStringList tracerNames() {
    QStringList names;
    for (int tracer = 0; tracer <= static_cast<int>(Tracer::Avx512); ++tracer)
        names.append(QString::fromUtf8(nameOf(static_cast<Tracer>(tracer))));
    return names;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a member's name
#define OPTION(member)                                                                                                 \
    [](Options & options) -> auto& {                                                                                   \
        return options.member;                                                                                         \
    }
// NOLINTEND(bugprone-macro-parentheses)

void setFrames(Options& options, const QString& text) {
    options.picture.frames = static_cast<int>(wholeNumberFrom(text, {1, 100000}));
}

std::vector<Setting> declareSettings() {
    const glm::ivec2 size = ExportOptions{}.size;
    return {
        toggle(Group::Input, "sample", "use the built-in sample instead of a file", OPTION(usesSample)),
        {Group::Input, "series", "N", "which of several volumes in a folder or file, from 1; default: the largest",
         [](Options& options, const QString& text) {
             options.input.series = static_cast<int>(wholeNumberFrom(text, {1, 1e6}));
         }},
        {Group::Input, "spacing", "X,Y,Z", "correct the file's voxel spacing; one number stands for all three",
         [](Options& options, const QString& text) { options.input.spacing = spacingFrom(text); }},
        {Group::Input, "unit", "NAME", "correct the unit of that spacing, such as mm or um",
         [](Options& options, const QString& text) { options.input.unit = unitFrom(text); }},
        {Group::Input, "raw-size", "XxYxZ", "read the file as raw voxels of this size",
         [](Options& options, const QString& text) {
             options.input.raw.size = vectorFrom<glm::ivec3>(text, {1, 1e9});
         }},
        {Group::Input, "raw-type", "TYPE", "their type, such as uint8, int16 or float32",
         [](Options& options, const QString& text) { options.input.raw.type = typeFrom(text); }},
        {Group::Input, "raw-spacing", "X,Y,Z", "their spacing; default 1,1,1",
         [](Options& options, const QString& text) { options.input.raw.spacing = spacingFrom(text); }},
        choice<bool>(Group::Input, "raw-endian", {"little", "big"}, "their byte order: %1; default little",
                     OPTION(input.raw.bigEndian)),
        {Group::Input, "raw-offset", "BYTES", "the length of a header to skip; default 0",
         [](Options& options, const QString& text) {
             options.input.raw.headerBytes = wholeNumberFrom(text, {0, 1e15});
         }},

        {Group::Device, "device", "DEVICE",
         "cpu, gpu, an index from `voxray devices` or part of a name; default: the fastest",
         [](Options& options, const QString& text) { options.compute.device = text; }},
        choice<Tracer>(Group::Device, "tracer", tracerNames(),
                       "force one form of the kernels: %1; default: the fastest", OPTION(compute.render.tracer)),
        toggle(Group::Device, "no-sharing", "copy each frame to the window instead of sharing its texture",
               OPTION(compute.neverShares)),
        {Group::Device, "memory-limit", "SIZE",
         "most memory for voxels, such as 512M or 8G; larger volumes are streamed; default: three quarters of the "
         "machine's",
         [](Options& options, const QString& text) {
             options.input.allowance.memoryBytes = options.compute.allowance.memoryBytes = byteCountFrom(text, 1024);
         }},
        {Group::Device, "cache-limit", "SIZE",
         "most room on disk for the pyramids of such volumes; default: half of what is free",
         [](Options& options, const QString& text) {
             options.input.allowance.cacheBytes = options.compute.allowance.cacheBytes = byteCountFrom(text, 0);
         }},
        toggle(Group::Device, "no-mpi", "work alone, even if mpirun or srun started this process", OPTION(ignoresMpi)),

        {Group::Picture, "size", "WxH",
         QString("in pixels, up to %1 a side; default %2x%3").arg(maxPictureSide).arg(size.x).arg(size.y),
         [](Options& options, const QString& text) {
             options.picture.size = vectorFrom<glm::ivec2>(text, {1, maxPictureSide});
         }},

        number(Group::Export, "antialias", "N", {1, maxAntialias}, "make each pixel from N by N rays",
               OPTION(picture.antialias)),
        number(Group::Export, "dpi", "DPI", {1, 20000}, "the resolution that the picture states",
               OPTION(picture.dotsPerInch)),
        toggle(Group::Export, "no-scene", "leave the scene out of the PNG", OPTION(picture.leavesSceneOut)),
        toggle(Group::Export, "keep-paths",
               "put the volumes' paths and all names in the PNG's scene; they can tell who a patient is",
               OPTION(picture.keepsPaths)),
        choice<MovieKind>(Group::Export, "movie", {"turntable", "slices", "time", "keyframes"},
                          "%1; OUT is an .mp4, or a .png that stands for numbered frames", OPTION(picture.movie)),
        number(Group::Export, "fps", "RATE", {0.1, 240}, "a movie's frames a second", OPTION(picture.framesPerSecond)),

        {Group::Frames, "frames", "N", "of a movie, or of the benchmark's turn; default: what suits the movie, or 36",
         setFrames},

        {Group::Surface, "surface", "FILE", "the B-spline surface, as JSON",
         [](Options& options, const QString& text) { options.reformat.surface = text; }},
        {Group::Surface, "size", "WxH", "how many values of u and of v; default: about one for each voxel",
         [](Options& options, const QString& text) {
             options.reformat.size = vectorFrom<glm::ivec2>(text, {1, maxPictureSide});
         }},
        number(Group::Surface, "slab", "LENGTH", {.low = 0}, "the thickness along the normal, in world units",
               OPTION(reformat.thickness)),
        {Group::Surface, "slab-mode", "NAME", "what a slab gives: mean (or average), mip; default mean",
         [](Options& options, const QString& text) {
             options.reformat.takesMaximum = choiceFrom(text, {"mean", "average", "mip"}) == 2;
         }},
        {Group::Surface, "frames", "N",
         "of a surface that moves through a still volume; default: one for each of its grids of points", setFrames},
        {Group::Surface, "range", "LO,HI", "in a PNG, LO is black and HI white; default: chosen from the data",
         [](Options& options, const QString& text) {
             const auto range = vectorFrom<glm::dvec2>(text, {});
             if (range.x >= range.y) throw UsageError("expected LO to be below HI");
             options.reformat.range = {range.x, range.y};
         }},
        {Group::Surface, "mesh", "OUT.ply", "write the surface too, with a vertex for each pixel; or OUT.stl",
         [](Options& options, const QString& text) { options.reformat.mesh = text; }},

        {Group::Subject, "layer", "N", "which layer, from 1; default: the last that is visible",
         [](Options& options, const QString& text) {
             options.layer = static_cast<int>(wholeNumberFrom(text, {1, maxLayers}));
         }},

        {Group::Conversion, "crop", "X0:X1,Y0:Y1,Z0:Z1",
         "keep the voxels from X0 up to, but without, X1, counted from 0; an end may be left out",
         [](Options& options, const QString& text) {
             const QStringList parts = partsOf(text, 3);
             options.conversion.crop = {indexRangeFrom(parts[0]), indexRangeFrom(parts[1]), indexRangeFrom(parts[2])};
         }},
        {Group::Conversion, "resample", "X,Y,Z", "resample to this spacing; one number stands for all three",
         [](Options& options, const QString& text) { options.conversion.spacing = spacingFrom(text); }},
        {Group::Conversion, "resize", "XxYxZ", "resample to this many voxels",
         [](Options& options, const QString& text) {
             options.conversion.size = vectorFrom<glm::ivec3>(text, {1, 1e9});
         }},
        {Group::Conversion,
         "nearest",
         {},
         "resample without making new values; the default for a label map",
         [](Options& options, const QString&) { options.conversion.interpolation = Interpolation::Nearest; }},
        {Group::Conversion,
         "linear",
         {},
         "take the voxels as values and interpolate, even if they look like labels",
         [](Options& options, const QString&) {
             if (options.conversion.interpolation) throw UsageError("give --nearest or --linear, not both");
             options.conversion.interpolation = Interpolation::Linear;
         }},
        {Group::Conversion, "type", "TYPE", "store the values in this type, rounded and clamped",
         [](Options& options, const QString& text) { options.conversion.type = typeFrom(text); }},

        {Group::Output, "output", "OUT", "the file to write; its suffix gives the format",
         [](Options& options, const QString& text) { options.output = text; }, "o"},

        toggle(Group::Bench, "window", "time the real window, until each frame is shown", OPTION(inWindow)),
        toggle(Group::Bench, "edits", "also shift the transfer function before each frame", OPTION(timesEdits)),
        {Group::Bench,
         "plain",
         {},
         "skip no space and light every sample, as the reference for the usual picture",
         [](Options& options, const QString&) {
             options.compute.render.skipsEmptySpace = false;
             options.compute.render.lightsEverySample = true;
         }},
        toggle(Group::Bench, "drafts",
               "time what the window shows of a large volume while it turns, not its full detail", OPTION(timesDrafts)),

        toggle(Group::Report, "json", "print JSON", OPTION(asJson)),
    };
}

} // namespace

const std::vector<Setting>& settings() {
    static const std::vector<Setting> all = [] {
        std::vector<Setting> declared = declareSettings();
        for (const auto part : {viewSettings, scanSettings}) std::ranges::move(part(), std::back_inserter(declared));
        std::ranges::stable_sort(declared, {}, &Setting::group);
        return declared;
    }();
    return all;
}

} // namespace voxray
