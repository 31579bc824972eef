#include "app/formats/readers/hdf5/hdf5_links.hpp"

#include "app/formats/text.hpp"

namespace voxray {

using FilePath = std::filesystem::path;

Hdf5Links::Hdf5Links(const QByteArray& encodedPath) {
    std::error_code ignored;
    const FilePath given = std::filesystem::absolute(encodedPath.toStdString(), ignored);
    opened_ = std::filesystem::weakly_canonical(given.parent_path(), ignored) / given.filename();
    realFolder_ = std::filesystem::weakly_canonical(given, ignored).parent_path();
}

bool Hdf5Links::isInside(const FilePath& path) const {
    const auto isBelow = [&](const FilePath& folder) {
        return !folder.empty() && std::ranges::mismatch(folder, path).in1 == folder.end();
    };
    return isBelow(opened_.parent_path()) || isBelow(realFolder_);
}

hid_t Hdf5Links::fileAt(const FilePath& path) {
    if (const auto known = files_.find(path); known != files_.end()) return known->second;
    // A scan may have a file for each frame, and a process only so many. An open object keeps its own file open.
    constexpr std::size_t mostOpen = 64;
    if (files_.size() == mostOpen) files_.clear();
    const hid_t file = files_.emplace(path, openHdf5File(QByteArray::fromStdString(path.string()))).first->second;
    if (path != opened_) linked_.insert(path);
    return file;
}

Hdf5Handle Hdf5Links::open(const Hdf5Place& place) {
    return Hdf5Handle(H5Oopen(fileAt(place.file), place.path.isEmpty() ? "/" : place.path.constData(), H5P_DEFAULT));
}

Hdf5Place Hdf5Links::rootOfNamed(const QByteArray& name, const FilePath& holder) {
    const std::string subject = "leads to the file " + inQuotes(name);
    const auto rootOf = [&](const FilePath& file) {
        try {
            fileAt(file);
        } catch (const Error& error) {
            throw Error(error.notice().about(subject));
        }
        return Hdf5Place{file, {}};
    };
    std::error_code ignored;
    const FilePath stated = FilePath(QByteArray(name).replace('\\', '/').toStdString()).lexically_normal();
    FilePath outside;
    for (const FilePath& from : {holder, std::filesystem::weakly_canonical(holder, ignored)}) {
        const FilePath file = (from.parent_path() / stated).lexically_normal();
        if (!is_regular_file(file, ignored)) continue;
        if (isInside(file)) return rootOf(file);
        outside = file;
    }

    // Files that were copied together keep the paths of the machine that wrote them.
    std::vector<FilePath> endings;
    const FilePath parts = stated.relative_path();
    if (stated.is_absolute() || name.mid(1, 1) == ":" || (!parts.empty() && *parts.begin() == ".."))
        for (const FilePath& part : parts) {
            if (part == "..") continue;
            endings.push_back(holder.parent_path());
            for (FilePath& ending : endings) ending /= part;
            if (endings.size() > 32) endings.erase(endings.begin());
        }
    for (const FilePath& file : endings) {
        // A namesake is not the file: raw and processed data, or two runs, often differ only in their folders.
        const bool isIt = outside.empty() ? is_regular_file(file, ignored) && !equivalent(file, holder, ignored) &&
                                                statedNames_.try_emplace(file, stated).first->second == stated
                                          : equivalent(file, outside, ignored);
        if (isIt) return rootOf(file);
    }
    if (!outside.empty())
        throw Error(subject + ", which lies outside this file's folder; put a symbolic link to it, or to a folder "
                              "above it, beside this file");
    throw MissingLinkTarget(subject + ", which is missing; copy that file too");
}

Hdf5Place Hdf5Links::follow(Hdf5Place from, const QByteArray& path) {
    QByteArrayList steps;
    const auto turnTo = [&](const QByteArray& target) {
        if (target.startsWith('/')) from.path.clear();
        steps = target.split('/') + steps;
    };
    turnTo(path);
    for (int linksLeft = 32; !steps.isEmpty();) {
        const QByteArray step = steps.takeFirst();
        if (step.isEmpty() || step == ".") continue;
        const QByteArray next = from.path + '/' + step;
        const hid_t file = fileAt(from.file);
        H5L_info_t link{};
        if (H5Lget_info(file, next.constData(), &link, H5P_DEFAULT) < 0)
            throw MissingLinkTarget("leads to " + inQuotes(next) + " in " +
                                    inQuotes(from.file.filename().string().c_str()) +
                                    ", which is missing; copy or export the file again");
        if (link.type == H5L_TYPE_HARD) {
            from.path = next;
            continue;
        }
        if (--linksLeft < 0) throw Error("leads into a loop of links; export the file again");
        constexpr std::size_t longestTarget = 1 << 16;
        if ((link.type != H5L_TYPE_SOFT && link.type != H5L_TYPE_EXTERNAL) || link.u.val_size > longestTarget)
            throw Error("leads to a link of an unknown kind; export the file again");
        QByteArray value(static_cast<qsizetype>(link.u.val_size), '\0');
        checked(H5Lget_val(file, next.constData(), value.data(), link.u.val_size, H5P_DEFAULT));
        const char* target = value.constData();
        if (link.type == H5L_TYPE_EXTERNAL) {
            const char* fileName = nullptr;
            checked(H5Lunpack_elink_val(value.constData(), link.u.val_size, nullptr, &fileName, &target));
            from = rootOfNamed(fileName, from.file);
        }
        turnTo(target);
    }
    return from;
}

} // namespace voxray
