// soak ROUNDS [stay]: loads, edits, resizes, cancels and switches device in the real window, and prints its memory.
// A switch empties the renderer's caches, so with `stay` there is none, and their growth would show.
#include "app/formats/reader_processes.hpp"
#include "tests/app/gui/driven_window.hpp"

#include <QPixmapCache>
#include <QRandomGenerator>

#include <fstream>
#include <iostream>

#include <malloc.h>
#include <unistd.h>

using namespace voxray;

namespace {

void printMemory(int round) {
    QPixmapCache::clear(); // each dialog adds to it, up to 10 MB
    malloc_trim(0);
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    std::cout << "| " << round << " | " << static_cast<int>(pages * getpagesize() / 1e6) << " | "
              << mallinfo2().uordblks / 1'000'000 << " |" << std::endl;
}

QString writeBall(const Scratch& folder, int side) {
    QByteArray voxels;
    for (int index = 0; index < side * side * side; ++index)
        voxels.append(static_cast<char>(std::max(
            0.0,
            120 - 250 * glm::length(glm::dvec3(index % side, index / side % side, index / side / side) / double(side) -
                                    0.5))));
    return folder.write(QString("ball_%1x%1x%1_uint8.raw").arg(side), voxels);
}

void openAnew(DrivenWindow& window, const QString& path) {
    window.drop({path});
    window.answer("new");
    if (window.document().isModified()) window.answer("discard");
}

/// Memory follows the file, the layout and the window's size, so it is always read in this state.
bool returnToStart(DrivenWindow& window, const QString& file, bool switches) {
    openAnew(window, file);
    window.resize(900, 600);
    if (!window.shows(file)) return false;
    window.trigger("four");
    if (switches) {
        window.devices().back()->trigger();
        window.devices().front()->trigger();
    }
    return window.settles();
}

bool playRound(DrivenWindow& window, const QStringList& files, int round, bool switches, QRandomGenerator& dice) {
    const QString& file = files[round % files.size()];
    openAnew(window, files[(round + 1) % files.size()]);
    QTest::qWait(dice.bounded(4));
    for (QAbstractButton* cancel : window.findChildren<QAbstractButton*>("cancel")) cancel->click();
    QCoreApplication::processEvents();
    openAnew(window, file);
    if (!window.shows(file)) return false;
    for (const Mode mode : {Mode::Cinematic, Mode::Maximum, Mode::Composite}) {
        const_cast<Document&>(window.document()).edit("Soak", [&](Project& project) {
            project.rendering.mode = mode;
            project.views.layout = round % 3 == 0 ? Layout::Four : Layout::Volume;
            project.layers.front().appearance.density = 0.1 + dice.bounded(3.0);
        });
        window.resize(700 + dice.bounded(200), 400 + dice.bounded(200));
        window.drag(Qt::LeftButton, {dice.bounded(40), dice.bounded(40)});
        QTest::qWait(dice.bounded(30));
        const QList<QAction*> devices = window.devices();
        if (switches && dice.bounded(3) == 0) devices[dice.bounded(static_cast<int>(devices.size()))]->trigger();
    }
    window.trigger("undo");
    window.trigger("redo");
    return window.settles() && window.message().isEmpty();
}

} // namespace

int main(int argc, char** argv) {
    serveReadersIfAsked(argc, argv);
    const Scratch folder;
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, folder.path());
    const int rounds = argc > 1 ? std::atoi(argv[1]) : 500;
    const bool switches = argc < 3;
    const std::unique_ptr<QCoreApplication> application = windowFrontEnd().makeApplication(argc, argv, false);
    const QStringList files{writeBall(folder, 40), writeBall(folder, 64), writeBall(folder, 160)};
    const QString start = writeBall(folder, 48);
    QRandomGenerator dice(1);
    std::cout << "| Round | Resident, MB | Heap, MB |\n|--:|--:|--:|\n";
    WindowRequest options{.files = {files.front()}};
    options.compute.allowance = {2 << 20, 0}; // so that the largest ball is in bricks
    DrivenWindow window(options);
    if (!window.shows(files.front())) return 1;
    for (int round = 1; round <= rounds; ++round) {
        const bool isMeasured = round % 50 == 0;
        if (!playRound(window, files, round, switches, dice) ||
            (isMeasured && !returnToStart(window, start, switches))) {
            std::cerr << "round " << round << " failed: " << window.message().toStdString() << '\n';
            return 1;
        }
        if (isMeasured) printMemory(round);
    }
}
