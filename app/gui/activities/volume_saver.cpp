#include "app/gui/activities/volume_saver.hpp"

#include "app/formats/write_volume.hpp"
#include "app/gui/dialogs/conversion_dialog.hpp"
#include "app/gui/dialogs/dialog_parts.hpp"
#include "app/gui/dialogs/file_dialogs.hpp"

namespace voxray {

void VolumeSaver::ask() {
    const Volume volume = document_.layer()->source->volume;
    auto* dialog = new ConversionDialog(volume.info, &window_);
    connect(dialog, &QDialog::accepted, this,
            [=, this] { askForFile(volume, dialog->writer(), dialog->conversion()); });
    openOnce(dialog);
}

void VolumeSaver::askForFile(const Volume& volume, const Writer& writer, const Conversion& conversion) {
    askWhereToSave(window_, tr("Save Volume As"), stemOf(document_.layer()->source->path()),
                   {writer.name + " (*" + writer.suffixes.join(" *") + ")"},
                   [=, this](const QString& path) { save(volume, conversion, path); });
}

void VolumeSaver::save(const Volume& volume, const Conversion& conversion, const QString& path) {
    const QString name = QFileInfo(path).fileName();
    const auto write = [=](const Progress& progress) { return writeConverted(volume, conversion, path, progress); };
    follow(tr("Saving %1").arg(name), startTask(pool_, write), [=, this](const std::vector<std::string>& losses) {
        QStringList notices;
        for (const std::string& loss : losses) notices.append(name + ": " + QString::fromStdString(loss));
        emit reported(tr("Saved %1").arg(path), notices);
    });
}

} // namespace voxray
