#include "app/project/keyframes.hpp"
#include "app/project/layers/labels.hpp"
#include "app/project/recipes/recipe.hpp"
#include "tests/app/gui/driven_window.hpp"
#include "tests/suite.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <QComboBox>
#include <QLabel>
#include <QSlider>

#include <numbers>
#include <random>

namespace voxray::jobs_test {

struct Ball {
    glm::dvec3 centre;
    double radius = 0;
    double brightness = 0;

    double depthOf(glm::dvec3 point) const { return radius - glm::distance(point, centre); }
};

/// The share of a voxel of that size which lies inside a surface.
double coverOf(double depth, double edge) {
    return std::clamp(0.5 + depth / edge, 0.0, 1.0);
}

/// As NRRD, with Gaussian noise.
QByteArray scanOf(glm::ivec3 size, glm::dvec3 spacing, const QString& unit, double noise,
                  const std::function<double(glm::dvec3)>& valueAt) {
    QByteArray file = QString("NRRD0004\ntype: short\ndimension: 3\nsizes: %1 %2 %3\nspacings: %4 %5 %6\n"
                              "units: \"%7\" \"%7\" \"%7\"\nendian: little\nencoding: raw\n\n")
                          .arg(size.x)
                          .arg(size.y)
                          .arg(size.z)
                          .arg(spacing.x)
                          .arg(spacing.y)
                          .arg(spacing.z)
                          .arg(unit)
                          .toUtf8();
    std::mt19937 random(19);
    std::normal_distribution<double> normal;
    for (int z = 0; z < size.z; ++z)
        for (int y = 0; y < size.y; ++y)
            for (int x = 0; x < size.x; ++x) {
                const auto value = static_cast<std::int16_t>(
                    std::lround(valueAt(glm::dvec3(x, y, z) * spacing) + noise * normal(random)));
                file.append(reinterpret_cast<const char*>(&value), sizeof value);
            }
    return file;
}

/// Twenty clusters of three that press into each other, of several sizes and brightnesses.
QByteArray nuclei(double sign) {
    std::mt19937 random(4);
    const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
    std::vector<Ball> balls;
    for (int row = 0; row < 4; ++row)
        for (int column = 0; column < 5; ++column) {
            const double turn = between(0, 6), radius = between(3.3, 4.3);
            for (int corner = 0; corner < 3; ++corner) {
                const double angle = turn + corner * 2 * std::numbers::pi / 3;
                const glm::dvec3 out(std::cos(angle), std::sin(angle), between(-0.2, 0.2));
                balls.push_back({glm::dvec3(11 + 20 * column, 11 + 20 * row, 8) + radius * out,
                                 radius * between(0.95, 1.05), between(130, 190)});
            }
        }
    return scanOf({204, 164, 17}, {0.5, 0.5, 1}, "um", 30, [&](glm::dvec3 point) {
        double light = 0;
        for (const Ball& ball : balls) light = std::max(light, ball.brightness * coverOf(ball.depthOf(point), 0.7));
        return 300 + sign * light;
    });
}

constexpr double castingEdge = 0.2, ribThickness = 1.0;
constexpr glm::dvec3 ribCentre(10, 8, 12);

std::vector<Ball> pores() {
    std::mt19937 random(8);
    const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
    std::vector<Ball> balls;
    for (int z = 0; z < 2; ++z)
        for (int y = 0; y < 5; ++y)
            for (int x = 0; x < 8; ++x)
                balls.push_back(
                    {glm::dvec3(3 + 2 * x, 3.2 + 2.4 * y, 3.2 + 2.6 * z) + between(-0.1, 0.1), between(0.4, 0.7)});
    return balls;
}

double depthInBox(glm::dvec3 point, glm::dvec3 sides) {
    const glm::dvec3 depths = sides / 2.0 - glm::abs(point);
    return std::min({depths.x, depths.y, depths.z});
}

/// A block of 18×14×7 mm with sharp edges and 80 pores. On it stand a thick rib, and a thin one that is turned by 25°.
QByteArray casting() {
    const glm::dmat3 ribFromWorld(glm::rotate(glm::dmat4(1), glm::radians(25.0), glm::dvec3(0, 0, 1)));
    return scanOf({100, 80, 84}, glm::dvec3(castingEdge), "mm", 150, [&, balls = pores()](glm::dvec3 point) {
        double depth =
            std::max({depthInBox(point - glm::dvec3(10, 8, 4.5), {18, 14, 7}),
                      depthInBox(ribFromWorld * (point - ribCentre + glm::dvec3(0, 0, 1)), {ribThickness, 10, 8}),
                      depthInBox(point - glm::dvec3(3, 8, 11), {2.4, 10, 8})});
        for (const Ball& ball : balls) depth = std::min(depth, -ball.depthOf(point));
        return 100 + 1000 * coverOf(depth, castingEdge);
    });
}

double volumeOfPores() {
    double volume = 0;
    for (const Ball& ball : pores()) volume += 4 * std::numbers::pi / 3 * std::pow(ball.radius, 3);
    return volume;
}

/// The numbers in what the panel says, once it does.
QList<double> numbersFoundIn(const DrivenWindow& window, const QString& form) {
    const auto* label = window.findChild<QLabel*>("finding");
    const QRegularExpression expected(QRegularExpression::anchoredPattern(QString(form).replace('#', "([\\d.]+)")));
    if (!eventually([&] { return label->isVisible() && expected.match(label->text()).hasMatch(); }))
        qFatal("the panel says \"%s\"", qPrintable(label->text()));
    QList<double> numbers;
    for (const QString& text : expected.match(label->text()).capturedTexts().mid(1)) numbers.append(text.toDouble());
    return numbers;
}

void chooseOperation(const DrivenWindow& window, const QString& id) {
    window.trigger("operations");
    auto* box = window.findChild<QComboBox*>("operation");
    box->setCurrentIndex(box->findData(id));
    emit box->activated(box->currentIndex());
}

void press(const DrivenWindow& window, const char* button) {
    window.findChild<QAbstractButton*>(button)->click();
}

[[nodiscard]] bool previews(const DrivenWindow& window, const QString& expression) {
    return eventually([&] {
        return window.document().hasPreview() && std::ranges::any_of(window.project().layers, [&](const Layer& layer) {
                   return layer.source->expression.contains(expression);
               });
    });
}

class JobsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void sixtyTouchingNucleiAreCounted() {
        for (const double sign : {1, -1}) {
            const QString path = folder_.write("nuclei.nrrd", nuclei(sign));
            DrivenWindow window({.files = {path}});
            QVERIFY(window.shows(path));
            window.trigger("countObjects");
            const double count = numbersFoundIn(window, "# objects").front();
            QVERIFY2(std::abs(count - 60) <= 1, qPrintable(QString::number(count)));
            QCOMPARE(window.document().layer()->labels()->size(), count + 1);
            window.trigger("undo");
            QCOMPARE(window.project().layers.size(), 1);
        }
    }

