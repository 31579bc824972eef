#pragma once

#include "app/gui/dialogs/scan_preview.hpp"
#include "app/project/scans/scan_search.hpp"

#include <QDialog>
#include <QFuture>
#include <QThreadPool>
#include <QTimer>

class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QLabel;

namespace voxray {

class NumberSlider;

/// The settings of a reconstruction, beside a slice that follows them.
class ScanDialog : public QDialog {
    Q_OBJECT

public:
    ScanDialog(ScanFiles files, DeviceSupply device, QWidget& window);
    ~ScanDialog() override { previewing_.cancel(); }

    const ScanFiles& files() const { return files_; }

private:
    void addFileRows();
    /// Whether the projections' file has the whole scan, which the rows then say.
    bool showOwnParts();
    void addGeometryRows();
    void addAxisRows();
    void addCorrectionRows();
    void addMethodRows();
    QWidget* addPath(const QString& id, const QString& title, const QString& path,
                     const std::function<void(const QStringList&)>& chosen);
    // Each adds the row of a declared setting.
    QWidget* addPathOf(const QString& name);
    QWidget* addText(const QString& name, const QString& hint);
    void addSwitch(const QString& name);
    QComboBox* addChoice(const QString& name);
    QDoubleSpinBox* spinBoxOf(const QString& name, double step);
    void cancelPreview();
    void previewSoon();
    void preview();
    void showOutline(const ScanOutline& outline);
    void showFailure(const QString& message);

    ScanFiles files_;
    QMap<QString, QString> mistakes_; ///< what is wrong with the text in a setting's row
    std::shared_ptr<ScanPreview> previewer_;
    QFormLayout* form_ = nullptr; ///< that rows are being added to
    QLabel* picture_;
    QLabel* summary_;
    QComboBox* geometryKind_ = nullptr;
    QDoubleSpinBox* centre_ = nullptr;
    QDoubleSpinBox* tilt_ = nullptr;
    QComboBox* method_ = nullptr;
    std::function<void(Method)> showRowsOf_;
    NumberSlider* slice_;
    int slices_ = 0; ///< none before the first outline
    QPushButton* start_ = nullptr;
    QTimer rest_;
    QFuture<void> previewing_;
    bool awaitsAnswer_ = false;
    bool isIterating_ = false; ///< whether that is what the preview does
    QThreadPool pool_;
};

} // namespace voxray
