#include "app/formats/headers/header_list.hpp"
#include "app/formats/readers/dicom/data_set.hpp"
#include "app/formats/text.hpp"

#include <QDateTime>
#include <QRegularExpression>

#include <dcmtk/dcmdata/dcelem.h>
#include <dcmtk/dcmdata/dcitem.h>
#include <dcmtk/dcmdata/dcuid.h>

namespace voxray {
namespace {

using dicom::DataSet;

/// "SOPInstanceUID" gives "SOP Instance UID".
QString nameOfAttribute(DcmTag tag) {
    static const QRegularExpression joint("(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})");
    const QString keyword = QString(tag.getTagName()).remove("RETIRED_");
    if (keyword == DcmTag_ERROR_TagName) return tag.isPrivate() ? "Private" : "Unknown";
    return QString(keyword).replace(joint, " ");
}

void addAttributes(HeaderList& list, int depth, const DataSet& item, const DataSet& file) {
    for (const auto& [tag, element] : item.elements()) {
        if (list.isFull()) return;
        const DcmEVR type = element->ident();
        const auto isOneOf = [type](std::initializer_list<DcmEVR> types) {
            return std::ranges::count(types, type) > 0;
        };
        // Names, free text and what is of no known type can hold anything.
        HeaderEntry entry{depth,
                          QString::asprintf("(%04X,%04X)", element->getGTag(), element->getETag()),
                          nameOfAttribute(element->getTag()),
                          {},
                          isPersonalDicomTag(element->getGTag(), element->getETag()) ||
                              isOneOf({EVR_PN, EVR_LT, EVR_ST, EVR_UT, EVR_UC, EVR_UR, EVR_AE, EVR_UN, EVR_UNKNOWN})};
        // A vendor's own measurements, such as b-values.
        if (element->getGTag() % 2 == 1 && element->getGTag() > 0x0011 &&
            isOneOf({EVR_FL, EVR_FD, EVR_DS, EVR_US, EVR_SS}))
            entry.isPersonal = false;
        const std::vector<DataSet> items = item.items(tag);
        const Uint32 bytes = element->getLengthField();
        if (type == EVR_SQ) {
            entry.value = items.size() == 1 ? QString("1 item") : QString("%1 items").arg(items.size());
        } else if (bytes == DCM_UndefinedLength) {
            entry.value = "compressed";
        } else if (bytes > 1 << 16 || (bytes > 16 && !DcmVR(type).isaString() &&
                                       !isOneOf({EVR_US, EVR_SS, EVR_UL, EVR_SL, EVR_FL, EVR_FD, EVR_AT}))) {
            entry.value = QString("%1 bytes").arg(bytes);
        } else {
            entry.value = element->isAffectedBySpecificCharacterSet() ? item.text(tag, file) : item.code(tag);
            entry.value.replace('\\', " \\ ");
        }
        if (type == EVR_UI) {
            // Those that the standard does not name lead to the patient in the hospital's archive.
            const char* const known = dcmFindNameOfUID(item.code(tag).toLatin1().constData());
            entry.isPersonal = entry.isPersonal || (known == nullptr && !entry.name.contains("Class"));
            if (known != nullptr) entry.value = QString("%1 (%2)").arg(known, entry.value);
        }
        list.add(entry);
        for (std::size_t index = 0; index < items.size(); ++index) {
            if (items.size() > 1) list.add({depth + 1, {}, QString("Item %1").arg(index + 1)});
            addAttributes(list, depth + (items.size() > 1 ? 2 : 1), items[index], file);
        }
    }
}

} // namespace

// It errs towards hiding, after the basic profile of PS3.15, annex E. Dates and descriptions show, since they tell one
// series from another.
bool isPersonalDicomTag(unsigned group, unsigned element) {
    const auto isWithin = [element](unsigned first, unsigned last) { return element >= first && element <= last; };
    if (group % 2 == 1) return element > 0xFF; // below that, a vendor gives only its own name
    switch (group) {
    case 0x0008:
        return isWithin(0x0050, 0x0051) || isWithin(0x0080, 0x009D) || element == 0x1010 || isWithin(0x1040, 0x1084) ||
               isWithin(0x1120, 0x1125);
    case 0x0018: return isWithin(0x1000, 0x100B) || element == 0x700A;
    case 0x0020: return element == 0x0010 || element == 0x4000;
    case 0x0040: return element != 0x08EA && !isWithin(0x9094, 0x9225); // but for what the values mean
    case 0x0004:
    case 0x0010:
    case 0x0012:
    case 0x0016:
    case 0x0032:
    case 0x0038:
    case 0x0088:
    case 0x0400:
    case 0x4008: return true;
    default: return false;
    }
}

void addDicomHeader(HeaderList& list, const StorePath& file) {
    const dicom::ParsedFile parsed(file);
    if (parsed.damage()) throw dicom::about(file, *parsed.damage());
    addAttributes(list, 0, parsed.meta(), parsed.data());
    addAttributes(list, 0, parsed.data(), parsed.data());
}

void describeDicomSeries(SeriesChoice& series, const StorePath& middleSlice) {
    using dicom::Tag;
    const dicom::ParsedFile parsed(middleSlice);
    const DataSet& data = parsed.data();
    series.middleSlice = middleSlice.key;
    // Without a description of its own, its protocol's name or its study's description.
    QString description;
    for (const Tag tag : {Tag::SeriesDescription, Tag{0x0018'1030}, Tag{0x0008'1030}})
        if (description.isEmpty()) description = data.text(tag, data);
    series.description = QString::fromStdString(printable(description.left(64).toStdString()));
    // The series', the acquisition's, the content's and the study's. Each has its time 0x10 further on.
    for (const std::uint32_t tag : {0x0008'0021, 0x0008'0022, 0x0008'0023, 0x0008'0020}) {
        const QDate date = QDate::fromString(data.code(Tag{tag}).remove('.'), "yyyyMMdd");
        if (!date.isValid()) continue;
        const QTime time = QTime::fromString(data.code(Tag{tag + 0x10}).remove(':').left(4), "HHmm");
        series.date = (date.toString(Qt::ISODate) + ' ' + time.toString("HH:mm")).trimmed();
        return;
    }
}

} // namespace voxray
