#pragma once

#include "app/options/values.hpp"
#include "render/scene/scene.hpp"

// What ties a control to a part of the scene.
namespace voxray {

/// Something that follows from the scene and its selected layer.
template <class Value> using Reading = std::function<Value(const Scene&, const Layer&)>;

template <class Value> struct Binding {
    Reading<Value> get;
    std::function<void(Scene&, Layer&, const Value&)> set;
};

/// Binds a member, or a member's member.
template <class Value, class... Path> Binding<Value> inScene(Path... path) {
    return {[=](const Scene& scene, const Layer&) { return (scene.*....*path); },
            [=](Scene& scene, Layer&, const Value& value) { (scene.*....*path) = value; }};
}

template <class Value, class... Path> Binding<Value> inLayer(Path... path) {
    return {[=](const Scene&, const Layer& layer) { return (layer.*....*path); },
            [=](Scene&, Layer& layer, const Value& value) { (layer.*....*path) = value; }};
}

/// How a number is shown and entered.
struct Scale {
    ValueRange slid{0, 1}; ///< what its slider covers; more can be typed
    Bounds allowed;
    QString unit;
    bool isLogarithmic = false;
    bool isLevel = false; ///< one of the layer's values, so it can be typed in σ
};

/// The scale of a layer's own values, without the few wild ones that would squeeze the rest into one end.
Scale levelsOf(const Scene& scene, const Layer& layer);
Scale coordinatesOf(const Scene& scene, const Layer& layer);
Scale anglesOf(const Scene& scene, const Layer& layer);
Reading<Scale> constantly(const Scale& scale);

/// The pattern with each number from 1 to `count`, for a list's entries.
QStringList numbered(const QString& pattern, std::size_t count);

} // namespace voxray
