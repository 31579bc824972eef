#pragma once

#include <QLineEdit>

namespace voxray {

/// Shows a number with its unit, and hands on what is typed. The receiver reads it, since only it knows what "3σ"
/// means.
class NumberEdit : public QLineEdit {
    Q_OBJECT

public:
    NumberEdit();

    /// With enough digits to tell a change of `fineness`.
    void setValue(double value, double fineness, const QString& unit = {});
    QSize sizeHint() const override;

signals:
    /// Without the unit.
    void typed(const QString& text);

private:
    QString shown_;
    QString unit_;
};

} // namespace voxray
