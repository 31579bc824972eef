#include "app/formats/readers/hdf5/hdf5_file.hpp"

#include "app/formats/bytes/input_file.hpp"
#include "app/formats/text.hpp"

namespace voxray {

std::string Hdf5Object::subject() const {
    return (isBrokenLink ? "its link " : "its dataset ") + inQuotes(path);
}

void Hdf5Object::requireReadable() const {
    if (!obstacle.isEmpty()) throw Error(obstaclesOf({this}));
}

void Hdf5Object::warnOfFilling(Notices& warnings) const {
    if (isUnwritten) warnings.emplace_back("its dataset was never written, so all voxels have the fill value");
    if (hasGaps)
        warnings.emplace_back("its virtual dataset names no source for some voxels, which have the fill value");
}

const Hdf5Object* Hdf5Outline::find(const QByteArray& objectPath) const {
    auto found = objects.find({});
    for (const QByteArray& step : objectPath.split('/')) {
        if (found == objects.end() || found->second.isBrokenLink) break;
        if (step.isEmpty()) continue;
        const QByteArray next = found->first + '/' + step;
        const auto alias = aliases.find(next);
        found = objects.find(alias == aliases.end() ? next : alias->second);
    }
    return found == objects.end() ? nullptr : &found->second;
}

QJsonValue Hdf5Outline::attribute(const QByteArray& objectPath, const QString& name) const {
    const Hdf5Object* const object = find(objectPath);
    return object == nullptr ? QJsonValue() : object->attributes[name];
}

void Hdf5Outline::requireUnbroken(const QByteArray& objectPath) const {
    if (const Hdf5Object* object = find(objectPath); object != nullptr && object->isBrokenLink)
        object->requireReadable();
}

QByteArrayList Hdf5Outline::membersOf(const QByteArray& groupPath) const {
    requireUnbroken(groupPath);
    const Hdf5Object* const group = find(groupPath);
    return group == nullptr ? QByteArrayList() : group->members;
}

// The signature may follow a block of the user's, such as MATLAB's header, of 512 bytes or twice that, and so on.
bool isHdf5(const StorePath& path) {
    const QByteArray signature = "\x89HDF\r\n\x1a\n";
    InputFile file(path);
    for (std::int64_t offset = 0; offset < file.size(); offset = std::max<std::int64_t>(2 * offset, 512)) {
        file.seek(offset);
        if (file.read(signature.size()) == signature) return true;
    }
    return false;
}

std::string obstaclesOf(const std::vector<const Hdf5Object*>& objects) {
    constexpr qsizetype mostNamed = 4;
    QStringList told;
    std::string causes;
    for (const Hdf5Object* object : objects) {
        if (told.size() == mostNamed || told.contains(object->obstacle)) continue;
        causes += (told.isEmpty() ? "" : ", and ") + object->subject() + ' ' +
                  object->obstacle.section("; ", 0, -2).toStdString();
        told.append(object->obstacle);
    }
    return causes + "; " + told.value(0).section("; ", -1).toStdString();
}

} // namespace voxray
