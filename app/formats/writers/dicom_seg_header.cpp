// DCMTK's dcmseg holds all frames in memory, and refuses a source image that lacks any required attribute, as
// anonymised ones do. So the attributes are put one by one.
#include "app/formats/writers/dicom_seg_header.hpp"

#include "app/formats/readers/dicom/cielab.hpp"
#include "app/formats/text.hpp"

#include <QCoreApplication>
#include <QDateTime>
#include <QSet>
#include <QtEndian>

#include <dcmtk/dcmdata/dcdatset.h>
#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcostrmb.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <dcmtk/ofstd/ofuuid.h>

namespace voxray::dicom {
namespace {

void requireEncoded(const OFCondition& result) {
    if (result.bad()) throw Error(std::string("DCMTK cannot encode it (") + result.text() + "); choose another format");
}

/// A data set, or an item in one, that is being made.
class NewItem {
public:
    explicit NewItem(DcmItem& item) : item_(&item) {}

    const NewItem& put(const DcmTagKey& tag, const QString& text) const {
        requireEncoded(item_->putAndInsertString(tag, text.toUtf8().constData()));
        return *this;
    }

    /// With as many digits as a decimal string's 16 characters hold.
    const NewItem& put(const DcmTagKey& tag, std::initializer_list<double> numbers) const {
        QStringList words;
        for (const double number : numbers) words.append(QString::number(number, 'g', 10));
        return put(tag, words.join('\\'));
    }

    const NewItem& putTag(const DcmTagKey& tag, const DcmTagKey& value) const {
        requireEncoded(item_->putAndInsertTagKey(tag, value));
        return *this;
    }

    NewItem append(const DcmTagKey& sequence) const {
        DcmItem* item = nullptr;
        requireEncoded(item_->findOrCreateSequenceItem(sequence, item, -2));
        return NewItem(*item);
    }

