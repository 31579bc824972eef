#include "app/formats/writers/adaptation.hpp"

#include "app/formats/placement.hpp"
#include "app/formats/text.hpp"
#include "compute/volume/derived.hpp"

#include <QLocale>

#include <nifti1.h>

namespace voxray {

Progress applyRescale(Volume& volume, const std::string& format, const Progress& progress) {
    constexpr double share = 0.1;
    const ElementType storedType = volume.info.type;
    volume = withoutRescale(volume, stage(progress, 0, share));
    if (volume.info.type != storedType)
        volume.info.warnings.push_back(format + " cannot hold the rescale, so it is applied, which turns " +
                                       std::string(nameOf(storedType)) + " into " +
                                       std::string(nameOf(volume.info.type)));
    return stage(progress, share, 1);
}

void convertUnit(VolumeInfo& info, const std::string& format, const QStringList& units) {
    const LengthUnit own = lengthUnit(QString::fromStdString(info.unit));
    info.unit = own.symbol;
    if (own.symbol.empty() || units.contains(QString::fromStdString(own.symbol))) return;
    const std::string lack = format + " has no unit " + inQuotes(QString::fromStdString(own.symbol));
    if (!own.metres) {
        info.unit.clear();
        info.warnings.push_back(lack + ", so lengths are written without one");
        return;
    }
    const auto fits = [&](const QString& name) { return *lengthUnit(name).metres <= *own.metres; };
    const LengthUnit unit = lengthUnit(*std::find_if(units.begin(), units.end() - 1, fits));
    info = inUnit(info, unit);
    info.warnings.push_back(lack + ", so lengths are converted to " + unit.symbol);
}

void warnOfLostAnnotations(VolumeInfo& info, const std::string& format, const KeptAnnotations& kept) {
    const Semantics& semantics = info.semantics;
    const auto anyChannel = [&](auto says) { return std::ranges::any_of(semantics.channels, says); };
    QStringList lost;
    const auto check = [&](bool isKept, bool isStated, const char* what) {
        if (isStated && !isKept) lost += what;
    };
    check(kept.timeStep, info.timeStep && info.timepoints > 1, "the time step");
    check(kept.valueUnit, !semantics.unit.empty(), "the unit of the values");
    check(kept.padding, semantics.padding.has_value(), "which values are padding");
    // Red, green and blue go without saying.
    check(kept.channelNames || info.isColour, anyChannel([](const auto& channel) { return !channel.name.empty(); }),
          "the channels' names");
    check(kept.channelColours || info.isColour,
          anyChannel([](const auto& channel) { return channel.colour.value_or(glm::dvec3(1)) != glm::dvec3(1); }),
          "the channels' colours");
    check(kept.channelColours, anyChannel([](const auto& channel) { return channel.isInverted; }),
          "that low values show white");
    check(kept.labelTables, anyChannel([](const auto& channel) { return channel.labels && !channel.labels->empty(); }),
          "the labels' names and colours");
    constexpr std::array evidentIntents = {NIFTI_INTENT_NONE, NIFTI_INTENT_LABEL, NIFTI_INTENT_VECTOR};
    check(kept.intent, std::ranges::count(evidentIntents, semantics.intent.code) == 0, "NIfTI's intent");
    check(kept.space, info.space >= ReferenceSpace::Talairach, "which template it is aligned to");
    if (lost.isEmpty()) return;
    const QString last = lost.takeLast();
    const QString list = lost.isEmpty() ? last : lost.join(", ") + " or " + last;
    info.warnings.push_back(format + " does not keep " + list.toStdString());
}

QString asciiUnit(const std::string& symbol) {
    if (symbol == "µm") return "um";
    return symbol == "Å" ? "angstrom" : QString::fromStdString(symbol);
}

QString spelled(std::span<const double> numbers, QChar separator) {
    QStringList words;
    for (const double number : numbers) words += QString::number(number, 'g', QLocale::FloatingPointShortest);
    return words.join(separator);
}

} // namespace voxray
