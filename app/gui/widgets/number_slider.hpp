#pragma once

#include "app/gui/panels/binding.hpp"

#include <QWidget>

class QSlider;

namespace voxray {

class NumberEdit;

inline constexpr int sliderPositions = 1000;

double valueAtPosition(const Scale& scale, int position);
int positionOfValue(const Scale& scale, double value);

/// A slider beside its number, which can also be typed. It is for values that are not the document's.
class NumberSlider : public QWidget {
    Q_OBJECT

public:
    /// Values are multiples of `step`.
    NumberSlider(Scale scale, double step, double value);

    double value() const { return value_; }
    /// Neither counts as a change.
    void setValue(double value);
    void setScale(Scale scale);

signals:
    void changed(double value);

private:
    void take(double value);

    Scale scale_;
    double step_;
    double value_ = 0;
    QSlider* bar_;
    NumberEdit* number_;
};

} // namespace voxray
