#include "app/project/scene_file/fingerprints.hpp"

#include "app/formats/streaming/file_stamp.hpp"
#include "app/formats/volume_digests.hpp"
#include "app/project/files/private_index.hpp"

#include <QDateTime>
#include <QFileInfo>
#include <QJsonArray>

namespace voxray {
namespace {

bool isCostlyToRead(const Volume& volume, const OpenOptions& options) {
    const double bytes = static_cast<double>(volume.info.fieldBytes()) * volume.info.fieldCount();
    return (volume.source->isStreamed() || options.staysOnDisk) && bytes > 256 << 20;
}

/// Even samples cost a pass through a compressed file, so they are kept while it stays as it is.
QString keptDigestOfSamples(const Volume& volume, const OpenOptions& options, const Progress& progress) {
    const QStringList files = pathsIn(volume.info.files);
    const auto isFile = [](const QString& path) { return QFileInfo(path).isFile(); };
    if (!isCostlyToRead(volume, options) || files.isEmpty() || !std::ranges::all_of(files, isFile))
        return digestOfSamples(volume, progress);
    const QString key = shallowStampOf(volume.info) + digestOfLayout(volume.info) +
                        QString(" %1 %2 %3")
                            .arg(options.series.value_or(1))
                            .arg(options.raw.headerBytes.value_or(0))
                            .arg(options.raw.bigEndian == true ? 1 : 0);
    if (const std::vector<QJsonObject> kept = lookUpInIndex("samples", key); !kept.empty())
        return kept.front()["digest"].toString();
    QString digest = digestOfSamples(volume, progress);
    try {
        addToIndex("samples", key, {{"digest", digest}});
    } catch (const Error&) {
        return digest; // it is only slower next time
    }
    return digest;
}

} // namespace

QString fingerprintOf(const Volume& volume, const OpenOptions& options, const Progress& progress) {
    const QString start =
        digestOfLayout(volume.info) + '-' + keptDigestOfSamples(volume, options, stage(progress, 0, 0.1));
    return isCostlyToRead(volume, options) ? start : start + '-' + digestOfVoxels(volume, stage(progress, 0.1, 1));
}

bool fitsFingerprint(const VolumeInfo& info, const QString& fingerprint) {
    return fingerprint.section('-', 0, 0) == digestOfLayout(info);
}

bool hasFingerprint(const Volume& volume, const OpenOptions& options, const QString& fingerprint) {
    const Progress progress = stage(options.progress, 1, 1);
    return fitsFingerprint(volume.info, fingerprint) &&
           fingerprint.section('-', 1, 1) == keptDigestOfSamples(volume, options, progress) &&
           (isOfSamplesOnly(fingerprint) || fingerprint.section('-', 2) == digestOfVoxels(volume, progress));
}

bool isOfSamplesOnly(const QString& fingerprint) {
    return fingerprint.count('-') == 1;
}

QString shallowStampOf(const VolumeInfo& info) {
    QString text;
    for (const QString& path : pathsIn(info.files)) {
        const QFileInfo file(path);
        text += QString("%1 %2 %3 ")
                    .arg(file.size())
                    .arg(file.lastModified().toMSecsSinceEpoch())
                    .arg(file.metadataChangeTime().toMSecsSinceEpoch()) +
                file.canonicalFilePath();
    }
    return digestOf(text);
}

OpenOptions optionsForScanPictures(const OpenOptions& options) {
    return {.raw = options.raw,
            .progress = options.progress,
            .series = options.series,
            .staysOnDisk = true,
            .slicesAreViews = true,
            .allowance = options.allowance};
}

void rememberPlace(const QString& fingerprint, const KnownPlace& place) {
    QJsonObject record{{"paths", QJsonArray::fromStringList(place.paths)},
                       {"stamp", place.stamp},
                       {"picture-folder", place.pictureFolder}};
    if (place.series) record.insert("series", *place.series);
    addToIndex("volumes", fingerprint, record);
}

std::vector<KnownPlace> placesOf(const QString& fingerprint) {
    std::vector<KnownPlace> places;
    for (const QJsonObject& record : lookUpInIndex("volumes", fingerprint)) {
        KnownPlace place{.paths = record["paths"].toVariant().toStringList(),
                         .stamp = record["stamp"].toString(),
                         .pictureFolder = record["picture-folder"].toString()};
        if (record.contains("series")) place.series = record["series"].toInt();
        if (!place.paths.isEmpty()) places.push_back(std::move(place));
    }
    return places;
}

} // namespace voxray
