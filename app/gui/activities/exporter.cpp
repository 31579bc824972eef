#include "app/gui/activities/exporter.hpp"

#include "app/figure/mp4_writer.hpp"
#include "app/gui/dialogs/dialog_parts.hpp"
#include "app/gui/dialogs/export_dialog.hpp"
#include "app/gui/dialogs/file_dialogs.hpp"
#include "app/gui/dialogs/question.hpp"
#include "app/gui/remedies.hpp"
#include "app/project/sources/input_files.hpp"

#include <QClipboard>
#include <QGuiApplication>

namespace voxray {
namespace {

/// Each renderer may keep other timepoints too, so half the memory would not do.
bool fitsInTwoRenderers(const Project& project, const Device& device) {
    std::size_t bytes = 0;
    for (const Layer& layer : project.layers) {
        const auto& [info, source] = layer.field()->volume;
        if (source->isStreamed()) return false;
        bytes += info.fieldBytes() * (layer.source->volume.info.isColour ? 4 : 1);
    }
    return bytes <= device.memoryLimit() / 4;
}

} // namespace

Exporter::Exporter(const Document& document, RenderThread& thread, QWidget& views)
    : document_(document), thread_(thread), views_(views) {
    pool_.setMaxThreadCount(1);
}

Exporter::~Exporter() {
    isClosing_ = true;
}

template <class Result>
QFuture<Result> Exporter::render(const Project& project,
                                 const std::function<Result(ViewRenderer&, const Progress&)>& work) {
    return startTask(pool_, [=, this, supply = thread_.siblingSupply(),
                             options = thread_.options().render](const Progress& progress) {
        const Progress untilClosing = [&](double fraction) {
            if (isClosing_) throw Cancelled();
            progress(fraction);
        };
        untilClosing(0);
        const Device device = supply();
        if (fitsInTwoRenderers(project, device)) {
            ViewRenderer renderer(device, options);
            return work(renderer, untilClosing);
        }
        const auto takeTurn = [this](const std::function<void()>& piece) {
            thread_.inTurn([&](ViewRenderer&) { piece(); });
        };
        std::optional<ViewRenderer> borrower;
        thread_.inTurn([&](ViewRenderer& lender) { borrower.emplace(lender, takeTurn); });
        return work(*borrower, untilClosing);
    });
}

void Exporter::ask(bool isMovie) {
    ExportOptions start = last_;
    start.size = pixelSizeOf(views_);
    start.movie = isMovie ? std::optional(MovieKind::Turntable) : std::nullopt;
    auto* dialog = new ExportDialog(document_.project(), start, views_.window());
    connect(dialog, &QDialog::accepted, this,
            [this, dialog] { askForFile(dialog->project(), last_ = dialog->options()); });
    connect(dialog, &ExportDialog::copyChosen, this,
            [this, dialog] { copy(dialog->project(), last_ = dialog->options()); });
    openOnce(dialog);
}

void Exporter::copy(const Project& project, const ExportOptions& options) {
    const QFuture<QImage> picture = render<QImage>(project, [=](ViewRenderer& renderer, const Progress& progress) {
        return renderFigure(renderer, project, options, progress);
    });
    follow(tr("Rendering the picture"), picture, [this](const QImage& image) {
        QGuiApplication::clipboard()->setImage(image);
        emit reported(tr("Copied the picture"));
    });
}

void Exporter::askForFile(const Project& project, const ExportOptions& options) {
    const bool isOpaque = project.rendering.background.a == 1;
    QStringList filters{options.movie ? tr("Numbered PNG frames (*.png)") : tr("PNG (*.png)")};
    if (!options.movie) filters.append(tr("TIFF (*.tif *.tiff)"));
    if (!options.movie && isOpaque) filters.append(tr("JPEG (*.jpg *.jpeg)"));
    if (options.movie && isOpaque && Mp4Writer::isAvailable()) filters.prepend(tr("MP4 (*.mp4)"));
    const QFileInfo stem(stemOf(document_.path()));
    const QString suggestion = lastFolder_.isEmpty() ? stem.filePath() : QDir(lastFolder_).filePath(stem.fileName());

    askWhereToSave(*views_.window(), tr("Export"), suggestion, filters, [=, this](const QString& path) {
        lastFolder_ = QFileInfo(path).absolutePath();
        askAboutFrames(project, options, path);
    });
}

// The file dialog asks only about the name that was typed.
void Exporter::askAboutFrames(const Project& project, const ExportOptions& options, const QString& path) {
    QStringList replaced;
    try {
        replaced = filesOfExport(project, options, path);
        requireSpared(project, replaced);
    } catch (const Error& error) {
        return emit failed(inWindowTerms(error));
    }
    replaced.removeIf([&](const QString& file) { return file == path || !QFileInfo::exists(file); });
    const auto proceed = [=, this] { write(project, options, path); };
    if (replaced.isEmpty()) return proceed();
    askQuestion(*views_.window(),
                tr("Of the frames' files, %1 already exist, such as %2.")
                    .arg(QString::number(replaced.size()), QFileInfo(replaced.front()).fileName()),
                {{"replace", tr("Replace Them"), proceed}});
}

void Exporter::write(const Project& project, const ExportOptions& options, const QString& path) {
    const QFuture<Notices> written = render<Notices>(project, [=](ViewRenderer& renderer, const Progress& progress) {
        return exportProject(renderer, project, options, path, progress);
    });
    lastWritten_ = follow(tr("Exporting %1").arg(QFileInfo(path).fileName()), written,
                          [this, path](const Notices& notices) { emit reported(tr("Saved %1").arg(path), notices); });
}

} // namespace voxray
