#include "app/gui/activities/scene_saver.hpp"

#include "app/files/text_file.hpp"
#include "app/gui/dialogs/file_dialogs.hpp"
#include "app/gui/dialogs/question.hpp"
#include "app/gui/remembered.hpp"
#include "app/scene/input_files.hpp"
#include "app/scene/scene_file.hpp"

namespace voxray {
namespace {

void writeScene(Document& document, const QString& path, const std::function<void()>& then) {
    try {
        if (!namesSceneFile(path)) throw Error(path.toStdString() + ": not saved; a scene's name must end in .voxray");
        requireSpared(document.scene(), {path});
        writeTextFile(path, sceneText(document.scene(), path));
    } catch (const Error& error) {
        emit document.failed(error.what());
        return;
    }
    document.markSaved(path);
    addRecentFile(path);
    if (then) then();
}

} // namespace

void saveScene(Document& document, QWidget& window, const std::function<void()>& then) {
    if (!namesSceneFile(document.path())) return saveSceneAs(document, window, then);
    writeScene(document, document.path(), then);
}

void saveSceneAs(Document& document, QWidget& window, const std::function<void()>& then) {
    askWhereToSave(window, Document::tr("Save Scene"), stemOf(document.path()),
                   {Document::tr("Voxray scene (*.voxray)")},
                   [&document, then](const QString& path) { writeScene(document, path, then); });
}

void settleUnsavedWork(Document& document, QWidget& window, const std::function<void()>& then) {
    if (!document.isModified()) return then();
    askQuestion(window, Document::tr("Save the scene of %1 first?").arg(document.name()),
                {{"save", Document::tr("Save"), [&document, &window, then] { saveScene(document, window, then); }},
                 {"discard", Document::tr("Discard"), then}});
}

} // namespace voxray
