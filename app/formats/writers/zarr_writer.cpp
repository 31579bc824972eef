#include "app/formats/bytes/decompressors.hpp"
#include "app/formats/readers/zarr/zarr_nodes.hpp"
#include "app/formats/write_volume.hpp"
#include "app/formats/writers/adaptation.hpp"
#include "app/formats/writers/zarr_folder.hpp"
#include "app/formats/writers/zarr_label_layout.hpp"
#include "compute/device/work_size.hpp"
#include "compute/error.hpp"
#include "compute/parallel.hpp"
#include "compute/volume/boxes.hpp"
#include "compute/volume/computed_source.hpp"
#include "compute/volume/derived.hpp"
#include "compute/volume/nearest_labels.hpp"
#include "compute/volume/rows.hpp"

#include <QDir>
#include <QScopeGuard>

#include <blosc.h>

namespace voxray {
namespace {

/// One level, written and read back in slabs that are one chunk deep. Each level is made from the one before it, so
/// that no slab depends on another of its own level, and a cluster can divide them.
class WrittenLevel {
public:
    WrittenLevel(const ZarrOutputFolder& folder, const VolumeInfo& info, ZarrAxes axes, PyramidLevel level,
                 std::size_t index)
        : folder_(folder), info_(info), axes_(axes), index_(index), level_(level),
          chunkSize_(zarrChunkSizeOf(level_.size, info.type)), chunks_(divideRoundingUp(level_.size, chunkSize_)) {}

    std::size_t slabCount() const { return static_cast<std::size_t>(chunks_.z) * info_.fieldCount(); }

    VoxelBox slabAt(std::size_t index) const {
        const auto field = static_cast<int>(index / chunks_.z);
        return slabFrom(static_cast<int>(index % chunks_.z) * chunkSize_.z,
                        {field % info_.channels, field / info_.channels});
    }

    void write(const VoxelBox& slab, const Array& voxels, const Progress& progress) const {
        const std::span<const std::byte> all = voxels.bytes();
        forEachChunkOf(slab, progress, [&](const QString& key, const VoxelBox& chunk, std::span<std::byte> plain) {
            copyOverlap(all, slab, plain, chunk);
            std::vector<char> packed(plain.size() + BLOSC_MAX_OVERHEAD);
            const int length =
                blosc_compress_ctx(zarrBloscLevel, BLOSC_SHUFFLE, sizeInBytes(info_.type), plain.size(), plain.data(),
                                   packed.data(), packed.size(), zarrBloscCompressor, 0, 1);
            if (length <= 0) throw Error("the Blosc library cannot compress it with zstd; choose another format");
            folder_.write(key, QByteArrayView(packed.data(), length));
        });
    }

    /// A slab of the next level. It is made of whole slabs of this one, whose depth is even.
    Array halvedInto(const WrittenLevel& coarser, const VoxelBox& wanted) const {
        const int factor = coarser.level_.shrink.z / level_.shrink.z;
        const int end = std::min((wanted.origin.z + wanted.size.z) * factor, level_.size.z);
        const Interpolation downsampling =
            info_.semantics.content == Content::Labels ? Interpolation::Nearest : Interpolation::Linear;
        Array voxels(info_.type, shapeOf(wanted));
        const HostEdit<std::byte> edit = voxels.editBytes();
        auto next = edit.begin();
        for (int z = wanted.origin.z * factor; z < end; z += chunkSize_.z) {
            const Array part =
                halved(read(slabFrom(z, wanted.field)), level_, coarser.level_, downsampling, info_.semantics.padding);
            next = std::ranges::copy(part.bytes(), next).out;
        }
        return voxels;
    }

    ValueRange valuesIn(FieldIndex field) const {
        ValueRange values;
        bool hasGaps = false;
        for (int z = 0; z < level_.size.z; z += chunkSize_.z) {
            const Array slab = read(slabFrom(z, field));
            withElementType(info_.type, [&]<class T>(T) { values.include(rangeOf(slab.read<T>(), hasGaps)); });
        }
        return values;
    }

private:
    using ChunkVisitor = std::function<void(const QString& key, const VoxelBox& chunk, std::span<std::byte> zeros)>;

    VoxelBox slabFrom(int z, FieldIndex field) const {
        return {{0, 0, z}, {level_.size.x, level_.size.y, std::min(chunkSize_.z, level_.size.z - z)}, field};
    }

    void forEachChunkOf(const VoxelBox& slab, const Progress& progress, const ChunkVisitor& visit) const {
        const auto visitOne = [&](std::size_t index) {
            const glm::ivec3 cell = cellIn(chunks_, index) + slab.origin / chunkSize_;
            const VoxelBox chunk{cell * chunkSize_, chunkSize_};
            std::vector<std::byte> zeros(voxelsIn(chunk) * sizeInBytes(info_.type));
            visit(zarrChunkKey(axes_, index_, slab.field, cell), chunk, zeros);
        };
        forEachInParallel(static_cast<std::size_t>(chunks_.x) * chunks_.y, visitOne, progress);
    }

