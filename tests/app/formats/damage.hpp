#pragma once

#include "tests/app/formats/support.hpp"

#include <random>

namespace voxray {

/// Cuts a good file anywhere before its last `spare` bytes, which must be refused, and changes bytes in it, which must
/// give a volume that can be read or a refusal. Returns what went wrong, if anything.
inline QString faultUnderDamage(const Folder& folder, const QString& name, const QByteArray& good,
                                qsizetype spare = 0) {
    const QString path = folder.write(name, good);
    if (QString refusal = refusalOf(path); !refusal.isEmpty()) return refusal;
    std::mt19937 random(20240607);
    const auto below = [&](qsizetype count) { return static_cast<qsizetype>(random() % count); };
    for (int round = 0; round < 60; ++round) {
        const qsizetype length = good.size() - spare - 1 - (round == 0 ? 0 : below(good.size() - spare));
        const QString refusal = refusalOf(folder.write(name, good.left(length)));
        if (!isOneLineAbout(path, refusal)) return QString("cut to %1 bytes: %2").arg(length).arg(refusal);

        QByteArray changed = good;
        for (int count = 0; count <= round % 3; ++count)
            changed[below(std::min<qsizetype>(good.size(), round % 2 ? 256 : good.size()))] =
                static_cast<char>(random());
        try {
            valuesOf(folder.open(name, changed));
        } catch (const Error& error) {
            if (!isOneLineAbout(path, error.what())) return error.what();
        }
    }
    return {};
}

} // namespace voxray
