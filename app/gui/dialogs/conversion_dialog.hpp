#pragma once

#include "app/project/operations/convert.hpp"
#include "app/project/project.hpp"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace voxray {

class LengthsEdit;
struct Writer;

/// Asks for the format that a layer is to be saved in, and for any change of its type, extent or spacing.
class ConversionDialog : public QDialog {
    Q_OBJECT

public:
    ConversionDialog(const Project& project, std::size_t index, QWidget* parent);

    const Writer& writer() const;
    Conversion conversion() const;
    bool dropsHiddenLabels() const;
    /// Where labels go that are saved into their OME-Zarr image. Empty for other formats.
    QString pathInImage() const;

private:
    void showOutcome();

    /// What the chosen format does with the labels' image. Throws `Error` if it cannot be saved so.
    QString remarkOnImage() const;

    VolumeInfo volume_;
    std::vector<const Writer*> writers_; ///< as they are offered
    QString seriesName_;                 ///< of the DICOM series under the labels, if any
    QString zarrImage_;                  ///< the path of the OME-Zarr image under them, if any
    QLineEdit* nameInImage_;
    QComboBox* format_;
    QComboBox* type_;
    std::array<QSpinBox*, 3> first_{};
    std::array<QSpinBox*, 3> last_{};
    LengthsEdit* spacing_;
    QCheckBox* nearest_;
    QCheckBox* onlyShown_;
    QLabel* outcome_;
    QPushButton* save_ = nullptr;
};

} // namespace voxray
