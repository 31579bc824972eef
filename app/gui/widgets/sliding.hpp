#pragma once

#include "app/gui/document.hpp"

#include <QSlider>

namespace voxray {

/// Calls `moved` with each new position, and a transaction that lasts for one drag.
inline void onSliding(QSlider& slider, Document& document, const QString& name,
                      const std::function<void(const Transaction& sliding, int position)>& moved) {
    const auto sliding = std::make_shared<Transaction>(document, name);
    for (const auto signal : {&QSlider::sliderPressed, &QSlider::sliderReleased})
        QObject::connect(&slider, signal, &slider, [=, &document] { *sliding = {document, name}; });
    QObject::connect(&slider, &QSlider::valueChanged, &slider, [=](int position) { moved(*sliding, position); });
}

} // namespace voxray
