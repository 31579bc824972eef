#pragma once

#include "app/gui/panels/plain_label.hpp"

#include <QStyle>

namespace voxray {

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

} // namespace voxray