    void appendCode(const DcmTagKey& sequence, const char* value, const char* scheme, const char* meaning) const {
        append(sequence)
            .put(DCM_CodeValue, value)
            .put(DCM_CodingSchemeDesignator, scheme)
            .put(DCM_CodeMeaning, meaning);
    }

private:
    DcmItem* item_;
};

/// From a random UUID, which tells nothing of this machine.
QString newUid() {
    OFString uid;
    return OFUUID().toString(uid, OFUUID::ER_RepresentationOID).c_str();
}

Tag tagOf(const DcmTagKey& key) {
    return Tag{std::uint32_t{key.getGroup()} << 16 | key.getElement()};
}

void putPatientAndStudy(const NewItem& seg, const DataSet& source, Notices& warnings) {
    const auto textOf = [&](const DcmTagKey& tag) { return source.text(tagOf(tag), source); };
    for (const DcmTagKey& tag :
         {DCM_PatientName, DCM_PatientID, DCM_PatientBirthDate, DCM_PatientSex, DCM_StudyDate, DCM_StudyTime,
          DCM_StudyID, DCM_AccessionNumber, DCM_ReferringPhysicianName, DCM_PositionReferenceIndicator})
        seg.put(tag, textOf(tag));
    for (const DcmTagKey& tag :
         {DCM_IssuerOfPatientID, DCM_StudyDescription, DCM_LossyImageCompressionRatio, DCM_LossyImageCompressionMethod})
        if (source.has(tagOf(tag))) seg.put(tag, textOf(tag));
    seg.put(DCM_LossyImageCompression, textOf(DCM_LossyImageCompression) == "01" ? "01" : "00");
    for (const auto& [tag, what] :
         {std::pair(DCM_StudyInstanceUID, "study"), {DCM_FrameOfReferenceUID, "frame of reference"}}) {
        const QString uid = source.code(tagOf(tag));
        seg.put(tag, uid.isEmpty() ? newUid() : uid);
        if (uid.isEmpty())
            warnings.push_back(std::string("the series names no ") + what + ", so other programs may not pair the two");
    }
}

void putInstance(const NewItem& seg, bool mayOverlap) {
    const QDateTime now = QDateTime::currentDateTime();
    const QString date = now.toString("yyyyMMdd"), time = now.toString("HHmmss");
    const QString version = QCoreApplication::applicationVersion();
    seg.put(DCM_SpecificCharacterSet, "ISO_IR 192").put(DCM_ImageType, "DERIVED\\PRIMARY").put(DCM_Modality, "SEG");
    seg.put(DCM_SOPClassUID, UID_SegmentationStorage).put(DCM_SOPInstanceUID, newUid()).put(DCM_InstanceNumber, "1");
    seg.put(DCM_SeriesInstanceUID, newUid()).put(DCM_SeriesNumber, "300").put(DCM_SeriesDescription, "Segmentation");
    seg.put(DCM_SeriesDate, date).put(DCM_SeriesTime, time).put(DCM_ContentDate, date).put(DCM_ContentTime, time);
    seg.put(DCM_Manufacturer, "Voxray").put(DCM_ManufacturerModelName, "Voxray").put(DCM_DeviceSerialNumber, "0");
    seg.put(DCM_SoftwareVersions, version.isEmpty() ? "unknown" : version);
    seg.put(DCM_ContentLabel, "SEGMENTATION").put(DCM_ContentDescription, "").put(DCM_ContentCreatorName, "");
    seg.put(DCM_SegmentationType, "BINARY").put(DCM_SegmentsOverlap, mayOverlap ? "UNDEFINED" : "NO");
    seg.put(DCM_PhotometricInterpretation, "MONOCHROME2")
        .put(DCM_SamplesPerPixel, "1")
        .put(DCM_PixelRepresentation, "0");
    seg.put(DCM_BitsAllocated, "1").put(DCM_BitsStored, "1").put(DCM_HighBit, "0");

    const QString organisation = newUid();
    seg.append(DCM_DimensionOrganizationSequence).put(DCM_DimensionOrganizationUID, organisation);
    for (const auto& [index, group] : {std::pair(DCM_ReferencedSegmentNumber, DCM_SegmentIdentificationSequence),
                                       {DCM_ImagePositionPatient, DCM_PlanePositionSequence}})
        seg.append(DCM_DimensionIndexSequence)
            .put(DCM_DimensionOrganizationUID, organisation)
            .putTag(DCM_DimensionIndexPointer, index)
            .putTag(DCM_FunctionalGroupPointer, group);
}

void putGeometry(const NewItem& seg, const SourceSeries& series) {
    const Stack& stack = series.stack();
    const auto& [x, y] = stack.orientation;
    const double step = glm::dot(glm::dvec3(series.grid().worldFromVoxel[2]), stack.orientation.normal());
    seg.put(DCM_Columns, QString::number(stack.slice().size.x)).put(DCM_Rows, QString::number(stack.slice().size.y));
    const NewItem shared = seg.append(DCM_SharedFunctionalGroupsSequence);
    shared.append(DCM_PlaneOrientationSequence).put(DCM_ImageOrientationPatient, {x.x, x.y, x.z, y.x, y.y, y.z});
    const NewItem measures = shared.append(DCM_PixelMeasuresSequence);
    measures.put(DCM_PixelSpacing, {stack.pixelSpacing.y, stack.pixelSpacing.x});
    measures.put(DCM_SliceThickness, {series.isEven() ? step : std::abs(stack.slice().thickness.value_or(step))});
    if (series.isEven()) measures.put(DCM_SpacingBetweenSlices, {step});
}

/// Returns whether the name had to be changed.
bool putSegment(const NewItem& item, const WrittenSegment& segment, int number) {
    const std::string& own = segment.description.name;
    const QString name =
        QString::fromStdString(own.empty() ? "Label " + segment.label.text() : printable(own)).trimmed();
    // A long string has 64 characters, and a backslash would part it in two.
    const auto cutTo = [&](qsizetype length) {
        return QString::fromStdU32String(name.toStdU32String().substr(0, length));
    };
    const QString label = name.isEmpty() ? "?" : cutTo(64).replace('\\', '/');
    item.put(DCM_SegmentNumber, QString::number(number)).put(DCM_SegmentLabel, label);
    if (label != name) item.put(DCM_SegmentDescription, cutTo(1024));
    item.put(DCM_SegmentAlgorithmType, "SEMIAUTOMATIC").put(DCM_SegmentAlgorithmName, "Voxray");
    for (const DcmTagKey& sequence : {DCM_SegmentedPropertyCategoryCodeSequence, DCM_SegmentedPropertyTypeCodeSequence})
        item.appendCode(sequence, "85756007", "SCT", "Tissue");
    if (const std::optional<glm::dvec3>& colour = segment.description.colour) {
        const glm::dvec3 lab = cielabOfSrgb(glm::clamp(*colour, 0.0, 1.0));
        item.put(DCM_RecommendedDisplayCIELabValue, {lab[0], lab[1], lab[2]});
    }
    return label != name;
}

const NewItem& putReference(const NewItem& item, const Image& image) {
    return item.put(DCM_ReferencedSOPClassUID, image.sopClassUid).put(DCM_ReferencedSOPInstanceUID, image.instanceUid);
}

void putFrame(const NewItem& frame, const Member& slice, int segment, int positionIndex) {
    const NewItem derivation = frame.append(DCM_DerivationImageSequence),
                  source = derivation.append(DCM_SourceImageSequence);
    derivation.appendCode(DCM_DerivationCodeSequence, "113076", "DCM", "Segmentation");
    putReference(source, *slice.image);
    if (slice.image->frames > 1)
        source.put(DCM_ReferencedFrameNumber, QString::number(slice.slice->acquisitionKey.frame + 1));
    const bool isTileOfMosaic = slice.slice->size != slice.image->format.size;
    source.put(DCM_SpatialLocationsPreserved, isTileOfMosaic ? "NO" : "YES");
    source.appendCode(DCM_PurposeOfReferenceCodeSequence, "121322", "DCM",
                      "Source image for image processing operation");
    frame.append(DCM_FrameContentSequence)
        .put(DCM_DimensionIndexValues, QString("%1\\%2").arg(segment).arg(positionIndex));
    frame.append(DCM_PlanePositionSequence)
        .put(DCM_ImagePositionPatient, {slice.position.x, slice.position.y, slice.position.z});
    frame.append(DCM_SegmentIdentificationSequence).put(DCM_ReferencedSegmentNumber, QString::number(segment));
}

QByteArray encoded(DcmFileFormat& file) {
    QByteArray bytes;
    std::vector<char> buffer(1 << 16);
    DcmOutputBufferStream stream(buffer.data(), static_cast<offile_off_t>(buffer.size()));
    file.transferInit();
    OFCondition result = EC_StreamNotifyClient;
    while (result == EC_StreamNotifyClient) {
        result = file.write(stream, EXS_LittleEndianExplicit, EET_UndefinedLength, nullptr, EGL_withoutGL);
        void* filled = nullptr;
        offile_off_t length = 0;
        stream.flushBuffer(filled, length);
        bytes.append(static_cast<const char*>(filled), length);
    }
    file.transferEnd();
    requireEncoded(result);
    return bytes;
}

} // namespace

QByteArray segmentationHeaderOf(std::span<const WrittenSegment> segments, const SourceSeries& series, bool mayOverlap,
                                std::uint32_t pixelBytes, Notices& warnings) {
    const ParsedFile source(series.stack().image().path);
    DcmFileFormat file;
    const NewItem seg(*file.getDataset());
    putPatientAndStudy(seg, source.data(), warnings);
    putInstance(seg, mayOverlap);
    putGeometry(seg, series);

    const NewItem referenced = seg.append(DCM_ReferencedSeriesSequence);
    referenced.put(DCM_SeriesInstanceUID, series.stack().image().seriesUid);
    QSet<const Image*> listed;
    for (std::size_t level = 0; level < series.sliceCount(); ++level)
        if (const Image* const image = series.slice(level).image; !listed.contains(image))
            putReference(referenced.append(DCM_ReferencedInstanceSequence), **listed.insert(image));

    // A dimension's indices count the positions that occur.
    std::map<std::size_t, int> indexOfLevel;
    for (const WrittenSegment& segment : segments)
        for (const auto& [level, runs] : segment.pixels) indexOfLevel[level] = 0;
    for (int next = 0; auto& [level, index] : indexOfLevel) index = ++next;

    int number = 0, frames = 0;
    bool changesNames = false;
    for (const WrittenSegment& segment : segments) {
        changesNames |= putSegment(seg.append(DCM_SegmentSequence), segment, ++number);
        for (const auto& [level, runs] : segment.pixels)
            putFrame(seg.append(DCM_PerFrameFunctionalGroupsSequence), series.slice(level), number,
                     indexOfLevel[level]);
        frames += static_cast<int>(segment.pixels.size());
    }
    seg.put(DCM_NumberOfFrames, QString::number(frames));
    if (changesNames)
        warnings.emplace_back(
            "a segment's name has up to 64 characters and no backslash, so others are kept whole only "
            "in its description");

    QByteArray pixelData = QByteArray::fromHex("e07f1000") + "OB" + QByteArray(6, '\0');
    qToLittleEndian(pixelBytes, pixelData.data() + 8);
    return encoded(file) + pixelData;
}

} // namespace voxray::dicom
