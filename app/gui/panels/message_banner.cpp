#include "app/gui/panels/message_banner.hpp"

#include "app/gui/widgets/controls.hpp"

#include <QBoxLayout>
#include <QEvent>
#include <QStyle>
#include <QToolButton>

namespace voxray {

MessageBanner::MessageBanner(QWidget& view) : QFrame(&view), label_(plainLabel()) {
    setObjectName("banner");
    setAttribute(Qt::WA_NoMousePropagation);
    label_->setWordWrap(true);
    label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* dismiss = new QToolButton;
    dismiss->setIcon(QIcon(":/icons/close.svg"));
    dismiss->setToolTip(tr("Dismiss"));
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 6, 6, 6);
    row->addWidget(label_, 1);
    row->addWidget(dismiss, 0, Qt::AlignTop);

    view.installEventFilter(this);
    hide();
}

// It is in no layout, so that a long message cannot force the view to grow.
void MessageBanner::place() {
    const int margin = 9, across = parentWidget()->width() - 2 * margin;
    setGeometry(margin, margin, across, heightForWidth(across));
}

bool MessageBanner::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize) place();
    return false;
}

void MessageBanner::showMessage(Kind kind, const QString& text) {
    const int mostLines = 20;
    text_ = text;
    label_->setText(text.section('\n', 0, mostLines - 1));
    setProperty("isError", kind == Kind::Error);
    style()->unpolish(this);
    style()->polish(this);
    place();
    raise();
    show();
}

void MessageBanner::withdraw(const QString& text) {
    if (text == text_) hide();
}

} // namespace voxray
