#include "app/formats/limits.hpp"
#include "app/formats/readers/arrays/array_axes.hpp"
#include "app/formats/readers/hdf5/hdf5_file.hpp"
#include "app/formats/readers/hdf5/hdf5_library.hpp"
#include "app/formats/text.hpp"

#include <QDataStream>
#include <QFile>
#include <QJsonArray>

namespace voxray {
namespace {

QByteArray messageOf(const Hdf5Object& object) {
    const auto listOf = [](const Extents& numbers) { return QList<qint64>(numbers.begin(), numbers.end()); };
    QByteArray message;
    QDataStream stream(&message, QIODevice::WriteOnly);
    stream << object.path << object.attributes << listOf(object.shape) << listOf(object.chunkShape) << object.type
           << object.isUnwritten << object.obstacle;
    return message;
}

Hdf5Object objectOf(const QByteArray& message) {
    Hdf5Object object;
    QList<qint64> shape, chunkShape;
    QDataStream stream(message);
    stream >> object.path >> object.attributes >> shape >> chunkShape >> object.type >> object.isUnwritten >>
        object.obstacle;
    object.shape.assign(shape.begin(), shape.end());
    object.chunkShape.assign(chunkShape.begin(), chunkShape.end());
    return object;
}

QJsonArray textsOf(hid_t attribute, hid_t type, std::size_t count) {
    QJsonArray texts;
    if (checked(H5Tis_variable_str(type)) > 0) {
        std::vector<char*> pointers(count);
        checked(H5Aread(attribute, type, pointers.data()));
        for (char* const text : pointers) {
            texts.append(QString::fromUtf8(text));
            H5free_memory(text);
        }
        return texts;
    }
    const auto width = static_cast<qsizetype>(H5Tget_size(type));
    QByteArray bytes(width * static_cast<qsizetype>(count), '\0');
    checked(H5Aread(attribute, type, bytes.data()));
    // Imaris writes a text as a list of letters.
    if (width == 1) return {QString::fromUtf8(bytes.constData())};
    for (qsizetype at = 0; at < bytes.size(); at += width)
        texts.append(QString::fromUtf8(bytes.mid(at, width).constData()));
    return texts;
}

/// An empty list for anything but short texts and numbers.
QJsonValue valueOf(hid_t attribute) {
    constexpr std::size_t mostBytes = 1 << 16;
    const Hdf5Handle type(H5Aget_type(attribute));
    const auto count =
        static_cast<std::size_t>(checked(H5Sget_simple_extent_npoints(Hdf5Handle(H5Aget_space(attribute)))));
    QJsonArray values;
    if (count == 0 || count > mostBytes || count * H5Tget_size(type) > mostBytes) return values;
    const H5T_class_t kind = H5Tget_class(type);
    if (kind == H5T_STRING) values = textsOf(attribute, type, count);
    if (kind == H5T_INTEGER || kind == H5T_FLOAT) {
        std::vector<double> numbers(count);
        checked(H5Aread(attribute, H5T_NATIVE_DOUBLE, numbers.data()));
        for (const double number : numbers) values.append(number);
    }
    return values.size() == 1 ? values.at(0) : values;
}

QJsonObject attributesOf(hid_t object, const QStringList& wanted) {
    QStringList present;
    const H5A_operator2_t noteName = [](hid_t, const char* name, const H5A_info_t*, void* names) {
        static_cast<QStringList*>(names)->append(name);
        return 0;
    };
    checked(H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, noteName, &present));
    QJsonObject attributes;
    for (const QString& name : present)
        if (wanted.contains(name))
            attributes[name] = valueOf(Hdf5Handle(H5Aopen(object, name.toUtf8().constData(), H5P_DEFAULT)));
    return attributes;
}

QString missingFilterOf(hid_t creation) {
    for (int index = 0; index < checked(H5Pget_nfilters(creation)); ++index) {
        char name[64] = {};
        const H5Z_filter_t filter =
            checked(H5Pget_filter2(creation, index, nullptr, nullptr, nullptr, sizeof name - 1, name, nullptr));
        if (H5Zfilter_avail(filter) <= 0)
            return QString("needs the filter %1 (number %2), which is not installed; put its plugin in "
                           "HDF5_PLUGIN_PATH, or save the file with gzip")
                .arg(QString::fromStdString(inQuotes(name)), QString::number(filter));
    }
    return {};
}

Extents extentsOf(std::span<const hsize_t> lengths) {
    Extents extents;
    for (const hsize_t length : lengths) extents.push_back(std::int64_t(std::min(length, hsize_t{1} << 60)));
    return extents;
}

void describeDataset(hid_t dataset, hsize_t fileBytes, Hdf5Object& object) {
    const Hdf5Handle storedType(H5Dget_type(dataset)), creation(H5Dget_create_plist(dataset));
    const std::optional<ElementType> type = elementTypeOf(storedType);
    if (!type) return;
    const H5D_layout_t layout = checked(H5Pget_layout(creation));
    // Asking a virtual dataset for its shape would open those files, and what is missing from them reads as zeros.
    if (layout == H5D_VIRTUAL || checked(H5Pget_external_count(creation)) > 0) {
        object.obstacle = "is kept in other files, which are not followed; join them with h5repack -l CONTI";
        return;
    }
    hsize_t lengths[H5S_MAX_RANK], mostLengths[H5S_MAX_RANK];
    const std::size_t rank =
        checked(H5Sget_simple_extent_dims(Hdf5Handle(H5Dget_space(dataset)), lengths, mostLengths));
    if (rank < 3 || rank > mostAxes) return;
    object.type = *type;
    object.shape = extentsOf({lengths, rank});
    object.obstacle = missingFilterOf(creation);

    const hsize_t storedBytes = H5Dget_storage_size(dataset);
    object.isUnwritten = storedBytes == 0;
    bool isSound = storedBytes <= fileBytes && std::equal(lengths, lengths + rank, mostLengths, std::less_equal());
    if (layout == H5D_CHUNKED) {
        isSound = isSound && H5Pget_chunk(creation, H5S_MAX_RANK, lengths) == static_cast<int>(rank);
        object.chunkShape = extentsOf({lengths, rank});
        isSound = isSound && productOf(object.chunkShape) > 0;
    } else if (!object.isUnwritten) {
        isSound = isSound && storedBytes / H5Tget_size(storedType) == static_cast<hsize_t>(productOf(object.shape));
    }
    if (!isSound) object.obstacle = "is damaged: its shape does not agree with its storage; copy or export it again";
}

struct Walk {
    QByteArrayList paths;
    const MessageSink& send;
};

/// Visiting objects rather than links passes each once, whatever loops the links make.
QByteArrayList objectPathsIn(hid_t file, const MessageSink& send) {
    const auto notePath = [](hid_t, const char* name, const auto*, void* data) -> herr_t {
        Walk& walk = *static_cast<Walk*>(data);
        walk.paths.append(qstrcmp(name, ".") == 0 ? QByteArray() : '/' + QByteArray(name));
        walk.send({}); // a sign of life
        return walk.paths.size() > limits::arraysAndGroups || walk.paths.last().count('/') > limits::groupNesting;
    };
    Walk walk{{}, send};
    if (checked(H5Ovisit2(file, H5_INDEX_NAME, H5_ITER_INC, notePath, &walk, H5O_INFO_BASIC)) > 0)
        throw Error("it is over the limit of " + std::to_string(limits::arraysAndGroups) + " datasets and groups, " +
                    std::to_string(limits::groupNesting) + " deep; copy the dataset to a file of its own with h5copy");
    return walk.paths;
}

} // namespace

Hdf5Outline outlineHdf5(const QString& path, const QStringList& attributeNames, const Progress& progress) {
    const QByteArray encodedPath = QFile::encodeName(path);
    const auto fileBytes = static_cast<hsize_t>(QFile(path).size());
    const auto sendObjects = [&](const MessageSink& send) {
        const Hdf5Handle file = openHdf5File(encodedPath);
        for (const QByteArray& objectPath : objectPathsIn(file, send)) {
            const Hdf5Handle id(H5Oopen(file, objectPath.isEmpty() ? "/" : objectPath.constData(), H5P_DEFAULT));
            Hdf5Object object{objectPath, attributesOf(id, attributeNames)};
            if (H5Iget_type(id) == H5I_DATASET) describeDataset(id, fileBytes, object);
            send(messageOf(object));
        }
    };
    Hdf5Outline outline;
    const auto add = [&](const QByteArray& message) {
        if (message.isEmpty()) return;
        const Hdf5Object object = objectOf(message);
        outline[object.path] = object;
    };
    runHdf5Job({sendObjects, add, [&] { report(progress, 0); }, hdf5Patience});
    return outline;
}

} // namespace voxray
