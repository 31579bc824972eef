#include "app/formats/write_volume.hpp"

#include "app/formats/overwriting.hpp"
#include "app/formats/text.hpp"
#include "compute/error.hpp"

#include <QDir>

namespace voxray {

Writer niftiWriter();
Writer nrrdWriter();
Writer metaImageWriter();
Writer tiffWriter();
Writer zarrWriter();
Writer npyWriter();
Writer slicerSegmentationWriter();
Writer dicomSegWriter();
Writer zarrLabelWriter();

const std::vector<Writer>& writers() {
    static const std::vector<Writer> list = {niftiWriter(), nrrdWriter(), metaImageWriter(),
                                             tiffWriter(),  zarrWriter(), npyWriter()};
    return list;
}

const std::vector<Writer>& labelWriters() {
    static const std::vector<Writer> list = {slicerSegmentationWriter(), dicomSegWriter(), zarrLabelWriter()};
    return list;
}

QStringList writtenSuffixes() {
    QStringList suffixes;
    for (const Writer& writer : writers()) suffixes += writer.suffixes;
    return suffixes;
}

const Writer* writerFor(const QString& path) {
    if (!zarrImageHolding(path).isEmpty()) return &labelWriters().back();
    for (const std::vector<Writer>* list : {&labelWriters(), &writers()})
        for (const Writer& writer : *list)
            for (const QString& suffix : writer.suffixes)
                if (QDir::cleanPath(path).endsWith(suffix, Qt::CaseInsensitive)) return &writer;
    return nullptr;
}

Notices writeVolume(const Volume& volume, const QString& path, const Progress& progress,
                    const Communicator& communicator, const SourceImage& image) {
    const auto line = [&](const Notice& cause) { return printable(cause.about(path.toStdString())); };
    try {
        const Writer* const writer = writerFor(path);
        if (writer == nullptr)
            throw Error("its name gives no format; end it in one of " + writtenSuffixes().join(' ').toStdString());
        Volume adapted = volume;
        adapted.info.warnings.clear();
        if (writer->writeTogether != nullptr)
            writer->writeTogether(adapted, path, communicator, progress);
        else if (communicator.isRoot() && writer->writeOnImage != nullptr)
            writer->writeOnImage(adapted, image, path, progress);
        else if (communicator.isRoot())
            writer->write(adapted, path, progress);
        return communicator.isRoot() ? adapted.info.warnings : Notices();
    } catch (const Error& error) {
        throw Error(line(error.notice()));
    } catch (const std::bad_alloc&) {
        throw Error(line("there is not enough free memory to write it; close other programs"));
    }
}

} // namespace voxray
