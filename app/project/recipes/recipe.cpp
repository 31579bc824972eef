#include "app/project/recipes/recipe.hpp"

#include "app/project/operations/calculate.hpp"

#include <QRegularExpression>

namespace voxray {
namespace {

QString withOperands(QString pattern, std::span<const Operand> operands) {
    for (int number = 1; const Operand& operand : operands)
        pattern.replace(QString("{%1}").arg(number++), expressionOfOperand(operand));
    return pattern;
}

QStringList codesOf(const RecipeParameter& parameter) {
    QStringList codes;
    for (const RecipeParameter::Option& option : parameter.options) codes.append(option.code);
    return codes;
}

std::optional<Steps> stepsBy(const Recipe& recipe, const Source& source) {
    if (!std::ranges::equal(recipe.inputs, source.operands, &RecipeInput::accepts, {}, &Operand::layer))
        return std::nullopt;
    // The first of each blank captures its text, and the others must repeat that.
    QString form = QRegularExpression::escape(withOperands(recipe.pattern, source.operands));
    for (const RecipeParameter& parameter : recipeParameters()) {
        if (!recipe.has(parameter)) continue;
        const QString blank = QRegularExpression::escape('{' + parameter.id + '}');
        const QString text = parameter.options.empty() ? R"(-?\d+\.?\d*(?:e[-+]?\d+)?)" : codesOf(parameter).join('|');
        form.replace(form.indexOf(blank), blank.size(), QString("(?<%1>%2)").arg(parameter.id, text));
        form.replace(blank, QString("\\k<%1>").arg(parameter.id));
    }
    const QRegularExpressionMatch match =
        QRegularExpression(QRegularExpression::anchoredPattern(form)).match(source.expression);
    if (!match.hasMatch()) return std::nullopt;

    Steps steps{&recipe, source.operands};
    for (const RecipeParameter& parameter : recipeParameters())
        if (recipe.has(parameter)) {
            const QString text = match.captured(parameter.id);
            steps.values[parameter.id] =
                parameter.options.empty() ? text.toDouble() : static_cast<double>(codesOf(parameter).indexOf(text));
        }
    return steps;
}

} // namespace

const Recipe& recipeOf(const QString& id) {
    return *std::ranges::find(recipes(), id, &Recipe::id);
}

QString Steps::filledIn(QString pattern) const {
    for (const RecipeParameter& parameter : recipeParameters()) {
        const double value = values.value(parameter.id);
        pattern.replace('{' + parameter.id + '}', parameter.options.empty()
                                                      ? QString::fromStdString(textOfNumber(value))
                                                      : parameter.options.at(static_cast<std::size_t>(value)).code);
    }
    return withOperands(pattern, operands);
}

std::optional<Steps> stepsOf(const Source& source) {
    if (source.expression.isEmpty()) return std::nullopt;
    for (const Recipe& recipe : recipes())
        if (std::optional<Steps> steps = stepsBy(recipe, source)) return steps;
    return std::nullopt;
}

const Layer* findLayerOf(const Project& project, const Operand& operand) {
    const auto found = std::ranges::find_if(project.layers, [&](const Layer& layer) {
        return layer.source == operand.layer.source && layer.channel == operand.layer.channel;
    });
    return found != project.layers.end() ? &*found : nullptr;
}

} // namespace voxray
