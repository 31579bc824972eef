#include "app/formats/writers/adaptation.hpp"

#include "app/formats/placement.hpp"
#include "app/formats/text.hpp"
#include "compute/volume/derived.hpp"

#include <QLocale>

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
