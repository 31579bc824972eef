#pragma once

#include "app/formats/readers/dicom/tags.hpp"
#include "app/formats/store/store_path.hpp"
#include "compute/error.hpp"

#include <memory>
#include <optional>
#include <vector>

class DcmElement;
class DcmFileFormat;
class DcmItem;

namespace voxray::dicom {

/// The attributes of a file, or of an item in a sequence. It is a view: its `ParsedFile` must outlive it.
class DataSet {
public:
    DataSet() = default;
    explicit DataSet(DcmItem& item);

    /// An attribute without a value counts as absent, here and below.
    bool has(Tag tag) const { return find(tag) != nullptr; }
    /// A code or an identifier, without its padding. Backslashes part several values.
    QString code(Tag tag) const;
    /// Free text, from the character set that the `file` names.
    QString text(Tag tag, const DataSet& file) const;
    /// Throws `Error` if a value is no finite number.
    std::vector<double> numbers(Tag tag) const;
    std::optional<double> number(Tag tag) const;
    /// For what is no reason to refuse an image: garbled numbers count as absent.
    std::vector<double> hints(Tag tag) const;
    std::optional<double> hint(Tag tag) const;
    /// Words are little-endian.
    QByteArray bytes(Tag tag) const;

    /// Where this data set has that attribute, if it has it at all.
    Tag placeOf(const PrivateTag& tag) const;

    std::vector<DataSet> items(Tag sequence) const;
    /// Empty if there is none.
    DataSet firstItem(Tag sequence) const;

    /// All of them, for a listing.
    const std::vector<std::pair<Tag, DcmElement*>>& elements() const { return elements_; }

private:
    friend class ParsedFile;
    DcmElement* find(Tag tag) const;
    std::optional<std::vector<double>> finiteNumbers(Tag tag) const;

    DcmItem* item_ = nullptr;
    std::vector<std::pair<Tag, DcmElement*>> elements_; ///< in order, since DCMTK's own lookup walks a list
};

inline std::optional<double> firstOf(const std::vector<double>& values) {
    return values.empty() ? std::nullopt : std::optional(values.front());
}

/// How a file holds its pixels: in one run, or compressed in fragments.
struct PixelStorage {
    std::int64_t bytes = 0;
    std::size_t fragments = 0;
    std::optional<std::int64_t> offset; ///< in the file, of a little-endian run that can be read without parsing
    bool isBigEndian = false;

    bool operator==(const PixelStorage&) const = default;
};

/// A file as DCMTK parses it. Long values stay on disk until asked for. For one thread at a time.
class ParsedFile {
public:
    explicit ParsedFile(const StorePath& path);
    ~ParsedFile();

    /// Why parsing stopped early, if it did. The attributes before that place can still be read.
    const std::optional<Error>& damage() const { return damage_; }
    const DataSet& meta() const { return meta_; }
    const DataSet& data() const { return data_; }

    /// Whether the file says that it is of a kind without pixels, such as a report.
    bool isOtherThanImage() const;
    std::optional<PixelStorage> pixelStorage() const;
    /// Uncompressed pixels. Words are little-endian.
    QByteArray run(std::int64_t start, std::int64_t length) const;
    QByteArray fragment(std::size_t index, std::int64_t mostBytes) const;

private:
    QByteArray bytesOf(DcmElement& pixels, std::int64_t start, std::int64_t length) const;

    SharedStore store_;
    std::unique_ptr<DcmFileFormat> file_;
    std::optional<Error> damage_;
    DataSet meta_;
    DataSet data_;
    DcmElement* pixels_ = nullptr;
    std::vector<DcmElement*> fragments_;
};

/// "is damaged: `detail`; way out". Like every `Error` about one DICOM file, it lacks a subject: see `about`.
Error damaged(const std::string& detail);
Error unsupported(const std::string& what);

/// Completes an error about one file with that file's name.
Error about(const StorePath& path, const Error& error);

} // namespace voxray::dicom
