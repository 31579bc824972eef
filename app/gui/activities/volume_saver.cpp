#include "app/gui/activities/volume_saver.hpp"

#include "app/formats/write_volume.hpp"
#include "app/gui/dialogs/conversion_dialog.hpp"
#include "app/gui/dialogs/dialog_parts.hpp"
#include "app/gui/dialogs/file_dialogs.hpp"
#include "app/scene/input_files.hpp"
#include "app/scene/seen_volume.hpp"

namespace voxray {
namespace {

/// Never that of a file that is there, least of all the scan's own.
QString suggestedStemFor(const Layer& layer, const QString& suffix) {
    const Source& source = *layer.source;
    const char* const what = source.scanFlags               ? "-reconstructed"
                             : !source.expression.isEmpty() ? (layer.labels ? "-labels" : "-computed")
                             : !layer.cleanups.empty() || layer.placement != Placement{} ? "-edited"
                                                                                         : "-copy";
    const QString stem = stemOf(source.path()) + what;
    QString free = stem;
    for (int number = 2; QFileInfo::exists(free + suffix); ++number) free = stem + '-' + QString::number(number);
    return free;
}

} // namespace

void VolumeSaver::ask() {
    const Request seen{document_.scene(), static_cast<std::size_t>(document_.layerIndex())};
    auto* dialog = new ConversionDialog(seen.scene, seen.layer, &window_);
    connect(dialog, &QDialog::accepted, this, [=, this] {
        const Request request{seen.scene, seen.layer, dialog->conversion(), dialog->dropsHiddenLabels()};
        const Writer& writer = dialog->writer();
        askWhereToSave(window_, tr("Save Volume As"),
                       suggestedStemFor(seen.scene.layers[seen.layer], writer.suffixes.front()),
                       {writer.name + " (*" + writer.suffixes.join(" *") + ")"},
                       [request, this](const QString& path) { save(request, path); });
    });
    openOnce(dialog);
}

void VolumeSaver::save(const Request& request, const QString& path) {
    const QString name = QFileInfo(path).fileName();
    const auto write = [=, device = thread_.siblingSupply()](const Progress& progress) {
        const Volume seen =
            seenVolumeOf(request.scene, request.layer, request.dropsHiddenLabels, device, stage(progress, 0, 0.1));
        requireSafeToSave(request.scene, *request.scene.layers[request.layer].source, seen.info, path);
        return writeConverted(seen, request.conversion, path, stage(progress, 0.1, 1));
    };
    follow(tr("Saving %1").arg(name), startTask(pool_, write), [=, this](const Notices& losses) {
        document_.markVolumeSaved(request.scene.layers[request.layer].source);
        QStringList notices;
        for (const Notice& loss : losses) notices.append(name + ": " + QString::fromStdString(loss.worded()));
        emit reported(tr("Saved %1").arg(path), notices);
    });
}

} // namespace voxray
