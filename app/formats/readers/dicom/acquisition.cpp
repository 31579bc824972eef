#include "app/formats/readers/dicom/acquisition.hpp"

#include <QDate>
#include <QHash>
#include <QRegularExpression>
#include <QStringList>

namespace voxray::dicom {
namespace {

/// Where a vendor keeps the attributes of a classic image: at the top, or in a sequence of each frame.
class VendorAttributes {
public:
    VendorAttributes(const FrameAttributes& frame, const PrivateTag& sequence)
        : top_(frame.top), item_(frame.own.firstItem(frame.own.placeOf(sequence))) {}

    const DataSet& item() const { return item_; }
    QString code(const PrivateTag& tag) const { return holder(tag).code(holder(tag).placeOf(tag)); }
    std::optional<double> hint(const PrivateTag& tag) const { return holder(tag).hint(holder(tag).placeOf(tag)); }

private:
    const DataSet& holder(const PrivateTag& tag) const { return item_.has(item_.placeOf(tag)) ? item_ : top_; }

    const DataSet& top_;
    DataSet item_;
};

std::optional<double> privateHint(const DataSet& data, const PrivateTag& tag) {
    return data.hint(data.placeOf(tag));
}

/// Of HHMMSS.FFFFFF, of which any end may be missing. Old files put colons between.
std::optional<double> secondsOfDay(QString time) {
    time.remove(':');
    bool isNumber = false;
    const int hours = time.left(2).toInt(&isNumber);
    const double seconds = 3600 * hours + 60 * time.mid(2, 2).toInt() + time.mid(4).toDouble();
    return isNumber && std::isfinite(seconds) ? std::optional(seconds) : std::nullopt;
}

std::optional<double> secondsAt(QString date, const QString& time) {
    const std::optional<double> seconds = secondsOfDay(time);
    if (!seconds) return std::nullopt;
    date.remove('.');
    const QDate day(date.left(4).toInt(), date.mid(4, 2).toInt(), date.mid(6, 2).toInt());
    return 86400 * static_cast<double>(QDate(2000, 1, 1).daysTo(day)) + *seconds;
}

std::optional<double> secondsAt(const QString& dateAndTime) {
    if (dateAndTime.isEmpty()) return std::nullopt;
    // An offset from UTC may follow.
    return secondsAt(dateAndTime.left(8), dateAndTime.mid(8).section('+', 0, 0).section('-', 0, 0));
}

std::vector<double> gradientOf(const FrameAttributes& frame) {
    const DataSet& top = frame.top;
    const DataSet diffusion = frame.holder(Tag::MrDiffusionSequence, Tag::DiffusionGradientDirectionSequence);
    const DataSet own = diffusion.firstItem(Tag::DiffusionGradientDirectionSequence),
                  classic = top.firstItem(Tag::DiffusionGradientDirectionSequence);
    for (const DataSet* const holder : {&own, &classic, &top})
        if (holder->has(Tag::DiffusionGradientOrientation)) return holder->hints(Tag::DiffusionGradientOrientation);
    for (const PrivateTag& tag : {siemens::gradient, uih::gradient})
        if (const Tag place = top.placeOf(tag); top.has(place)) return top.hints(place);
    for (const auto& [x, y, z] : {std::array{ge::gradientX, ge::gradientY, ge::gradientZ},
                                  std::array{philips::gradientX, philips::gradientY, philips::gradientZ}})
        if (const std::optional<double> first = privateHint(top, x))
            return {*first, privateHint(top, y).value_or(0), privateHint(top, z).value_or(0)};

    // Canon writes "b=1500(0.445,0.000,0.895)".
    static const QRegularExpression comment(R"(^b=[\d.]+\(([-\d.]+),([-\d.]+),([-\d.]+)\))");
    const QRegularExpressionMatch match = comment.match(top.code(Tag::ImageComments));
    return {match.captured(1).toDouble(), match.captured(2).toDouble(), match.captured(3).toDouble()};
}

double bValueOf(const FrameAttributes& frame) {
    if (const std::optional<double> value = frame.hint(Tag::MrDiffusionSequence, Tag::DiffusionBValue)) return *value;
    // Some of GE's releases add 10⁹.
    for (const PrivateTag& tag : {siemens::bValue, ge::bValue, philips::bValue, uih::bValue})
        if (const std::optional<double> value = privateHint(frame.top, tag)) return std::fmod(*value, 1e9);
    return 0;
}

Contrast contrastOf(const FrameAttributes& frame, const VendorAttributes& ofPhilips) {
    const DataSet& top = frame.top;
    Contrast contrast{
        .vendorIndices = {ofPhilips.hint(philips::diffusionOrder).value_or(0),
                          ofPhilips.hint(philips::bValueNumber).value_or(0),
                          ofPhilips.hint(philips::gradientNumber).value_or(0),
                          ofPhilips.code(philips::labelType).startsWith('L') ? 1.0 : 0.0},
        .bValue = bValueOf(frame),
        .echo = {frame.hint(Tag::MrEchoSequence, Tag::EffectiveEchoTime).value_or(top.hint(Tag::EchoTime).value_or(0)),
                 top.hint(Tag::EchoNumbers).value_or(0)},
        .inversionTime =
            frame.hint(Tag::MrModifierSequence, Tag::InversionTimes).value_or(top.hint(Tag::InversionTime).value_or(0)),
        .flipAngle = frame.hint(Tag::MrTimingAndRelatedParametersSequence, Tag::FlipAngle).value_or(0)};
    if (contrast.bValue > 0)
        if (const std::vector<double> gradient = gradientOf(frame); gradient.size() == 3)
            std::ranges::transform(gradient, contrast.gradient.begin(),
                                   [](double cosine) { return std::round(1000 * cosine); });
    return contrast;
}

/// The standard's terms, and the vendors' own.
QString kindCalled(const QString& word) {
    static const QHash<QString, QString> kinds = [] {
        const std::pair<QString, QStringList> spellings[] = {
            {localiserKind, {"LOCALIZER", "SCOUT"}},
            {"phase", {"PHASE", "P", "PHASEMAP"}},
            {"real", {"REAL", "R"}},
            {"imaginary", {"IMAGINARY", "I"}},
            {"water", {"WATER", "W"}},
            {"fat", {"FAT", "F"}},
            {"in phase", {"IN_PHASE", "INPHASE", "IP"}},
            {"out of phase", {"OUT_OF_PHASE", "OUT_PHASE", "OUTPHASE", "OPP_PHASE", "OP"}},
            {"fat fraction", {"FAT_FRACTION", "FAT_FRAC", "FF"}},
            {"field map", {"FIELD_MAP", "B0MAP"}},
            {"ADC", {"ADC"}},
            {"exponential ADC", {"EADC", "EXP"}},
            {"anisotropy", {"FA", "DIFFUSION_ANISO"}}};
        QHash<QString, QString> byWord;
        for (const auto& [kind, words] : spellings)
            for (const QString& spelling : words) byWord[spelling] = kind;
        return byWord;
    }();
    return kinds.value(word);
}

} // namespace

FrameType frameTypeOf(const FrameAttributes& frame) {
    const DataSet& top = frame.top;
    QString type;
    for (const Tag group : {Tag::MrImageFrameTypeSequence, Tag::CtImageFrameTypeSequence, Tag::PetFrameTypeSequence,
                            Tag::ParametricMapFrameTypeSequence})
        if (type.isEmpty()) type = frame.code(group, Tag::FrameType);
    QString words = QStringList{type.isEmpty() ? top.code(Tag::ImageType) : type,
                                frame.code(Tag::MrImageFrameTypeSequence, Tag::ComplexImageComponent),
                                VendorAttributes(frame, philips::frameSequence).item().code(Tag::ImageType),
                                VendorAttributes(frame, siemens::frameSequence).code(siemens::imageType)}
                        .join('\\');
    const double component = privateHint(top, ge::component).value_or(0);
    words += component == 1 ? "\\PHASE" : component == 2 ? "\\REAL" : component == 3 ? "\\IMAGINARY" : "";
    words = words.remove(' ').toUpper();

    QStringList kinds;
    for (const QString& word : words.split('\\', Qt::SkipEmptyParts))
        if (const QString kind = kindCalled(word); !kind.isEmpty() && !kinds.contains(kind)) kinds.append(kind);
    return {kinds.contains(localiserKind) ? localiserKind : kinds.join(' '), words,
            top.code(top.placeOf(ge::sequenceName)) == "3db0map" ||
                top.code(top.placeOf(ge::internalSequenceName)) == "B0map"};
}

AcquisitionKey acquisitionKeyOf(const FrameAttributes& frame) {
    const DataSet& top = frame.top;
    const auto atTop = [&](Tag tag) { return top.hint(tag).value_or(0); };
    const VendorAttributes ofPhilips(frame, philips::frameSequence);
    const std::optional<double> acquiredAt =
        secondsAt(frame.code(Tag::FrameContentSequence, Tag::FrameAcquisitionDateTime));
    return {
        .temporalIndex =
            frame.number(Tag::FrameContentSequence, Tag::TemporalPositionIndex)
                .value_or(atTop(top.has(Tag::ImageIndex) ? Tag::ImageIndex : Tag::TemporalPositionIdentifier)),
        .dimensionIndices = frame.numbers(Tag::FrameContentSequence, Tag::DimensionIndexValues),
        .acquisition =
            frame.hint(Tag::FrameContentSequence, Tag::FrameAcquisitionNumber).value_or(atTop(Tag::AcquisitionNumber)),
        .phase = ofPhilips.hint(philips::phaseNumber).value_or(0),
        .triggerTime = frame.hint(Tag::CardiacSynchronizationSequence, Tag::NominalCardiacTriggerDelayTime)
                           .value_or(atTop(Tag::TriggerTime)) /
                       1000,
        .elapsed =
            frame.hint(Tag::TemporalPositionSequence, Tag::TemporalPositionTimeOffset)
                .value_or(ofPhilips.hint(philips::dynamicBeginTime).value_or(atTop(Tag::FrameReferenceTime) / 1000)),
        .acquiredAt = acquiredAt ? *acquiredAt : acquisitionTimeOf(top).value_or(0),
        .run = privateHint(top, ge::rawDataRunNumber).value_or(0),
        .instance = atTop(Tag::InstanceNumber),
        .contrast = contrastOf(frame, ofPhilips)};
}

StatedSteps statedStepsOf(const DataSet& data) {
    const auto seconds = [](std::optional<double> milliseconds) {
        return milliseconds > 0 ? std::optional(*milliseconds / 1000) : std::nullopt;
    };
    const DataSet first = data.firstItem(Tag::PerFrameFunctionalGroupsSequence),
                  shared = data.firstItem(Tag::SharedFunctionalGroupsSequence);
    const std::optional<double> repetition = seconds(
        FrameAttributes{first, shared, data}.hint(Tag::MrTimingAndRelatedParametersSequence, Tag::RepetitionTime));
    // Other sequences take a line in each repetition, and 3D echo-planar ones a plane. Philips calls its echo-planar
    // ones only gradient echoes.
    const QString sequence = data.code(Tag::ScanningSequence);
    const bool isEchoPlanar =
        data.has(Tag::EchoPlanarPulseSequence)
            ? data.code(Tag::EchoPlanarPulseSequence) == "YES"
            : sequence.contains("EP") || (repetition >= 0.5 && (sequence.isEmpty() || sequence == "GR"));
    return {isEchoPlanar && repetition >= 0.1 ? repetition : std::nullopt, seconds(data.hint(Tag::TemporalResolution))};
}

std::optional<double> acquisitionTimeOf(const DataSet& data) {
    if (data.has(Tag::AcquisitionTime))
        return secondsAt(data.code(Tag::AcquisitionDate), data.code(Tag::AcquisitionTime));
    return secondsAt(data.code(Tag::AcquisitionDateTime));
}

} // namespace voxray::dicom
