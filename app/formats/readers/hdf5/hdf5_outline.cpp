#include "app/formats/isolation/serialised.hpp"
#include "app/formats/limits.hpp"
#include "app/formats/readers/hdf5/hdf5_dataset.hpp"
#include "app/formats/readers/hdf5/hdf5_file.hpp"

#include <QFile>
#include <QJsonArray>
#include <QRegularExpression>
#include <QSet>
#include <QStringDecoder>

#include <deque>

namespace voxray {
namespace {

enum class OutlinePart { Object, Alias, File };

QByteArray messageOfObject(const Hdf5Object& object) {
    return serialised(OutlinePart::Object, object.path, object.attributes, object.members, object.shape,
                      object.chunkShape, object.type, object.isUnwritten, object.hasGaps, object.isBrokenLink,
                      object.obstacle);
}

void addToOutline(const QByteArray& message, Hdf5Outline& outline) {
    if (message.isEmpty()) return;
    QDataStream stream(message);
    OutlinePart part{};
    QByteArray path;
    stream >> part >> path;
    if (part == OutlinePart::File) outline.files.append(QFile::decodeName(path));
    if (part == OutlinePart::Alias) stream >> outline.aliases[path];
    if (part != OutlinePart::Object) return;
    Hdf5Object& object = outline.objects[path] = {path};

    stream >> object.attributes >> object.members >> object.shape >> object.chunkShape >> object.type >>
        object.isUnwritten >> object.hasGaps >> object.isBrokenLink >> object.obstacle;
}

/// Older programs on Windows write Latin-1.
QString decodedHdf5Text(const QByteArray& bytes) {
    QStringDecoder utf8(QStringDecoder::Utf8, QStringDecoder::Flag::Stateless);
    const QString text = utf8(bytes);
    return utf8.hasError() ? QString::fromLatin1(bytes) : text;
}

using Hdf5Reading = std::function<void(hid_t type, void* into)>;

QJsonArray textsOf(hid_t type, std::size_t count, const Hdf5Reading& read) {
    QJsonArray texts;
    if (checked(H5Tis_variable_str(type)) > 0) {
        std::vector<char*> pointers(count);
        read(type, pointers.data());
        for (char* const text : pointers) {
            texts.append(decodedHdf5Text(text));
            H5free_memory(text);
        }
        return texts;
    }
    const auto width = static_cast<qsizetype>(H5Tget_size(type));
    QByteArray bytes(width * static_cast<qsizetype>(count), '\0');
    read(type, bytes.data());
    // Imaris writes a text as a list of letters.
    if (width == 1) return {decodedHdf5Text(bytes.constData())};
    for (qsizetype at = 0; at < bytes.size(); at += width)
        texts.append(decodedHdf5Text(bytes.mid(at, width).constData()));
    return texts;
}

/// An empty list for anything but short texts and numbers.
QJsonArray shortValuesOf(hid_t type, hid_t space, const Hdf5Reading& read) {
    constexpr std::size_t mostBytes = 1 << 16;
    const auto count = static_cast<std::size_t>(checked(H5Sget_simple_extent_npoints(space)));
    if (count == 0 || count > mostBytes || count * H5Tget_size(type) > mostBytes) return {};
    const H5T_class_t kind = H5Tget_class(type);
    if (kind == H5T_STRING) return textsOf(type, count, read);
    if (kind != H5T_INTEGER && kind != H5T_FLOAT) return {};
    std::vector<double> numbers(count);
    read(H5T_NATIVE_DOUBLE, numbers.data());
    QJsonArray values;
    for (const double number : numbers) values.append(number);
    return values;
}

QJsonObject attributesOf(hid_t object, const QSet<QString>& wanted) {
    QStringList present;
    const H5A_operator2_t noteName = [](hid_t, const char* name, const H5A_info_t*, void* names) {
        static_cast<QStringList*>(names)->append(name);
        return 0;
    };
    checked(H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, noteName, &present));
    QJsonObject attributes;
    for (const QString& name : present) {
        if (!wanted.contains(name) && !wanted.contains(everyHdf5Attribute)) continue;
        const Hdf5Handle attribute(H5Aopen(object, name.toUtf8().constData(), H5P_DEFAULT));
        const QJsonArray values =
            shortValuesOf(Hdf5Handle(H5Aget_type(attribute)), Hdf5Handle(H5Aget_space(attribute)),
                          [&](hid_t type, void* into) { checked(H5Aread(attribute, type, into)); });
        attributes[name] = values.size() == 1 ? values.at(0) : values;
    }
    return attributes;
}

Extents extentsOf(const Hdf5Lengths& lengths) {
    Extents extents;
    for (const hsize_t length : lengths) extents.push_back(std::int64_t(std::min(length, hsize_t{1} << 60)));
    return extents;
}

/// The name of the function's structure differs between the library's versions.
template <class Info> haddr_t addressInFile(herr_t (*describe)(hid_t, Info*, unsigned), hid_t object) {
    Info info{};
    checked(describe(object, &info, H5O_INFO_BASIC));
    return info.addr;
}

/// Passes each object once, whatever loops the links make. Hard links come first, so an object has its own name.
class OutlineWalk {
public:
    OutlineWalk(const QByteArray& encodedPath, const Hdf5OutlineRequest& request, const MessageSink& send)
        : links_(encodedPath), attributeNames_(request.attributeNames.begin(), request.attributeNames.end()),
          groupAttribute_(request.groups.attribute),
          groupPattern_(request.groups.pathPattern, QRegularExpression::CaseInsensitiveOption), send_(send) {}

