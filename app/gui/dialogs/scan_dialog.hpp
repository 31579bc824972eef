#pragma once

#include "app/gui/dialogs/scan_preview.hpp"
#include "app/scans/scan_search.hpp"

#include <QDialog>
#include <QFuture>
#include <QThreadPool>
#include <QTimer>

class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QLabel;

namespace voxray {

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
    void addCorrectionRows();
    QWidget* addPath(const char* id, const QString& title, const QString& path,
                     const std::function<void(const QStringList&)>& chosen);
    QWidget* addFlagPath(const char* flag, const QString& title);
    QWidget* addFlagText(const char* flag, const QString& title, const QString& hint);
    void addFlagSwitch(const char* flag, const QString& title, bool isInverse);

    /// Null takes the flag away.
    void setFlag(const QString& flag, const QString& text);
    void previewSoon();
    void preview();
    void showSlice(const ScanSlice& slice);

    ScanFiles files_;
    std::shared_ptr<ScanPreview> previewer_;
    QFormLayout* form_;
    QLabel* picture_;
    QLabel* summary_;
    QComboBox* geometryKind_ = nullptr;
    QDoubleSpinBox* centre_ = nullptr;
    QPushButton* start_ = nullptr;
    QTimer rest_;
    QFuture<void> previewing_;
    QThreadPool pool_;
};

} // namespace voxray
