// The headers that are C structs.
#include "app/formats/bytes/binary_header.hpp"
#include "app/formats/bytes/encoding.hpp"
#include "app/formats/headers/header_list.hpp"
#include "app/formats/readers/nifti/nifti_header.hpp"

#include <QLocale>

#include <nifti2_io.h>

namespace voxray {
namespace {

// Each field is its name, and its type as Python's `struct` spells it. Those without a name are passed over.

constexpr auto nifti1Fields =
    "sizeof_hdr:i data_type:10s db_name:18s extents:i session_error:h regular:1s dim_info:B dim:8h intent_p1:f "
    "intent_p2:f intent_p3:f intent_code:h datatype:h bitpix:h slice_start:h pixdim:8f vox_offset:f scl_slope:f "
    "scl_inter:f slice_end:h slice_code:B xyzt_units:B cal_max:f cal_min:f slice_duration:f toffset:f glmax:i glmin:i "
    "descrip:80s aux_file:24s qform_code:h sform_code:h quatern_b:f quatern_c:f quatern_d:f qoffset_x:f qoffset_y:f "
    "qoffset_z:f srow_x:4f srow_y:4f srow_z:4f intent_name:16s magic:4s";
constexpr auto nifti2Fields =
    "sizeof_hdr:i magic:8s datatype:h bitpix:h dim:8q intent_p1:d intent_p2:d intent_p3:d pixdim:8d vox_offset:q "
    "scl_slope:d scl_inter:d cal_max:d cal_min:d slice_duration:d toffset:d slice_start:q slice_end:q descrip:80s "
    "aux_file:24s qform_code:i sform_code:i quatern_b:d quatern_c:d quatern_d:d qoffset_x:d qoffset_y:d qoffset_z:d "
    "srow_x:4d srow_y:4d srow_z:4d slice_code:i xyzt_units:i intent_code:i intent_name:16s dim_info:B";
constexpr auto analyzeFields =
    "sizeof_hdr:i data_type:10s db_name:18s extents:i session_error:h regular:1s :1s dim:8h vox_units:4s cal_units:8s "
    ":h datatype:h bitpix:h :h pixdim:8f vox_offset:f funused1:f funused2:f funused3:f cal_max:f cal_min:f "
    "compressed:f verified:f glmax:i glmin:i descrip:80s aux_file:24s orient:B originator:5h generated:10s scannum:10s "
    "patient_id:10s exp_date:10s exp_time:10s :3s views:i vols_added:i start_field:i field_skip:i omax:i omin:i smax:i "
    "smin:i";
constexpr auto mghFields =
    "version:i width:i height:i depth:i nframes:i type:i dof:i goodRASFlag:h spacing:3f x_ras:3f "
    "y_ras:3f z_ras:3f c_ras:3f";
constexpr auto mrcFields =
    "nx:i ny:i nz:i mode:i nxstart:i nystart:i nzstart:i mx:i my:i mz:i cella:3f cellb:3f mapc:i mapr:i maps:i dmin:f "
    "dmax:f dmean:f ispg:i nsymbt:i :8s exttyp:4s nversion:i :84s origin:3f map:4s machst:4B rms:f nlabl:i label1:80s "
    "label2:80s label3:80s label4:80s label5:80s label6:80s label7:80s label8:80s label9:80s label10:80s";

QString meaningOfNiftiCode(const QString& name, int code) {
    if (name == "datatype") return nifti_datatype_string(code);
    if (name == "intent_code" && code != 0) return nifti_intent_string(code);
    if (name == "slice_code" && code != 0) return nifti_slice_string(code);
    if (name.endsWith("form_code")) return nifti_xform_string(code);
    if (name != "xyzt_units") return {};
    return QString("%1, %2").arg(nifti_units_string(XYZT_TO_SPACE(code)), nifti_units_string(XYZT_TO_TIME(code)));
}

/// Moves `offset` past it.
QString textOfStoredNumber(const BinaryHeader& header, QChar type, qsizetype& offset) {
    const auto next = [&]<class T>(T) { return header.at<T>(std::exchange(offset, offset + qsizetype{sizeof(T)})); };
    switch (type.toLatin1()) {
    case 'B': return QString::number(next(quint8{}));
    case 'h': return QString::number(next(qint16{}));
    case 'i': return QString::number(next(qint32{}));
    case 'q': return QString::number(next(qint64{}));
    case 'f': return QString::number(next(float{}), 'g', 7);
    default: return QString::number(next(double{}), 'g', QLocale::FloatingPointShortest);
    }
}

void addStruct(HeaderList& list, const BinaryHeader& header, const QString& fields) {
    qsizetype offset = 0;
    for (const QString& field : fields.split(' ')) {
        const QString name = field.section(':', 0, 0);
        const int count = std::max(field.section(':', 1).chopped(1).toInt(), 1);
        QStringList parts;
        if (field.back() == 's')
            parts.append(
                QString::fromUtf8(header.bytes.mid(std::exchange(offset, offset + count), count).split('\0').front()));
        else
            while (parts.size() < count) parts.append(textOfStoredNumber(header, field.back(), offset));
        if (const QString meaning = meaningOfNiftiCode(name, parts.front().toInt()); !meaning.isEmpty())
            parts.front() += " (" + meaning + ')';
        if (!name.isEmpty() && !(name.startsWith("label") && parts.front().trimmed().isEmpty()))
            list.addField(0, name, parts.join(", "));
    }
}

} // namespace

bool addBinaryHeader(HeaderList& list, const StorePath& file, const std::string& format) {
    if (format == "mgh") {
        addStruct(list, {firstBytes(file), true}, mghFields);
    } else if (format == "mrc") {
        BinaryHeader header{firstBytes(file)};
        // Old files have no machine stamp. The mode and the first axis are small numbers in the right order.
        header.bigEndian = header.at<quint32>(12) > 0xffff || header.at<quint32>(64) > 0xffff;
        addStruct(list, header, mrcFields);
    } else if (format == "analyze" || format.starts_with("nifti")) {
        const QByteArray bytes = firstBytes(niftiHeaderBeside(file).value_or(file));
        if (const std::optional<NiftiHeader> parsed = parseNiftiHeader(bytes, true))
            addStruct(
                list, {bytes, parsed->bigEndian},
                std::array{analyzeFields, nifti1Fields, nifti2Fields}.at(static_cast<std::size_t>(parsed->version)));
    } else {
        return false;
    }
    return true;
}

} // namespace voxray