    void run() {
        visit({}, links_.root());
        for (; !postponed_.empty(); postponed_.pop_front()) {
            const auto& [path, group] = postponed_.front();
            std::optional<Hdf5Place> target;
            try {
                target = links_.follow(group, path.mid(path.lastIndexOf('/') + 1));
            } catch (const Error& error) {
                send_(messageOfObject({.path = path, .isBrokenLink = true, .obstacle = error.what()}));
            }
            if (target) visit(path, *target);
        }
        for (const std::filesystem::path& file : links_.linkedFiles())
            send_(serialised(OutlinePart::File, QByteArray::fromStdString(file.string())));
    }

private:
    bool enters(const Hdf5Object& group) const {
        return group.attributes.contains(groupAttribute_) || QString::fromUtf8(group.path).contains(groupPattern_);
    }

    void visit(const QByteArray& path, const Hdf5Place& place) {
        const Hdf5Handle id = links_.open(place);
        const std::pair identity(place.file, addressInFile(H5Oget_info2, id));
        if (const auto known = paths_.find(identity); known != paths_.end())
            return send_(serialised(OutlinePart::Alias, path, known->second));
        Hdf5Object object{path, attributesOf(id, attributeNames_)};
        const bool isGroup = H5Iget_type(id) == H5I_GROUP;
        if (isGroup && path.count('/') == 1 && !enters(object)) return;
        paths_[identity] = path;
        if (H5Iget_type(id) == H5I_DATASET) describeDataset(id, place, object);
        const Members members = isGroup ? membersOfGroup(id, path) : Members();
        for (const auto& [name, isHard] : members) object.members.append(name);
        send_(messageOfObject(object));
        for (const auto& [name, isHard] : members) {
            if (isHard)
                visit(path + '/' + name, {place.file, place.path + '/' + name});
            else
                postponed_.emplace_back(path + '/' + name, place);
        }
    }

    using Members = std::vector<std::pair<QByteArray, bool>>;

    Members membersOfGroup(hid_t group, const QByteArray& path) {
        const auto note = [](hid_t, const char* name, const auto* link, void* data) -> herr_t {
            Members& members = *static_cast<Members*>(data);
            members.emplace_back(name, link->type == H5L_TYPE_HARD);
            return std::ssize(members) > limits::arraysAndGroups;
        };
        Members members;
        checked(H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, note, &members));
        linkCount_ += std::ssize(members);
        if (linkCount_ > limits::arraysAndGroups || (!members.empty() && path.count('/') >= limits::groupNesting))
            throw Error("it is over the limit of " + std::to_string(limits::arraysAndGroups) +
                        " datasets and groups, " + std::to_string(limits::groupNesting) +
                        " deep; copy the dataset to a file of its own with h5copy");
        return members;
    }

    void describeDataset(hid_t id, const Hdf5Place& place, Hdf5Object& object) {
        const std::optional<ElementType> type = elementTypeOf(Hdf5Handle(H5Dget_type(id)));
        if (!type) return;
        object.type = *type;
        try {
            const Hdf5Dataset dataset(links_, place);
            object.shape = extentsOf(dataset.shape());
            if (object.shape.empty()) object.shape = {H5Sget_simple_extent_npoints(dataset.space())};
            const Hdf5Dataset::Storage storage = dataset.examine([&] { send_({}); }); // a sign of life
            object.chunkShape = extentsOf(storage.chunkShape);
            object.isUnwritten = storage.isUnwritten;
            object.hasGaps = storage.hasGaps;
        } catch (const Error& error) {
            object.obstacle = error.what();
        }
    }

    Hdf5Links links_;
    QSet<QString> attributeNames_;
    QString groupAttribute_;
    QRegularExpression groupPattern_;
    const MessageSink& send_;
    std::map<std::pair<std::filesystem::path, haddr_t>, QByteArray> paths_;
    std::deque<std::pair<QByteArray, Hdf5Place>> postponed_; ///< other links, each with its group
    std::int64_t linkCount_ = 0;
};

} // namespace

void answerHdf5(const QByteArray& encodedPath, const Hdf5OutlineRequest& request, const MessageSink& send) {
    OutlineWalk(encodedPath, request, send).run();
}

Hdf5Outline outlineHdf5(const StorePath& path, const QStringList& attributeNames, const Progress& progress,
                        const Hdf5GroupFilter& groups) {
    Hdf5Outline outline{path, std::make_shared<Hdf5Worker>(path), {path.key}};
    const auto receive = [&](const QByteArray& message) { addToOutline(message, outline); };
    outline.worker->ask(Hdf5OutlineRequest{attributeNames, groups}, receive, [&] { report(progress, 0); });
    return outline;
}

void answerHdf5(const QByteArray& encodedPath, const Hdf5TextsRequest& request, const MessageSink& send) {
    Hdf5Links links(encodedPath);
    const Hdf5Place place = links.follow(links.root(), request.dataset);
    if (H5Iget_type(links.open(place)) != H5I_DATASET) return;
    const Hdf5Dataset opened(links, place);
    const Hdf5Handle all = opened.space();
    const auto read = [&](hid_t type, void* into) { opened.read(type, all, all, into); };
    for (const QJsonValue text : shortValuesOf(opened.storedType(), all, read)) send(text.toString().toUtf8());
}

QStringList readHdf5Texts(const Hdf5Outline& outline, const Hdf5Object& dataset) {
    if (!dataset.shape.empty() || !dataset.obstacle.isEmpty()) return {};
    QStringList texts;
    const auto receive = [&](const QByteArray& text) { texts.append(text); };
    outline.worker->ask(Hdf5TextsRequest{dataset.path}, receive, [] {});
    return texts;
}

} // namespace voxray
