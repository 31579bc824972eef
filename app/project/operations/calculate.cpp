#include "app/project/operations/calculate.hpp"

#include "app/project/defaults/layers.hpp"
namespace voxray {
namespace {

Expression parsedOver(const QString& text, const std::vector<Operand>& operands) {
    std::vector<std::string> names(operands.size());
    std::ranges::transform(operands, names.begin(), [](const Operand& operand) { return operand.name.toStdString(); });
    return parseExpression(text.toStdString(), std::move(names));
}

std::shared_ptr<const Source> sourceOf(Volume volume, const QString& expression, std::vector<Operand> operands,
                                       const OpenOptions& options) {
    return std::make_shared<const Source>(Source{.options = {.spacing = options.spacing, .unit = options.unit},
                                                 .volume = correctedBy(options, std::move(volume)),
                                                 .expression = expression,
                                                 .operands = std::move(operands)});
}

std::vector<Operand> operandsFor(const QString& text, const Project& project, std::size_t selected) {
    std::vector<Operand> all, used;
    for (const Layer& layer : project.layers) all.push_back({letterOfLayer(all.size()), layer});
    const Expression expression = parsedOver(text, all);
    for (std::size_t index = 0; index < all.size(); ++index)
        if (expression.uses(index)) used.push_back(all[index]);
    if (used.empty() && expression.usesCoordinates()) used.push_back(all[selected]);
    return used;
}

} // namespace

QString letterOfLayer(std::size_t index) {
    const QString letters = "abcdfghjklmnopqrstuvw";
    const auto [round, place] = std::div(static_cast<int>(index), static_cast<int>(letters.size()));
    return letters[place] + (round == 0 ? QString() : QString::number(round + 1));
}

Calculation calculateOver(const QString& text, const std::vector<Operand>& operands, const DeviceSupply& device,
                          const Progress& progress) {
    const Expression expression = parsedOver(text, operands);
    std::vector<Volume> inputs;
    inputs.reserve(operands.size());
    for (const Operand& operand : operands)
        inputs.push_back(volumeOfLayer(operand.layer, device, stage(progress, 0, 0)));
    return calculate(expression, inputs, device, progress);
}

std::shared_ptr<const Source> computedSource(const QString& expression, std::vector<Operand> operands,
                                             const OpenOptions& options, const DeviceSupply& device) {
    Calculation calculation = calculateOver(expression, operands, device, options.progress);
    if (!calculation.volume) throw Error("it comes to one number, which is no volume");
    return sourceOf(std::move(*calculation.volume), expression, std::move(operands), options);
}

Solution solve(const QString& expression, const Project& project, std::size_t selected, const DeviceSupply& device,
               const Progress& progress) {
    std::vector<Operand> operands = operandsFor(expression, project, selected);
    Calculation calculation = calculateOver(expression, operands, device, stage(progress, 0, 0.9));
    Solution solution;
    if (calculation.number) {
        solution.notices = calculation.warnings;
        solution.number = QString::fromStdString(textOfNumber(*calculation.number));
        return solution;
    }
    // The operands were placed in the world, and so in its unit.
    const std::string& unit = project.world.unit;
    const auto source = sourceOf(std::move(*calculation.volume), expression.trimmed(), std::move(operands),
                                 {.unit = unit.empty() ? std::nullopt : std::optional(unit)});
    solution.layers = withSources({}, {source}, stage(progress, 0.9, 1)).layers;
    solution.notices = noticesOf(solution.layers);
    return solution;
}

void addSolution(Project& project, const Solution& solution) {
    for (const Layer& added : solution.layers) {
        for (Layer& layer : project.layers)
            for (const Operand& operand : added.source->operands)
                if (layer.field() == operand.layer.field() && (added.kind().holdsAmounts || !layer.kind().holdsAmounts))
                    layer.isVisible = false;
        addLayers(project, {added});
        settleOverlays(project.layers, project.layers.size() - 1);
        if (project.views.timepoint == 0) project.views.timepoint = added.field()->index.timepoint;
    }
}

QString expressionOfOperand(const Operand& operand) {
    const QString field = operand.layer.payload->expressionOfField(operand.name);
    return isComplex(operand.layer.source->volume.info.type) ? "abs(" + field + ')' : field;
}

QString thresholdExpressionOf(const Project& project, std::size_t index) {
    const Layer& layer = project.layers[index];
    const QString subject = expressionOfOperand({letterOfLayer(index), layer});
    // Fine enough for the layer's range, and short enough to read.
    const ValueRange values = layer.field()->summary.range;
    const double finest =
        values.width() > 0 ? std::max(std::abs(values.low), std::abs(values.high)) / values.width() : 1;
    const auto text = [&](double value) {
        return QString::number(value, 'g', std::min(6 + qRound(std::log10(finest)), 17));
    };

    const std::vector<ValueRange> shown = layer.payload->foreground(layer, Mode::Composite);
    const double threshold = layer.appearance.isoValue;
    if (layer.appearance.isSigned) return "abs(" + subject + ") >= " + text(std::abs(threshold));
    const bool isOneRamp = shown.size() == 1 && shown.front().low > values.low && shown.front().high >= values.high;
    if (!showsTransfer(project.rendering.mode) || shown.empty() || isOneRamp) return subject + " >= " + text(threshold);
    QStringList bands;
    for (const auto [low, high] : shown)
        bands.append(high >= values.high
                         ? subject + " >= " + text(std::max(low, values.low))
                         : (low > values.low ? text(low) + " <= " : "") + subject + " <= " + text(high));
    return bands.join(" or ");
}

} // namespace voxray
