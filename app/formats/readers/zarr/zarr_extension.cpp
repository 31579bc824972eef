#include "app/formats/readers/zarr/zarr_extension.hpp"

#include "app/formats/text.hpp"

#include <QJsonArray>

namespace voxray {
namespace {

constexpr int zarrExtensionVersion = 1;

// In the order of their enumerations.
constexpr std::array zarrSpaceNames{"", "scanner", "aligned", "talairach", "mni152", "template"};
constexpr std::array zarrContentNames{"", "values", "labels"};

template <class Enum> Enum enumeratorNamed(std::span<const char* const> names, const QJsonValue& name) {
    const auto found = std::ranges::find_if(names, [&](const char* known) { return name == known; });
    return static_cast<Enum>(found == names.end() ? 0 : found - names.begin());
}

/// JSON has no number for NaN or infinity, so those are text.
QJsonArray jsonOfAnyNumbers(std::span<const double> numbers) {
    QJsonArray list;
    for (const double number : numbers)
        list.append(std::isfinite(number) ? QJsonValue(number) : QJsonValue(QString::number(number)));
    return list;
}

template <std::size_t count>
std::array<double, count> anyNumbersIn(const ZarrNode& group, const QJsonValue& list, const QString& name) {
    std::array<double, count> numbers{};
    for (qsizetype index = 0; double& number : numbers) {
        const QJsonValue value = list[index++];
        const std::optional<double> found =
            value.isDouble() ? value.toDouble() : parseNumber<double>(value.toString().toStdString());
        if (!found) throw group.damaged(inQuotes(name) + R"( in its attribute "voxray" lacks a number)");
        number = *found;
    }
    return numbers;
}

} // namespace

QJsonObject zarrExtensionOf(const ZarrNode& group) {
    QJsonObject extension = group.attributes[zarrExtensionKey].toObject();
    if (!extension.isEmpty() && extension.value("version") != zarrExtensionVersion)
        throw group.unsupported(R"(another version of the attribute "voxray")", "update Voxray");
    return extension;
}

glm::dmat4 zarrAffineOf(const ZarrNode& group) {
    const QJsonValue rows = zarrExtensionOf(group).value("affine");
    glm::dmat4 affine(1);
    for (int row = 0; row < 3 && !rows.isUndefined(); ++row)
        for (int column = 0; const double number : anyNumbersIn<4>(group, rows[row], "affine"))
            affine[column++][row] = number;
    return affine;
}

void applyZarrExtension(const ZarrNode& group, VolumeInfo& info) {
    const QJsonObject extension = zarrExtensionOf(group);
    Semantics& semantics = info.semantics;
    info.space = enumeratorNamed<ReferenceSpace>(zarrSpaceNames, extension["space"]);
    semantics.content = enumeratorNamed<Content>(zarrContentNames, extension["content"]);
    semantics.unit = extension["value_unit"].toString().toStdString();
    if (const QJsonValue intent = extension["intent"]; intent.isObject())
        semantics.intent = {intent["code"].toInt(), anyNumbersIn<3>(group, intent["parameters"], "parameters"),
                            intent["name"].toString().toStdString()};
    if (extension.contains("padding")) {
        const auto [low, high] = anyNumbersIn<2>(group, extension["padding"], "padding");
        semantics.padding = ValueRange{low, high};
    }
    if (const double step = extension["time_step"].toDouble(); step > 0 && !info.timeStep) info.timeStep = step;
}

QJsonObject zarrExtensionFor(const VolumeInfo& info, const glm::dmat4& affine) {
    const Semantics& semantics = info.semantics;
    QJsonObject extension{{"version", zarrExtensionVersion}};
    if (affine != glm::dmat4(1)) {
        QJsonArray rows;
        for (int row = 0; row < 3; ++row)
            rows.append(QJsonArray{affine[0][row], affine[1][row], affine[2][row], affine[3][row]});
        extension["affine"] = rows;
    }
    if (info.space != ReferenceSpace::Unknown) extension["space"] = zarrSpaceNames[static_cast<int>(info.space)];
    if (semantics.content != Content::Unknown)
        extension["content"] = zarrContentNames[static_cast<int>(semantics.content)];
    if (!semantics.unit.empty()) extension["value_unit"] = QString::fromStdString(semantics.unit);
    if (semantics.intent != NiftiIntent{})
        extension["intent"] = QJsonObject{{"code", semantics.intent.code},
                                          {"parameters", jsonOfAnyNumbers(semantics.intent.parameters)},
                                          {"name", QString::fromStdString(semantics.intent.name)}};
    if (semantics.padding)
        extension["padding"] = jsonOfAnyNumbers(std::array{semantics.padding->low, semantics.padding->high});
    // One timepoint is written with no axis of time.
    if (info.timeStep && info.timepoints == 1) extension["time_step"] = *info.timeStep;
    return extension;
}

} // namespace voxray
