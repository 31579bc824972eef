#include "app/formats/readers/dicom/data_set.hpp"

#include "app/formats/limits.hpp"
#include "app/formats/readers/dicom/limited_stream.hpp"
#include "app/formats/text.hpp"

#include <dcmtk/dcmdata/dcdatset.h>
#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcdicent.h>
#include <dcmtk/dcmdata/dcdict.h>
#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcmetinf.h>
#include <dcmtk/dcmdata/dcpixel.h>
#include <dcmtk/dcmdata/dcpixseq.h>
#include <dcmtk/dcmdata/dcspchrs.h>
#include <dcmtk/dcmdata/dcuid.h>

#include <algorithm>
#include <mutex>

namespace voxray::dicom {
namespace {

void configureParser() {
    OFLog::getLogger("dcmtk").setLogLevel(dcmtk::log4cplus::OFF_LOG_LEVEL);
    dcmEnableUnknownVRConversion.set(true);
    dcmAcceptUnexpectedImplicitEncoding.set(true);
    // What follows the pixels is padding, or a vendor's private matter.
    dcmStopParsingAfterElement.set(DCM_PixelData);

    DcmDataDictionary& dictionary = dcmDataDict.wrlock();
    for (const PrivateTag& tag : privateTags)
        dictionary.addEntry(new DcmDictEntry(static_cast<Uint16>(tag.usual >> 16), tag.usual & 0xFF, DcmVR(tag.type),
                                             "Private", 1, DcmVariableVM, "private", OFFalse, tag.creator));
    dcmDataDict.wrunlock();
}

std::optional<Error> parse(const StorePath& path, DcmFileFormat& file) {
    // Without it, files that do not spell out their types would seem to have no attributes.
    if (!dcmDataDict.isDictionaryLoaded())
        return Error("cannot be read, as DCMTK's dictionary is missing; install DCMTK, or set DCMDICTPATH");
    LimitedStream stream(path);

    constexpr Uint32 longestLoadedValue = 1024;
    file.transferInit();
    const OFCondition result = file.read(stream, EXS_Unknown, EGL_noChange, longestLoadedValue);
    file.transferEnd();
    path.store->throwIfCancelled();
    if (stream.hasFailed()) return Error("cannot be read; check its permissions and its drive");
    if (stream.excess()) return stream.excess();
    if (result.good()) return std::nullopt;
    if (result == EC_StreamNotifyClient || stream.eos()) return Error("is truncated; copy or download it again");
    return damaged("its structure is broken (" + std::string(result.text()) + ')');
}

template <class Child> std::vector<Child*> childrenOf(DcmObject& parent) {
    std::vector<Child*> children;
    for (DcmObject* child = nullptr; (child = parent.nextInContainer(child)) != nullptr;)
        children.push_back(static_cast<Child*>(child));
    return children;
}

std::vector<DcmElement*> fragmentsOf(DcmElement* element) {
    auto* const pixels = dynamic_cast<DcmPixelData*>(element);
    if (!pixels) return {};
    E_TransferSyntax syntax = EXS_Unknown;
    const DcmRepresentationParameter* parameters = nullptr;
    pixels->getOriginalRepresentationKey(syntax, parameters);
    DcmPixelSequence* sequence = nullptr;
    if (pixels->getEncapsulatedRepresentation(syntax, parameters, sequence).bad() || !sequence) return {};
    std::vector<DcmElement*> items = childrenOf<DcmElement>(*sequence);
    // The first is a table of offsets, which is often empty and sometimes wrong.
    if (!items.empty()) items.erase(items.begin());
    return items;
}

QByteArray bytesOfElement(DcmElement& element, std::int64_t start, std::int64_t length, E_ByteOrder order) {
    if (length == 0) return {};
    QByteArray bytes(length, Qt::Uninitialized);
    if (element.getPartialValue(bytes.data(), static_cast<Uint32>(start), static_cast<Uint32>(length), nullptr, order)
            .bad())
        throw damaged("a value in it cannot be read");
    return bytes;
}

OFString stringOf(DcmElement* element) {
    OFString value;
    // In a damaged file, the last element keeps a length that is only a claim.
    if (element && element->isLeaf() && element->getLengthField() <= limits::textHeaderBytes)
        element->getOFStringArray(value, false);
    return value;
}

} // namespace

DataSet::DataSet(DcmItem& item) : item_(&item) {
    for (DcmElement* const element : childrenOf<DcmElement>(item))
        elements_.emplace_back(Tag{std::uint32_t{element->getGTag()} << 16 | element->getETag()}, element);
}

DcmElement* DataSet::find(Tag tag) const {
    const auto at = std::ranges::lower_bound(elements_, tag, {}, &std::pair<Tag, DcmElement*>::first);
    return at != elements_.end() && at->first == tag && at->second->getLengthField() != 0 ? at->second : nullptr;
}

QString DataSet::code(Tag tag) const {
    DcmElement* const element = find(tag);
    return element ? QString::fromLatin1(stringOf(element).c_str()).trimmed() : QString();
}

QString DataSet::text(Tag tag, const DataSet& file) const {
    DcmSpecificCharacterSet characters;
    OFString utf8;
    if (!has(tag) || characters.selectCharacterSet(*file.item_).bad() ||
        characters.convertString(stringOf(find(tag)), utf8).bad())
        return code(tag);
    return QString::fromUtf8(utf8.c_str()).trimmed();
}

std::optional<std::vector<double>> DataSet::finiteNumbers(Tag tag) const {
    std::vector<double> parsed;
    if (!has(tag)) return parsed;
    // Backslashes part the values, so a comma can only be a decimal one, written under the wrong locale.
    const QString values = code(tag).replace(',', '.');
    for (const QStringView value : QStringView(values).split('\\')) {
        if (value.trimmed().isEmpty()) continue;
        const std::optional<double> number = parseNumber<double>(value.trimmed().toLatin1().toStdString());
        if (!number || !std::isfinite(*number)) return std::nullopt;
        parsed.push_back(*number);
    }
    return parsed;
}

std::vector<double> DataSet::numbers(Tag tag) const {
    if (std::optional<std::vector<double>> values = finiteNumbers(tag)) return std::move(*values);
    const auto key = static_cast<std::uint32_t>(tag);
    throw damaged(
        QString::asprintf("its attribute (%04X,%04X) is not a number", key >> 16, key & 0xFFFF).toStdString());
}

std::optional<double> DataSet::number(Tag tag) const {
    return firstOf(numbers(tag));
}

std::vector<double> DataSet::hints(Tag tag) const {
    return finiteNumbers(tag).value_or(std::vector<double>());
}

std::optional<double> DataSet::hint(Tag tag) const {
    return firstOf(hints(tag));
}

Tag DataSet::placeOf(const PrivateTag& tag) const {
    // A creator at (gggg,00xx) owns the elements (gggg,xx00) to (gggg,xxFF).
    constexpr int firstBlock = 0x10, lastBlock = 0xFF;
    const Tag group{tag.usual & 0xFFFF'0000};
    for (auto at = std::ranges::lower_bound(elements_, group + firstBlock, {}, &std::pair<Tag, DcmElement*>::first);
         at != elements_.end() && at->first <= group + lastBlock; ++at)
        if (code(at->first).compare(QLatin1String(tag.creator), Qt::CaseInsensitive) == 0)
            return group + static_cast<int>((static_cast<std::uint32_t>(at->first) & 0xFF) << 8 | (tag.usual & 0xFF));
    // Some anonymisers drop the creator and keep the attribute.
    constexpr Tag nowhere{0xFFFF'FFFF};
    return has(group + static_cast<int>(tag.usual >> 8 & 0xFF)) ? nowhere : Tag{tag.usual};
}

QByteArray DataSet::bytes(Tag tag) const {
    DcmElement* const element = find(tag);
    if (!element || !element->isLeaf()) return {};
    return bytesOfElement(*element, 0, element->getLengthField(), EBO_LittleEndian);
}

std::vector<DataSet> DataSet::items(Tag sequence) const {
    DcmElement* const element = find(sequence);
    if (!element || element->ident() != EVR_SQ) return {};
    std::vector<DataSet> all;
    for (DcmItem* const item : childrenOf<DcmItem>(*element)) all.emplace_back(*item);
    return all;
}

DataSet DataSet::firstItem(Tag sequence) const {
    DcmElement* const element = find(sequence);
    DcmObject* const first = element && element->ident() == EVR_SQ ? element->nextInContainer(nullptr) : nullptr;
    return first ? DataSet(*static_cast<DcmItem*>(first)) : DataSet();
}

ParsedFile::ParsedFile(const StorePath& path) : store_(path.store) {
    static std::once_flag configured;
    std::call_once(configured, configureParser);
    file_ = std::make_unique<DcmFileFormat>();
    damage_ = parse(path, *file_);
    meta_ = DataSet(*file_->getMetaInfo());
    data_ = DataSet(*file_->getDataset());
    if (damage_) return;
    for (const auto& [tag, element] : data_.elements_)
        if (tag >= Tag::FloatPixelData && tag <= Tag::PixelData && element->isLeaf()) pixels_ = element;
    fragments_ = fragmentsOf(pixels_);
}

ParsedFile::~ParsedFile() = default;

bool ParsedFile::isOtherThanImage() const {
    if (data_.has(Tag::BitsAllocated)) return false;
    const auto isOther = [](const QString& sopClass) {
        const QByteArray uid = sopClass.toLatin1();
        return uid == UID_MediaStorageDirectoryStorage ||
               (dcmIsaStorageSOPClassUID(uid.constData(), ESSC_All) && !dcmIsImageStorageSOPClassUID(uid.constData()));
    };
    if (isOther(meta_.code(Tag::MediaStorageSopClassUid)) || isOther(data_.code(Tag::SopClassUid))) return true;
    // Of a vendor's private class nothing is known, so a sound file without pixels is taken at its word.
    return !damage_ && !pixels_ && data_.has(Tag::SeriesInstanceUid) &&
           !dcmIsImageStorageSOPClassUID(data_.code(Tag::SopClassUid).toLatin1().constData());
}

std::optional<PixelStorage> ParsedFile::pixelStorage() const {
    if (!pixels_) return std::nullopt;
    PixelStorage storage{.fragments = fragments_.size()};
    for (DcmElement* const fragment : fragments_) storage.bytes += fragment->getLengthField();
    if (!fragments_.empty() || pixels_->getLengthField() == DCM_UndefinedLength) return storage;

    storage.bytes = pixels_->getLengthField();
    storage.isBigEndian = DcmXfer(file_->getDataset()->getOriginalXfer()).isBigEndian();
    const auto* const place = dynamic_cast<const DcmInputFileStreamFactory*>(pixels_->getInputStream());
    if (place && !storage.isBigEndian) storage.offset = place->getOffset();
    return storage;
}

QByteArray ParsedFile::run(std::int64_t start, std::int64_t length) const {
    return bytesOf(*pixels_, start, length);
}

QByteArray ParsedFile::fragment(std::size_t index, std::int64_t mostBytes) const {
    DcmElement& element = *fragments_.at(index);
    return bytesOf(element, 0, std::min<std::int64_t>(mostBytes, element.getLengthField()));
}

QByteArray ParsedFile::bytesOf(DcmElement& pixels, std::int64_t start, std::int64_t length) const {
    try {
        return bytesOfElement(pixels, start, length, EBO_LittleEndian);
    } catch (const Error&) {
        store_->throwIfCancelled();
        throw;
    }
}

Error damaged(const std::string& detail) {
    return Error{"is damaged: " + detail + "; copy or export it again"};
}

Error unsupported(const std::string& what) {
    return Error{"has " + what + ", which cannot be read; export it as plain, uncompressed DICOM"};
}

Error about(const StorePath& path, const Error& error) {
    // Discs use the same names in every folder.

    return Error{"the file " + inQuotes(path.absolute().parent().name() + '/' + path.name()) + ' ' + error.what()};
}

} // namespace voxray::dicom
