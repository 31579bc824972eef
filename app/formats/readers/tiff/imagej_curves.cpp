#include "app/formats/readers/tiff/imagej_curves.hpp"

#include <algorithm>
#include <cmath>

namespace voxray {

std::function<double(double)> imageJCurve(int function, const std::array<double, 5>& coefficients, bool isWhiteAtZero) {
    enum {
        Quadratic = 1,
        Cubic,
        Quartic,
        Exponential,
        Power,
        Log,
        Rodbard,
        GammaVariate,
        ShiftedLog,
        InverseRodbard,
        Decay,
        Gaussian,
        Recovery,
        OpticalDensity = 21
    };
    const double a = coefficients[0], b = coefficients[1], c = coefficients[2];
    const double d = function == Quadratic ? 0 : coefficients[3], e = function == Quartic ? coefficients[4] : 0;
    switch (function) {
    case Quadratic:
    case Cubic:
    case Quartic: return [=](double x) { return a + x * (b + x * (c + x * (d + x * e))); };
    case Exponential: return [=](double x) { return a * std::exp(b * x); };
    case Power: return [=](double x) { return a * std::pow(x, b); };
    case Log: return [=](double x) { return a * std::log(b * x); };
    case Rodbard: return [=](double x) { return d + (a - d) / (1 + std::pow(x / c, b)); };
    case GammaVariate: return [=](double x) { return x > a ? b * std::pow(x - a, c) * std::exp((a - x) / d) : 0; };
    case ShiftedLog: return [=](double x) { return a + b * std::log(x - c); };
    case InverseRodbard: return [=](double x) { return x >= a && x < d ? c * std::pow((x - a) / (d - x), 1 / b) : 0; };
    case Decay: return [=](double x) { return a * std::exp(-b * x) + c; };
    case Gaussian: return [=](double x) { return a + (b - a) * std::exp(-(x - c) * (x - c) / (2 * d * d)); };
    case Recovery: return [=](double x) { return a * (1 - std::exp(-b * x)) + c; };
    case OpticalDensity: return [=](double x) { return std::log10(255 / std::max(isWhiteAtZero ? 255 - x : x, 0.5)); };
    default: return nullptr;
    }
}

} // namespace voxray