    void eightyPoresAndTheThinnestWallAreFound() {
        DrivenWindow window({.files = {casting_}});
        QVERIFY(window.shows(casting_));
        window.trigger("porosity");
        const QList<double> found = numbersFoundIn(window, "Porosity # %, in # pores");
        QCOMPARE(found[1], 80);
        QVERIFY(
            eventually([&] { return window.findChild<QLabel*>("objectSummary")->text().startsWith("80 objects"); }));
        const double percent = 100 * volumeOfPores() / (18 * 14 * 7 + (ribThickness + 2.4) * 10 * 7);
        QVERIFY2(std::abs(found[0] / percent - 1) < 0.1, qPrintable(QString("%1, not %2").arg(found[0]).arg(percent)));

        window.trigger("wallThickness");
        const double thinnest = numbersFoundIn(window, "Thinnest wall # mm").front();
        QVERIFY2(std::abs(thinnest - ribThickness) <= castingEdge, qPrintable(QString::number(thinnest)));
        QVERIFY(window.project().annotations.overlays.colourBar);
        press(window, "showFinding");
        QVERIFY(glm::distance(window.project().views.slices.crosshair, ribCentre) < 3);
    }

    void poresTooRareForOtsuAreFoundWithoutAnyAir() {
        const std::array<Ball, 3> balls{{{{15, 15, 15}, 3}, {{45, 20, 30}, 3.5}, {{30, 45, 48}, 4}}};
        const QString path =
            folder_.write("solid.nrrd", scanOf(glm::ivec3(64), glm::dvec3(1), "mm", 200, [&](glm::dvec3 point) {
                              double depth = HUGE_VAL;
                              for (const Ball& ball : balls) depth = std::min(depth, -ball.depthOf(point));
                              return 1000 * coverOf(depth, 1);
                          }));
        DrivenWindow window({.files = {path}});
        QVERIFY(window.shows(path));
        window.trigger("porosity");
        const QList<double> found = numbersFoundIn(window, "Porosity # %, in # pores");
        QCOMPARE(found[1], 3);
        const double percent = 100 * 4 * std::numbers::pi / 3 * (27 + 42.875 + 64) / (64 * 64 * 64);
        QVERIFY2(std::abs(found[0] / percent - 1) < 0.1, qPrintable(QString("%1, not %2").arg(found[0]).arg(percent)));
    }

