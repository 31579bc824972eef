#include "app/gui/dialogs/series_dialog.hpp"

#include "app/gui/dialogs/dialog_parts.hpp"
#include "app/gui/task.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/project/operations/series.hpp"

#include <QListWidget>
#include <QPainter>
#include <QPushButton>
#include <QStyledItemDelegate>

namespace voxray {
namespace {

constexpr int seriesThumbnailSide = 84;

/// A thumbnail, and beside it what the series is called, what it holds and when it was made.
class SeriesDelegate : public QStyledItemDelegate {
public:
    SeriesDelegate(const std::vector<SeriesChoice>& choices, QObject* parent)
        : QStyledItemDelegate(parent), choices_(choices) {}

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
        return {0, seriesThumbnailSide + 12};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        painter->save();
        if (option.state.testFlag(QStyle::State_Selected)) painter->fillRect(option.rect, QColor(0x2b5276));
        const QRect square(option.rect.topLeft() + QPoint(6, 6), QSize(seriesThumbnailSide, seriesThumbnailSide));
        painter->fillRect(square, Qt::black);
        const auto thumbnail = index.data(Qt::DecorationRole).value<QImage>();
        painter->drawImage(
            QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter, thumbnail.deviceIndependentSize().toSize(), square),
            thumbnail);

        const SeriesChoice& series = choices_[index.row()];
        const qsizetype facts = series.description.isEmpty() ? -1 : series.label.indexOf(series.description + " (");
        QStringList lines{series.label};
        if (facts < 0 && !series.description.isEmpty()) lines.prepend(series.description);
        if (facts >= 0)
            lines = {series.label.left(facts + series.description.size()),
                     series.label.mid(facts + series.description.size() + 2).chopped(1)};
        if (!series.date.isEmpty()) lines.append(series.date);
        const int height = option.fontMetrics.height() + 3;
        QRect line(square.right() + 14, square.center().y() - static_cast<int>(lines.size()) * height / 2, 0, height);
        line.setRight(option.rect.right() - 8);
        for (const QString& text : std::as_const(lines)) {
            QFont font = option.font;
            font.setBold(&text == lines.constData());
            painter->setFont(font);
            painter->setPen(QColor(font.bold() ? 0xf0f2f5 : 0xb4bac4));
            painter->drawText(line, Qt::AlignVCenter,
                              QFontMetrics(font).elidedText(text, Qt::ElideRight, line.width()));
            line.translate(0, height);
        }
        painter->restore();
    }

private:
    const std::vector<SeriesChoice>& choices_;
};

} // namespace

SeriesDialog::SeriesDialog(std::vector<SeriesChoice> choices, QWidget* parent, bool mayAdd)
    : QDialog(parent), choices_(std::move(choices)), isDrawn_(choices_.size()),
      list_(named("seriesList", new QListWidget)) {
    setWindowTitle(tr("Choose a Series"));
    list_->setUniformItemSizes(true);
    list_->setItemDelegate(new SeriesDelegate(choices_, list_));
    list_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    for (const SeriesChoice& offered : choices_) list_->addItem(offered.label);
    list_->setCurrentRow(0);

    QDialogButtonBox* const buttons = buttonsFor(this, QDialogButtonBox::Open);
    if (mayAdd)
        connect(named("addSeries", buttons->addButton(tr("Add as a Layer"), QDialogButtonBox::ActionRole)),
                &QPushButton::clicked, this, [this] {
                    wantsLayer_ = true;
                    accept();
                });
    auto* column = new QVBoxLayout(this);
    column->addWidget(list_);
    column->addWidget(buttons);
    resize(fontMetrics().horizontalAdvance('0') * 72,
           (seriesThumbnailSide + 12) * std::clamp(list_->count(), 2, 5) + fontMetrics().height() * 5);

    connect(list_, &QListWidget::itemDoubleClicked, this, &QDialog::accept);
    drawNextThumbnail();
}

const SeriesChoice& SeriesDialog::choice() const {
    return choices_.at(list_->currentRow());
}

void SeriesDialog::drawNextThumbnail() {
    auto next = std::find(isDrawn_.begin() + std::max(list_->indexAt({1, 1}).row(), 0), isDrawn_.end(), false);
    if (next == isDrawn_.end()) next = std::find(isDrawn_.begin(), isDrawn_.end(), false);
    if (next == isDrawn_.end()) return;
    *next = true;
    const auto row = static_cast<int>(next - isDrawn_.begin());
    const QFuture<QImage> task =
        startTask(pool_, [series = choices_[row], ratio = devicePixelRatioF()](const Progress& progress) {
            QImage thumbnail = thumbnailOf(series, qRound(seriesThumbnailSide * ratio), progress);
            thumbnail.setDevicePixelRatio(ratio);
            return thumbnail;
        });
    const auto show = [this, row](const QImage& thumbnail) {
        list_->item(row)->setData(Qt::DecorationRole, thumbnail);
        drawNextThumbnail();
    };
    // Opening it will say what is wrong with it.
    whenFinished(task, this, show, [this](const QString&) { drawNextThumbnail(); });
    drawing_ = QFuture<void>(task);
}

} // namespace voxray
