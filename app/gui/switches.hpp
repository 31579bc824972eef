#pragma once

#include "render/scene/scene.hpp"

#include <QObject>

// Choices that the menus offer, and a panel or a dialog too.
namespace voxray {

struct OverlaySwitch {
    const char* id;
    QString title;
    bool Overlays::*member;
};

inline std::vector<OverlaySwitch> overlaySwitches() {
    return {{"scaleBar", QObject::tr("Scale Bar"), &Overlays::scaleBar},
            {"colourBar", QObject::tr("Colour Bar"), &Overlays::colourBar},
            {"orientation", QObject::tr("Orientation"), &Overlays::orientation},
            {"crosshair", QObject::tr("Crosshair"), &Overlays::crosshair},
            {"layerNames", QObject::tr("Layer Names"), &Overlays::layerNames},
            {"timeStamp", QObject::tr("Time Stamp"), &Overlays::timeStamp}};
}

/// In the order of `Layout`.
inline QStringList layoutTitles() {
    return {QObject::tr("3D View"),         QObject::tr("Axial Slice"),    QObject::tr("Coronal Slice"),
            QObject::tr("Sagittal Slice"),  QObject::tr("All Four Views"), QObject::tr("Curve, 3D and Unrolled"),
            QObject::tr("Unrolled Surface")};
}

/// In the order of `Mode`.
inline QStringList modeTitles() {
    return {QObject::tr("Volume"),  QObject::tr("Maximum (MIP)"), QObject::tr("Minimum (MinIP)"),
            QObject::tr("Average"), QObject::tr("Isosurface"),    QObject::tr("Cinematic")};
}

} // namespace voxray
