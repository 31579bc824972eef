#include "app/files/label_names.hpp"

#include "app/files/text_file.hpp"

#include <QDir>
#include <QRegularExpression>

namespace voxray {

std::vector<Label> withNamesBeside(const QString& volumePath, std::vector<Label> labels) {
    // Columns of numbers after the name are colours or codes. A name may begin like one, as "3rd-Ventricle" does.
    static const QRegularExpression row(
        R"re(^[ \t]*"?(\d{1,15})"?[ \t,;|]+"?((?:\d+\pL|[^\d\s,;|"])[^\t,;|"\r\n]{0,200}))re",
        QRegularExpression::MultilineOption);
    static const QRegularExpression numbersAtEnd(R"(( +[-\d.]+)* *$)");
    const QFileInfo volume(volumePath);
    for (const QString& stem : {volume.completeBaseName(), volume.baseName()}) {
        const QFileInfo names(volume.dir(), stem + ".txt");
        if (!names.isFile() || !names.isReadable() || names.size() > maxTextFileBytes) continue;
        for (const QRegularExpressionMatch& match :
             row.globalMatch(readTextFile(names.filePath()).replace('\r', '\n'))) {
            const double value = match.captured(1).toDouble();
            const auto label = std::ranges::lower_bound(labels, value, {}, &Label::value);
            if (label != labels.end() && label->value == value)
                label->name = match.captured(2).remove(numbersAtEnd).toStdString();
        }
        break;
    }
    return labels;
}

} // namespace voxray
