#include "compute/registration/ascent.hpp"

#include <valarray>

namespace voxray {
namespace {

using Coefficients = std::valarray<double>;

double innerProduct(const Coefficients& one, const Coefficients& other) {
    return (one * other).sum();
}

double normOf(const Coefficients& vector) {
    return std::sqrt(innerProduct(vector, vector));
}

/// BFGS's estimate, of minus the Hessian.
class InverseHessian {
public:
    InverseHessian(std::size_t size, double diagonal) : rows_(size, Coefficients(size)) {
        for (std::size_t row = 0; row < size; ++row) rows_[row][row] = diagonal;
    }

    Coefficients times(const Coefficients& vector) const {
        Coefficients product(rows_.size());
        for (std::size_t row = 0; row < rows_.size(); ++row) product[row] = innerProduct(rows_[row], vector);
        return product;
    }

    /// `fall` is how much lower the gradient is after the step.
    void learn(const Coefficients& step, const Coefficients& fall) {
        const double curvature = innerProduct(step, fall);
        if (!(curvature > 1e-3 * normOf(step) * normOf(fall))) {
            for (Coefficients& row : rows_) row *= 2; // the foot of a hill, where longer steps are safe
            return;
        }
        if (isGuess_) {
            *this = {rows_.size(), curvature / innerProduct(fall, fall)};
            isGuess_ = false;
        }
        const Coefficients expected = times(fall);
        const double weight = 1 + innerProduct(fall, expected) / curvature;
        for (std::size_t row = 0; row < rows_.size(); ++row)
            rows_[row] += (weight * step[row] * step - expected[row] * step - step[row] * expected) / curvature;
    }

private:
    std::vector<Coefficients> rows_;
    bool isGuess_ = true;
};

struct Foothold {
    Coefficients parameters;
    RatedPose pose;
    Coefficients gradient;
};

} // namespace

RatedPose ascended(MutualInformation& metric, const MotionModel& model, const glm::dmat4& start,
                   const AscentSteps& steps) {
    const auto poseOf = [&](const Coefficients& parameters) {
        return start * model.mapOf({std::begin(parameters), std::end(parameters)});
    };
    const auto footholdAt = [&](const Coefficients& parameters) {
        const glm::dmat4 pose = poseOf(parameters);
        const auto [similarity, byPose] = metric.slopeAt(pose);
        Foothold there{parameters, {pose, similarity}, Coefficients(model.size())};
        const double nudge = 1e-5 * steps.longest;
        for (std::size_t index = 0; index < model.size(); ++index) {
            Coefficients nudged = parameters;
            nudged[index] += nudge;
            const glm::dmat4 change = (poseOf(nudged) - pose) / nudge;
            for (int column = 0; column < 4; ++column)
                there.gradient[index] += glm::dot(byPose[column], change[column]);
        }
        return there;
    };

    Foothold here = footholdAt(Coefficients(model.size()));
    if (!(normOf(here.gradient) > 0)) return here.pose;
    InverseHessian inverseHessian(model.size(), steps.longest / 6 / normOf(here.gradient));
    const int mostSteps = 20 + 5 * static_cast<int>(model.size());
    for (int taken = 0, shortInARow = 0; taken < mostSteps && shortInARow < 2; ++taken) {
        Coefficients step = inverseHessian.times(here.gradient);
        step *= std::min(steps.longest / normOf(step), 1.0);
        Foothold next = footholdAt(here.parameters + step);
        const auto hasFallen = [&] {
            return next.pose.similarity.information < 0.98 * here.pose.similarity.information;
        };
        for (int retreats = 0; retreats < 3; ++retreats) {
            const double before = innerProduct(here.gradient, step), after = innerProduct(next.gradient, step);
            if (after > -0.7 * before && !hasFallen()) break;
            step *= after < 0 ? std::clamp(before / (before - after), 0.1, 0.5) : 0.3;
            next = footholdAt(here.parameters + step);
        }
        if (hasFallen() || !(normOf(next.gradient) > 0)) break;
        inverseHessian.learn(step, here.gradient - next.gradient);
        shortInARow = normOf(step) < steps.shortest ? shortInARow + 1 : 0;
        here = std::move(next);
        if (steps.taken) steps.taken(here.pose.movingFromFixed);
    }
    return here.pose;
}

} // namespace voxray