    Array read(const VoxelBox& slab) const {
        Array voxels(info_.type, shapeOf(slab));
        const HostEdit<std::byte> edit = voxels.editBytes();
        forEachChunkOf(slab, {}, [&](const QString& key, const VoxelBox& chunk, std::span<std::byte> plain) {
            const QByteArray packed = folder_.read(key);
            if (unpackBlosc(std::as_bytes(std::span(packed)), plain) != plain.size())
                throw Error("its chunk " + key.toStdString() + " was lost after it was written; remove " +
                            folder_.pieces().pathOf({}).toStdString() + ", and start again");
            copyOverlap(plain, chunk, edit.span(), slab);
        });
        return voxels;
    }

    const ZarrOutputFolder& folder_;
    const VolumeInfo& info_;
    ZarrAxes axes_;
    std::size_t index_;
    PyramidLevel level_;
    glm::ivec3 chunkSize_, chunks_;
};

void writeLevels(const Volume& volume, std::span<const PyramidLevel> levels, const ZarrOutputFolder& folder,
                 const Progress& progress) {
    const ZarrAxes axes = zarrAxesOf(volume.info);
    double all = 0, done = 0;
    for (const PyramidLevel& level : levels) all += static_cast<double>(voxelsIn({.size = level.size}));
    for (std::size_t index = 0; index < levels.size(); ++index) {
        const WrittenLevel level(folder, volume.info, axes, levels[index], index);
        const auto writeSlab = [&](std::size_t piece, const Progress& part) {
            const VoxelBox slab = level.slabAt(piece);
            level.write(
                slab,
                index == 0
                    ? volume.source->read(slab)
                    : WrittenLevel(folder, volume.info, axes, levels[index - 1], index - 1).halvedInto(level, slab),
                part);
        };
        const double from = std::exchange(done, done + static_cast<double>(voxelsIn({.size = levels[index].size})));
        folder.pieces().divide({QString("level-%1").arg(index), level.slabCount(), writeSlab},
                               stage(progress, from / all, done / all));
    }
    report(progress, 1);
}

void writeZarr(Volume& volume, const QString& path, const Communicator& communicator, const Progress& progress) {
    ZarrOutputFolder folder(path, communicator);
    VolumeInfo& info = volume.info;
    const Progress writing = applyRescale(volume, "OME-Zarr", progress);

    const std::vector<PyramidLevel> levels = pyramidOf(info.size, info.spacing(), zarrCubeEdge);
    writeLevels(volume, levels, folder, writing);
    if (!communicator.isRoot()) return;

    const auto writeJson = [&](const QString& key, const QJsonObject& object) {
        folder.write(key, zarrJsonOf(object));
    };
    writeJson(".zgroup", {{"zarr_format", 2}});
    const WrittenLevel coarsest(folder, info, zarrAxesOf(info), levels.back(), levels.size() - 1);
    writeJson(".zattrs", zarrImageAttributes(info, levels, [&](int channel) { return coarsest.valuesIn({channel}); }));
    for (std::size_t index = 0; index < levels.size(); ++index)
        writeJson(QString::number(index) + "/.zarray", zarrArrayMetadata(info, zarrAxesOf(info), levels[index].size));
    folder.commit();
}

/// The image's levels may be of any size and in any place, so each is sampled from the labels themselves.
void writeZarrLabels(Volume& labels, const SourceImage& source, const QString& path, const Progress& progress) {
    const ZarrLabelLayout layout(path);
    const std::vector<VolumeInfo>& levels = layout.levels();
    if (labels.info.channels > 1 || (labels.info.timepoints > 1 && labels.info.timepoints != layout.grid().timepoints))
        throw Error("an image's labels have one channel, and one timepoint or all of its own; write these as a Zarr of "
                    "their own");
    labels = withoutRescale(labels, stage(progress, 0, 0));
    labels.info = inSpaceOf(layout.grid(), source, labels.info);
    warnOfRegridding(layout.grid(), labels, stage(progress, 0, 0.1));
    if (!isInteger(labels.info.type))
        labels = retyped(labels, labels.info.type == ElementType::Float32 ? ElementType::Int32 : ElementType::Int64,
                         stage(progress, 0.1, 0.1));

    // The group stays only if something is in it.
    const QString group = QFileInfo(QDir::cleanPath(path)).path();
    const auto removeGroup = qScopeGuard([&, isNew = QDir().mkdir(group)] {
        if (isNew) QDir().rmdir(group);
    });
    ZarrOutputFolder folder(path, {});
    for (std::size_t index = 0; index < levels.size(); ++index) {
        const Volume sampled = nearestLabelsOn(levels[index], labels);
        const WrittenLevel level(folder, sampled.info, layout.axes(), {sampled.info.size}, index);
        const Progress part =
            index == 0 ? stage(progress, 0.1, 0.8) : partOf(stage(progress, 0.8, 1), index, levels.size());
        for (std::size_t slab = 0; slab < level.slabCount(); ++slab)
            level.write(level.slabAt(slab), sampled.source->read(level.slabAt(slab)),
                        partOf(part, slab, level.slabCount()));
    }
    for (const auto& [key, json] : layout.metadataOf(labels.info)) folder.write(key, zarrJsonOf(json));
    folder.commit();
    layout.enlist();
}

} // namespace

Writer zarrLabelWriter() {
    return {.name = "OME-Zarr labels", .writeOnImage = writeZarrLabels};
}

Writer zarrWriter() {
    return {.name = "OME-Zarr", .suffixes = {".ome.zarr", ".zarr"}, .writeTogether = writeZarr};
}

} // namespace voxray
