#include "app/formats/semantic_keys.hpp"

#include "app/formats/annotations.hpp"
#include "app/formats/text.hpp"
#include "app/formats/writers/adaptation.hpp"

#include <QUrl>

namespace voxray {
namespace {

constexpr int semanticKeysVersion = 1;

/// Both in the order of their enumerations.
QStringList contentKeywords() {
    return {"", "values", "labels"};
}

QStringList spaceKeywords() {
    return {"", "scanner", "aligned", "talairach", "mni152", "template"};
}

QString channelKey(int channel, const char* what) {
    return QString("channel%1_%2").arg(channel).arg(what);
}

QString keyValueOfText(const std::string& text) {
    // MetaIO gives up on a header with a line of 500 bytes.
    constexpr qsizetype mostBytes = 450;
    QString value;
    qsizetype bytes = 0;
    for (const char32_t character : QString::fromStdString(text).trimmed().toUcs4()) {
        const QString plain = QString::fromUcs4(&character, 1);
        const bool isSpecial = !QChar::isPrint(character) || QStringView(u"%#\\=:").contains(plain);
        const QByteArray piece = isSpecial ? QUrl::toPercentEncoding(plain) : plain.toUtf8();
        bytes += piece.size();
        if (bytes > mostBytes) break;
        value += QString::fromUtf8(piece);
    }
    return value;
}

std::string textOfKeyValue(const QString& value) {
    return printable(QUrl::fromPercentEncoding(value.toUtf8()).toStdString());
}

QString keyValueOfRange(const std::optional<ValueRange>& range) {
    return range ? spelled(std::array{range->low, range->high}, ' ') : QString();
}

std::optional<ValueRange> rangeOfKeyValue(const QString& value) {
    const std::vector<double> ends = finiteNumbersIn(value, 2);
    return ends.empty() || ends[0] > ends[1] ? std::nullopt : std::optional<ValueRange>({ends[0], ends[1]});
}

} // namespace

HeaderKeys semanticKeysOf(const VolumeInfo& info) {
    HeaderKeys keys;
    const auto add = [&](const QString& key, const QString& value) {
        if (!value.isEmpty()) keys.emplace_back("voxray_" + key, value);
    };
    const Semantics& semantics = info.semantics;
    add("content", contentKeywords().at(static_cast<int>(semantics.content)));
    add("space", spaceKeywords().at(static_cast<int>(info.space)));
    add("time_unit", info.timeStep && info.timepoints > 1 ? "s" : "");
    add("value_unit", keyValueOfText(semantics.unit));
    add("padding", keyValueOfRange(semantics.padding));
    if (semantics.intent.code != 0)
        add("intent", QString::number(semantics.intent.code) + ' ' + spelled(semantics.intent.parameters, ' '));
    add("intent_name", keyValueOfText(semantics.intent.name));
    for (int index = 0; index < std::ssize(semantics.channels); ++index) {
        const ChannelDescription& channel = semantics.channels[index];
        add(channelKey(index, "name"), keyValueOfText(channel.name));
        add(channelKey(index, "colour"), channel.colour ? hexOfColour(*channel.colour) : "");
        add(channelKey(index, "range"), keyValueOfRange(channel.displayRange));
        add(channelKey(index, "inverted"), channel.isInverted ? "true" : "");
    }
    if (!keys.empty()) keys.emplace(keys.begin(), "voxray_version", QString::number(semanticKeysVersion));
    return keys;
}

void readSemanticKeys(const KeyLookup& valueOf, VolumeInfo& info) {
    const auto value = [&](const QString& key) { return valueOf("voxray_" + key); };
    if (value("version").isEmpty()) return;
    if (value("version").toInt() != semanticKeysVersion) {
        info.warnings.emplace_back("its voxray_ keys need a newer Voxray, so names, colours and units may be missing");
        return;
    }
    Semantics& semantics = info.semantics;
    semantics.content = static_cast<Content>(std::max<qsizetype>(contentKeywords().indexOf(value("content")), 0));
    info.space = static_cast<ReferenceSpace>(std::max<qsizetype>(spaceKeywords().indexOf(value("space")), 0));
    semantics.unit = textOfKeyValue(value("value_unit"));
    semantics.padding = rangeOfKeyValue(value("padding"));
    if (const std::vector<double> intent = finiteNumbersIn(value("intent"), 4); !intent.empty())
        semantics.intent = {value("intent").section(' ', 0, 0).toShort(), {intent[1], intent[2], intent[3]}};
    semantics.intent.name = textOfKeyValue(value("intent_name"));
    for (int index = 0; index < info.channels; ++index) {
        ChannelDescription channel{.name = textOfKeyValue(value(channelKey(index, "name"))),
                                   .colour = colourOfHexText(value(channelKey(index, "colour"))),
                                   .displayRange = rangeOfKeyValue(value(channelKey(index, "range"))),
                                   .isInverted = value(channelKey(index, "inverted")) == "true"};
        if (channel.name.empty() && !channel.colour && !channel.displayRange && !channel.isInverted) continue;
        semantics.channels.resize(info.channels);
        semantics.channels[index] = std::move(channel);
    }
}

QString timeUnitInKeys(const KeyLookup& valueOf) {
    return valueOf("voxray_time_unit");
}

std::vector<double> finiteNumbersIn(const QString& text, qsizetype count) {
    const QStringList words = text.simplified().split(' ');
    if (words.size() != count) return {};
    std::vector<double> numbers;
    for (const QString& word : words) {
        numbers.push_back(parseNumber<double>(word.toStdString()).value_or(NAN));
        if (!std::isfinite(numbers.back())) return {};
    }
    return numbers;
}

} // namespace voxray
