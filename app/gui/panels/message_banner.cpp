#include "app/gui/panels/message_banner.hpp"

#include <QBoxLayout>
#include <QPlainTextEdit>
#include <QStyle>
#include <QToolButton>

namespace voxray {

MessageBanner::MessageBanner() : words_(new QPlainTextEdit) {
    setObjectName("banner");
    words_->setReadOnly(true);
    words_->setFocusPolicy(Qt::ClickFocus);
    auto* dismiss = new QToolButton;
    dismiss->setIcon(QIcon(":/icons/close.svg"));
    dismiss->setToolTip(tr("Dismiss"));
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(8, 4, 2, 4);
    row->setSpacing(0);
    row->addWidget(words_, 1);
    row->addWidget(dismiss, 0, Qt::AlignTop);
    hide();
}

void MessageBanner::showMessage(Kind kind, const QString& text) {
    text_ = text;
    words_->setPlainText(text);
    setProperty("isError", kind == Kind::Error);
    style()->unpolish(this);
    style()->polish(this);
    const QRect room(0, 0, width() - 56, 0);
    const int needed = fontMetrics().boundingRect(room, Qt::TextWordWrap, text.left(2000)).height();
    const int line = fontMetrics().lineSpacing();
    setFixedHeight(std::min(needed + line, 12 * line) + 20);
    show();
}

void MessageBanner::withdraw(const QString& text) {
    if (text == text_) hide();
}

} // namespace voxray
