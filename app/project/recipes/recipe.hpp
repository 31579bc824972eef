#pragma once

#include "app/project/sources/source.hpp"
#include "compute/device/device.hpp"

#include <QMap>

// Expressions with blanks, for those who do not type them. A layer's expression is all that is stored, and its recipe
// and values are read back from that.
namespace voxray {

struct RecipeParameter {
    enum class Kind {
        Length,   ///< in the world's unit
        Level,    ///< one of the input's values
        Contrast, ///< a difference of those
        Voxels,
        Choice ///< its value is the index
    };
    struct Option {
        QString title;
        QString code;
    };

    QString id; ///< in braces, it is a blank
    QString title;
    QString help;
    Kind kind = Kind::Length;
    double mostEdges = 0; ///< that a length's slider covers, in the input's shortest; if 0, half of the input
    std::vector<Option> options;
};

/// In the order in which they take effect.
const std::vector<RecipeParameter>& recipeParameters();

/// By their ids.
using ParameterValues = QMap<QString, double>;

struct RecipeInput {
    QString title;
    bool isLabels = false;

    bool accepts(const Layer& layer) const { return isLabels ? layer.labels() != nullptr : layer.kind().holdsAmounts; }
};

/// What a result says, in a line.
struct Finding {
    QString text;
    std::optional<glm::dvec3> place; ///< in the world
};

struct Steps;

struct Recipe {
    enum class Result { LikeInput, Values, Labels, Lengths };

    QString id;
    QString title;
    QString resultName;
    QString help;
    std::vector<RecipeInput> inputs;
    QString pattern; ///< in which {1}, {2} and {3} are the inputs
    Result result = Result::Labels;
    /// Values that suit the first input.
    std::function<ParameterValues(const Layer& input, const DeviceSupply&, const Progress&)> suggest;
    std::function<Finding(const Steps&, const Project&, const Layer& result, const DeviceSupply&, const Progress&)>
        find;
    bool startsGroup = false; ///< of the list

    bool has(const RecipeParameter& parameter) const { return pattern.contains('{' + parameter.id + '}'); }
};

const std::vector<Recipe>& recipes();
const Recipe& recipeOf(const QString& id);

/// A recipe with its blanks filled.
struct Steps {
    const Recipe* recipe = nullptr;
    std::vector<Operand> operands;
    ParameterValues values;

    /// Of the recipe's pattern, or of another with the same blanks.
    QString expression() const { return filledIn(recipe->pattern); }
    QString filledIn(QString pattern) const;
};

/// Nothing unless it was computed by an expression that some recipe gives.
std::optional<Steps> stepsOf(const Source& source);

/// The project's layer that shows an operand's voxels. Null if there is none any more.
const Layer* findLayerOf(const Project& project, const Operand& operand);

} // namespace voxray