    void aJobsStepsAreAdjustedAfterTheSceneIsOpenedAgain() {
        const QString saved = folder_.path("pores.voxray");
        {
            DrivenWindow window({.files = {casting_}});
            QVERIFY(window.shows(casting_));
            window.trigger("porosity");
            numbersFoundIn(window, "Porosity # %, in 80 pores");
            chooseOperation(window, "label");
            press(window, "applyOperation");
            numbersFoundIn(window, "80 objects");
            window.trigger("saveSceneAs");
            window.chooseFile(saved);
            QVERIFY(eventually([&] { return QFile::exists(saved); }));
        }
        DrivenWindow window({.files = {saved}});
        QVERIFY(window.shows(saved));
        window.trigger("operations");
        window.findChild<QListWidget*>("layers")->setCurrentRow(1);
        numbersFoundIn(window, "Porosity # %, in 80 pores");
        const auto showFirstPore = [&](bool shows) {
            const_cast<Document&>(window.document()).editLayer("Switch", [=](Layer& layer) {
                changeLabels(layer,
                             [=](Label& label) { label.isVisible = label.value == 1 ? shows : label.isVisible; });
            });
        };
        showFirstPore(false);
        window.trigger("addKeyframe");
        showFirstPore(true);
        const std::vector<Layer> before = window.project().layers;

        const auto largerThan = [](double radius) {
            return static_cast<double>(
                std::ranges::count_if(pores(), [&](const Ball& ball) { return ball.radius > radius; }));
        };
        window.type("stepSmallest", "87"); // a radius of 0.55 mm
        QVERIFY(previews(window, ">= 87"));
        const double left = numbersFoundIn(window, "Porosity # %, in # pores")[1];
        QVERIFY(left >= largerThan(0.59) && left <= largerThan(0.53));
        QCOMPARE(window.project().layers[2].labels()->size(), left + 1);
        press(window, "applyOperation");
        QCOMPARE(window.document().undoName(), "Porosity");
        const Layer keyed = atKeyframe(window.project(), 0).layers[1];
        QVERIFY(keyed.source == window.project().layers[1].source);
        QVERIFY(!keyed.labels()->at(1).isVisible && window.project().layers[1].labels()->at(1).isVisible);
        window.trigger("undo");
        QVERIFY(window.project().layers == before);
        numbersFoundIn(window, "Porosity # %, in 80 pores");
    }

    void aPreviewIsAppliedAsOneStepOrLeavesNoTrace() {
        DrivenWindow window({.files = {casting_}});
        QVERIFY(window.shows(casting_));
        window.trigger("addPlane");
        window.trigger("undo");
        const Project before = window.project();
        chooseOperation(window, "gaussian");
        QVERIFY(previews(window, "gaussian(a, 0.2)"));
        QVERIFY(!window.project().layers[0].isVisible && !window.document().isModified());
        window.findChild<QWidget*>("stepSigma")->findChild<QSlider*>()->setValue(250);
        QVERIFY(previews(window, "gaussian(a, 0.5)"));
        press(window, "cancelOperation");
        QVERIFY(window.project() == before);
        QVERIFY(window.document().undoName().isEmpty() && !window.document().redoName().isEmpty());

        // What is done meanwhile is a step of its own, which holds nothing of the preview.
        chooseOperation(window, "gaussian");
        QVERIFY(previews(window, "gaussian(a, 0.2)"));
        window.trigger("addPlane");
        window.type("stepSigma", "1000");
        QVERIFY(eventually(
            [&] { return window.findChild<QLabel*>("refusal")->text().startsWith("sigma can be at most"); }));
        window.type("stepSigma", "0.3 mm");
        press(window, "applyOperation");
        QVERIFY(eventually([&] { return window.document().layer()->source->expression == "gaussian(a, 0.3)"; }));
        window.trigger("undo");
        QVERIFY(window.project().layers == before.layers && window.project().cuts.planes.size() == 1);
        window.trigger("undo");
        QVERIFY(window.project().layers == before.layers && window.project().cuts.planes.empty());
    }

    void aJobTakesWhatIsPreviewed() {
        DrivenWindow window({.files = {casting_}});
        QVERIFY(window.shows(casting_));
        chooseOperation(window, "bilateral");
        QVERIFY(previews(window, "bilateral"));
        window.trigger("porosity");
        numbersFoundIn(window, "Porosity # %, in 80 pores");
        QCOMPARE(window.document().layer()->source->operands.at(0).layer.name, "Denoised");
    }

    void eachOperationWorksAsItComesAndIsKnownByItsExpression() {
        const Ball ball{glm::dvec3(10), 6};
        const QString path =
            folder_.write("ball.nrrd", scanOf(glm::ivec3(21), glm::dvec3(1), "mm", 5,
                                              [&](glm::dvec3 point) { return 100 * coverOf(ball.depthOf(point), 1); }));
        DrivenWindow window({.files = {path}});
        QVERIFY(window.shows(path));
        chooseOperation(window, "erode");
        QVERIFY(window.findChild<QLabel*>("refusal")->text().contains("Threshold"));
        chooseOperation(window, "threshold");
        press(window, "applyOperation");
        QVERIFY(eventually([&] { return window.document().layerIndex() == 1; }));
        for (const Recipe& recipe : recipes()) {
            if (recipe.id == QString("drift")) continue; // which needs timepoints
            chooseOperation(window, recipe.id);
            QVERIFY2(eventually([&] { return window.document().hasPreview(); }), qPrintable(recipe.id));
            QCOMPARE(window.project().layers.size(), 3);
            const std::optional<Steps> steps = stepsOf(*window.project().layers.back().source);
            QVERIFY2(steps && steps->recipe == &recipe, qPrintable(recipe.id));
            QCOMPARE(steps->expression(), window.project().layers.back().source->expression);
        }
    }

private:
    Scratch folder_;
    QString casting_ = folder_.write("casting.nrrd", casting());
};

ADD_SUITE(jobs, runWindowTests<JobsTest>);

} // namespace voxray::jobs_test

#include "jobs_test.moc"
