#include "app/formats/text.hpp"

#include <QRegularExpression>
#include <QTextStream>

namespace voxray {

QString textOf(const QByteArray& bytes) {
    return QTextStream(bytes).readAll();
}

char lineEndOf(const QByteArray& start) {
    static const QRegularExpression loneReturn(R"(\A[^\r\n]*+\r++(?!\n))");
    return QString::fromLatin1(start).contains(loneReturn) ? '\r' : '\n';
}

std::string inQuotes(const QString& text) {
    constexpr qsizetype longest = 120;
    const QString shown = text.size() > longest ? text.left(longest / 2) + "..." + text.right(longest / 2) : text;
    // Cleaned now, since a zero byte would end the message of an exception.
    return '"' + printable(shown.toStdString()) + '"';
}

std::string printable(const std::string& text) {
    QString clean = QString::fromStdString(text);
    for (QChar& character : clean) {
        const QChar::Category category = character.category();
        if (category == QChar::Other_Control || category == QChar::Other_Format || category == QChar::Separator_Line ||
            category == QChar::Separator_Paragraph)
            character = u'?';
    }
    return clean.toStdString();
}

Notice printable(Notice notice) {
    notice.text = printable(notice.text);
    return notice;
}

Notice noticeOf(const QString& text, Remedy remedy) {
    return {text.toStdString(), remedy};
}

QString keyword(const QString& text) {
    return text.toLower().removeIf([](QChar character) { return !character.isLetterOrNumber(); });
}

} // namespace voxray
