#include "app/gui/dialogs/question.hpp"

#include "app/gui/dialogs/dialog_parts.hpp"

#include <QMessageBox>
#include <QPushButton>

namespace voxray {

void askQuestion(QWidget& window, const QString& question, const std::vector<Answer>& answers) {
    auto* box = new QMessageBox(&window);
    box->setTextFormat(Qt::PlainText);
    box->setText(question);
    for (const Answer& answer : answers) {
        QPushButton* const button = box->addButton(answer.text, QMessageBox::AcceptRole);
        button->setObjectName(answer.id);
        if (box->defaultButton() == nullptr) box->setDefaultButton(button);
        // Once the box is gone, so that the answer can open a dialog of its own, or close the window.
        QObject::connect(button, &QPushButton::clicked, &window, answer.run, Qt::QueuedConnection);
    }
    box->addButton(QMessageBox::Cancel)->setObjectName("cancel");
    openOnce(box);
}

} // namespace voxray
