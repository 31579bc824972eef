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
    QWidget* addPath(const QString& id, const QString& title, const QString& path,
                     const std::function<void(const QStringList&)>& chosen);
    // Each adds the row of a declared setting.
    QWidget* addPathOf(const QString& name);
    QWidget* addText(const QString& name, const QString& hint);
    void addSwitch(const QString& name);
    void addChoice(const QString& name);
    void previewSoon();
    void preview();
    void showSlice(const ScanSlice& slice);

    ScanFiles files_;
    QMap<QString, QString> mistakes_; ///< what is wrong with the text in a setting's row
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
