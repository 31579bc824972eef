#pragma once

#include "app/project/project.hpp"
#include "app/project/settings/setting.hpp"

// What ties a control to a part of the project.
namespace voxray {

/// Something that follows from the project and its selected layer.
template <class Value> using Reading = std::function<Value(const Project&, const Layer&)>;

template <class Value> struct Binding {
    Reading<Value> get;
    std::function<void(Project&, Layer&, const Value&)> set;
};

/// How a number is shown and entered.
struct Scale {
    ValueRange slid{0, 1}; ///< what its slider covers; more can be typed
    Bounds allowed;
    QString unit;
    bool isLogarithmic = false;
    bool isLevel = false; ///< one of the layer's values, so it can be typed in σ
};

/// The scale of a layer's own values, without the few wild ones that would squeeze the rest into one end.
Scale levelsOf(const Project& project, const Layer& layer);
Scale coordinatesOf(const Project& project, const Layer& layer);
/// The setting must outlive it.
Reading<Scale> scaleOf(const Declaration& setting);
Reading<Scale> constantly(const Scale& scale);

/// The pattern with each number from 1 to `count`, for a list's entries.
QStringList numbered(const QString& pattern, std::size_t count);

} // namespace voxray
