#include "app/gui/activities/scene_saver.hpp"

#include "app/gui/activities/segmenter.hpp"
#include "app/gui/dialogs/file_dialogs.hpp"
#include "app/gui/dialogs/question.hpp"
#include "app/gui/remedies.hpp"
#include "app/gui/remembered.hpp"
#include "app/project/operations/save.hpp"
#include "app/project/scene_file/scene_file.hpp"

namespace voxray {
namespace {

void writeScene(Document& document, const QString& path, const std::function<void()>& then) {
    segmenterOf(document).withdrawPreview();
    try {
        saveScene(document.project(), path);
    } catch (const Error& error) {
        emit document.failed(inWindowTerms(error));
        return;
    }
    document.markSaved(path);
    addRecentFile(path);
    if (then) then();
}

} // namespace

void saveDocument(Document& document, QWidget& window, const std::function<void()>& then) {
    if (!namesSceneFile(document.path())) return saveDocumentAs(document, window, then);
    writeScene(document, document.path(), then);
}

void saveDocumentAs(Document& document, QWidget& window, const std::function<void()>& then) {
    askWhereToSave(window, Document::tr("Save Scene"), stemOf(document.path()),
                   {Document::tr("Voxray scene (*.voxray)")},
                   [&document, then](const QString& path) { writeScene(document, path, then); });
}

void settleUnsavedWork(Document& document, QWidget& window, const std::function<void()>& then) {
    if (!document.isModified()) return then();
    askQuestion(window, Document::tr("Save the scene of %1 first?").arg(document.name()),
                {{"save", Document::tr("Save"), [&document, &window, then] { saveDocument(document, window, then); }},
                 {"discard", Document::tr("Discard"), then}});
}

} // namespace voxray
