#include "app/gui/activities/presets.hpp"

#include "app/gui/dialogs/dialog_parts.hpp"
#include "app/gui/dialogs/file_dialogs.hpp"
#include "app/gui/dialogs/question.hpp"
#include "app/gui/display/precompiler.hpp"
#include "app/gui/display/render_thread.hpp"
#include "app/gui/remedies.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/project/defaults/framing.hpp"
#include "app/project/defaults/presets.hpp"
#include "app/project/files/picture_file.hpp"
#include "app/project/files/transfer_function_file.hpp"
#include "app/project/files/user_presets.hpp"

#include <QInputDialog>
#include <QListWidget>

namespace voxray {
namespace {

constexpr QSize thumbnailSize(104, 84);

struct Offer {
    QString title;
    QString path; ///< of one of the user's
    std::function<Layer(Layer)> appliedTo;
};

std::vector<Offer> presetOffers() {
    std::vector<Offer> offers;
    const auto atFullDensity = [](Layer layer) {
        layer.appearance.density = 1;
        return layer;
    };
    for (const QString& name : userPresetNames())
        offers.push_back({name, userPresetPath(name), [=, path = userPresetPath(name)](const Layer& layer) {
                              return withTransferFile(atFullDensity(layer), path);
                          }});
    for (const Preset& preset : presets())
        offers.push_back({QString::fromUtf8(preset.title), {}, [=](const Layer& layer) {
                              return withPreset(atFullDensity(layer), preset.name);
                          }});
    return offers;
}

/// The other layers stay in it, hidden, so that the device keeps their voxels.
Project thumbnailProjectOf(const Document& document) {
    Project project = document.project();
    project.rendering = {.stepInVoxels = 1};
    project.cuts.showData = false;
    for (int index = 0; Layer & layer : project.layers) layer.isVisible = index++ == document.layerIndex();
    return project;
}

void drawThumbnail(QListWidget& list, int row, const ViewScene& scene, glm::ivec2 size, RenderThread& thread) {
    const QFuture<QImage> picture = thread.withRenderer<QImage>([=](ViewRenderer& renderer, const Progress& progress) {
        return imageOf(renderer.picture(renderer.cleaned(scene, progress), size, progress));
    });
    whenFinished(picture, &list, [&list, row](const QImage& image) {
        QIcon icon(QPixmap::fromImage(image));
        icon.addPixmap(QPixmap::fromImage(image), QIcon::Selected);
        list.item(row)->setIcon(icon);
    });
    QObject::connect(&list, &QObject::destroyed, [unfinished = picture]() mutable { unfinished.cancel(); });
}

void requestThumbnail(QListWidget& list, int row, const Offer& offer, const Document& document, RenderThread& thread) {
    const QSize pixels = thumbnailSize * list.devicePixelRatioF() * 1.5;
    const auto frame = [=, start = thumbnailProjectOf(document), index = document.layerIndex()](ViewRenderer&,
                                                                                                const Progress&) {
        Project project = start;
        project.layers[index] = offer.appliedTo(project.layers[index]);
        project.views.camera = framingVisible(project, static_cast<double>(pixels.width()) / pixels.height());
        return sceneOf(project, viewOf(project, Pane::Volume));
    };
    whenFinished(thread.withRenderer<ViewScene>(frame), &list, [=, &list, &thread](const ViewScene& scene) {
        auto* compiled = new QFutureWatcher<void>(&list);
        QObject::connect(compiled, &QFutureWatcherBase::finished, &list, [=, &list, &thread] {
            drawThumbnail(list, row, scene, {pixels.width(), pixels.height()}, thread);
        });
        compiled->setFuture(thread.precompiler().prepare(scene));
    });
}

QListWidget* galleryOf(const std::vector<Offer>& offers) {
    auto* list = named("gallery", new QListWidget);
    list->setViewMode(QListView::IconMode);
    list->setMovement(QListView::Static);
    list->setIconSize(thumbnailSize);
    list->setGridSize(thumbnailSize + QSize(10, list->fontMetrics().height() + 14));
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setFixedSize(list->gridSize().width() * 4 + 24, list->gridSize().height() * 4 + 8);
    QPixmap blank(thumbnailSize);
    blank.fill(Qt::black);
    for (const Offer& offer : offers) list->addItem(new QListWidgetItem(blank, offer.title));
    return list;
}

void askToDeletePreset(Document& document, QWidget& window) {
    auto* dialog = new QInputDialog(&window);
    dialog->setLabelText(Document::tr("Delete this preset of yours:"));
    dialog->setComboBoxItems(userPresetNames());
    dialog->setOkButtonText(Document::tr("Delete"));
    QObject::connect(dialog, &QInputDialog::textValueSelected, &document, [&document](const QString& name) {
        if (!QFile::remove(userPresetPath(name))) emit document.failed(userPresetPath(name) + ": it cannot be deleted");
    });
    openOnce(dialog);
}

} // namespace

void showPresetGallery(Document& document, RenderThread& thread, QWidget& window) {
    auto* popup = named("popup", new QFrame(&window, Qt::Popup));
    popup->setAttribute(Qt::WA_DeleteOnClose);
    const std::vector<Offer> offers = presetOffers();
    QListWidget* const list = galleryOf(offers);
    for (int row = 0; row < list->count(); ++row) requestThumbnail(*list, row, offers[row], document, thread);
    const auto choose = [offers, popup, &document](const QModelIndex& entry) {
        popup->close();
        document.editLayer(Document::tr("Preset"), [&](Layer& layer) { layer = offers[entry.row()].appliedTo(layer); });
    };
    QObject::connect(list, &QListWidget::clicked, popup, choose);
    QObject::connect(list, &QListWidget::activated, popup, choose);

    const auto button = [&](const char* id, const QString& text, void (*ask)(Document&, QWidget&)) {
        QToolButton* const made = textButton(id, text);
        QObject::connect(made, &QToolButton::clicked, popup, [=, &document, &window] {
            popup->close();
            ask(document, window);
        });
        return made;
    };
    QToolButton* const deletes = button("delete", Document::tr("Delete…"), askToDeletePreset);
    deletes->setEnabled(!offers.front().path.isEmpty());
    auto* column = new QVBoxLayout(popup);
    column->addWidget(list);
    column->addWidget(rowOf({button("save", Document::tr("Save the Present Look…"), askToSavePreset),
                             button("import", Document::tr("Import…"), askToImportTransfer), deletes}));
    popup->adjustSize();
    popup->move(window.mapToGlobal(
        QPoint(window.width() - popup->width() - 8, std::clamp(window.height() - popup->height() - 30, 0, 130))));
    popup->show();
    list->setFocus();
}

void askToSavePreset(Document& document, QWidget& window) {
    auto* dialog = new QInputDialog(&window);
    dialog->setLabelText(Document::tr("Name of the preset:"));
    QObject::connect(dialog, &QInputDialog::textValueSelected, &window,
                     [&document, &window, layer = *document.layer()](const QString& typed) {
                         const QString name = typed.simplified().left(60);
                         if (name.isEmpty())
                             return emit document.failed(Document::tr("The preset was not saved: it needs a name"));
                         const auto write = [=, &document] {
                             try {
                                 writeTransferFile(layer, userPresetPath(name));
                             } catch (const Error& error) {
                                 emit document.failed(inWindowTerms(error));
                             }
                         };
                         if (!userPresetNames().contains(name)) return write();
                         askQuestion(window, Document::tr("You have a preset named %1.").arg(name),
                                     {{"replace", Document::tr("Replace It"), write}});
                     });
    openOnce(dialog);
}

void askToImportTransfer(Document& document, QWidget& window) {
    askForPaths(window, Document::tr("Import Transfer Function"), QFileDialog::ExistingFile,
                {Document::tr("Voxray, 3D Slicer or ParaView (*.json *.vp)")},
                [&document](const QStringList& paths) { importTransfer(document, paths.front()); });
}

void importTransfer(Document& document, const QString& path) {
    document.editLayer(Document::tr("Import Transfer Function"),
                       [&](Layer& layer) { layer = withTransferFile(layer, path); });
}

} // namespace voxray
