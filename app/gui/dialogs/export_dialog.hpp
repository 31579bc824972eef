#pragma once

#include "app/figure/figure.hpp"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QSpinBox;

namespace voxray {

/// Asks what to make of a scene: which picture or movie, how large, and with what on it.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    ExportDialog(Project project, const ExportOptions& start, QWidget* parent);

    /// With the layout, the overlays and the background that were chosen.
    const Project& project() const { return project_; }
    ExportOptions options() const;

signals:
    void copyChosen();

private:
    void addSizeRows(glm::ivec2 start);
    void addOverlayRow();
    std::optional<MovieKind> movie() const;
    void showKind();

    Project project_;
    QFormLayout* form_;
    QComboBox* kind_;
    QSpinBox* width_;
    QSpinBox* height_;
    QSpinBox* dotsPerInch_;
    QSpinBox* frames_;
    QSpinBox* rate_;
    QCheckBox* trims_;
    QCheckBox* antialias_;
    QCheckBox* keepsScene_;
    QCheckBox* keepsPaths_;
};

} // namespace voxray
