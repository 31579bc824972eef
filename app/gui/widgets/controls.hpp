#pragma once

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QStyle>
#include <QToolButton>

namespace voxray {

/// The name is for the style sheet and for tests.
template <class Widget> Widget* named(const QString& name, Widget* widget) {
    widget->setObjectName(name);
    return widget;
}

/// A setting's name as an object's: "light-power" gives "lightPower".
inline QString objectNameOf(const QString& setting) {
    QStringList words = setting.split('-');
    for (qsizetype index = 1; index < words.size(); ++index) words[index][0] = words[index][0].toUpper();
    return words.join(QString());
}

/// A label that never takes its text for markup. `name` is for the style sheet and for tests.
inline QLabel* plainLabel(const QString& text = {}, const QString& name = {}) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setObjectName(name);
    return label;
}

/// A label for what came of the user's last request.
inline QLabel* replyLabel() {
    QLabel* const reply = plainLabel({}, "reply");
    reply->setWordWrap(true);
    reply->setAlignment(Qt::AlignTop);
    return reply;
}

inline void setReply(QLabel& reply, const QString& words, bool isError) {
    reply.setText(words);
    reply.setProperty("isError", isError);
    reply.style()->polish(&reply); // or the style sheet would miss the property's change
}

/// For the sidebar, which does not ask wrapped text for its height.
inline void setWrappedReply(QLabel& reply, const QString& words, bool isError, int width) {
    setReply(reply, words, isError);
    reply.setFixedHeight(reply.fontMetrics().boundingRect({0, 0, width, 0}, Qt::TextWordWrap, words).height() + 2);
    reply.setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

inline QWidget* rowOf(std::initializer_list<QWidget*> widgets) {
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    layout->setSpacing(5);
    for (QWidget* widget : widgets) layout->addWidget(widget);
    return row;
}

inline QToolButton* textButton(const char* name, const QString& text) {
    auto* button = named(name, new QToolButton);
    button->setText(text);
    button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    button->setProperty("isFramed", true);
    return button;
}

inline QIcon swatchOf(const QColor& colour) {
    QPixmap swatch(32, 32);
    swatch.fill(colour);
    QIcon icon(swatch);
    icon.addPixmap(swatch, QIcon::Selected); // or the style would tint it
    return icon;
}

} // namespace voxray
