#pragma once

#include "app/formats/text_header.hpp"

namespace voxray {

/// Walks through a legacy VTK file, in which lines of text alternate with arrays.
class LegacyScanner {
public:
    LegacyScanner(InputFile& file, Progress progress);

    /// The next line that is neither blank nor a comment, named by its first word. Nothing at the end.
    std::optional<HeaderField> nextField();
    /// The same where the file must go on.
    HeaderField requireField();
    /// Passes over the next line if it begins with this word, though binary data may stand there instead.
    bool skipLineOf(const QByteArray& word);
    /// If any follow the array that has just been passed. Returns the names of its components.
    QStringList readMetadata(std::int64_t components);

    // These pass over an array, and refuse a file that ends within it.
    void skipBytes(std::int64_t count, const QString& name);
    void skipNumbers(std::int64_t count, const QString& name);
    void skipStrings(std::int64_t count, bool isBinary, const QString& name);

private:
    /// Even if it is blank.
    QString nextLine();

    InputFile& file_;
    Progress progress_;
    char lineEnd_;
    qsizetype lines_ = 0;
    bool isCounting_ = true; ///< whether `lines_` is the number of the line, as it is up to the first array
    std::int64_t textBytes_ = 0;
};

} // namespace voxray
