#include "app/project/alignment/transform_file.hpp"

#include "app/formats/blame.hpp"
#include "app/formats/text.hpp"
#include "app/project/files/text_file.hpp"
#include "compute/error.hpp"

#include <QRegularExpression>

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

namespace voxray {
namespace {

struct ItkTransform {
    QString type; ///< in lower case, without its precision and dimensions
    int dimensions = 3;
    std::vector<double> parameters, fixedParameters;
};

std::vector<double> numbersOfTransform(const QString& text) {
    std::vector<double> numbers;
    for (QString word : text.simplified().split(' ', Qt::SkipEmptyParts)) {
        const std::optional<double> number = parseNumber<double>(word.replace(',', '.').toStdString());
        if (!number || !std::isfinite(*number)) throw Error(inQuotes(word) + " among its parameters is no number");
        numbers.push_back(*number);
    }
    return numbers;
}

std::vector<ItkTransform> transformsInText(const QString& text) {
    static const QRegularExpression lineEnd("[\r\n]+"), form("^([a-z0-9]+)_(?:double|float)_([23])(?:_[23])?$");
    std::vector<ItkTransform> transforms;
    for (const QString& line : text.split(lineEnd)) {
        const QString key = line.section(':', 0, 0).trimmed().toLower(), value = line.section(':', 1).trimmed();
        if (key == "transform") {
            const QRegularExpressionMatch match = form.match(value.toLower());
            if (!match.hasMatch()) throw Error(inQuotes(value) + " is no transform of two or three dimensions");
            transforms.push_back({match.captured(1), match.captured(2).toInt()});
        } else if (!transforms.empty() && (key == "parameters" || key == "fixedparameters")) {
            (key == "parameters" ? transforms.back().parameters : transforms.back().fixedParameters) =
                numbersOfTransform(value);
        }
    }
    std::erase_if(transforms, [](const ItkTransform& one) { return one.type == "compositetransform"; });
    if (transforms.empty()) throw Error("it holds no ITK transform as text; save the transform as .tfm");
    return transforms;
}

glm::dmat4 turnOfVersor(glm::dvec3 versor) {
    return glm::mat4_cast(glm::normalize(glm::dquat(std::sqrt(std::max(1 - glm::dot(versor, versor), 0.0)), versor)));
}

/// Each is a linear map about a centre, and then a shift.
glm::dmat4 matrixOfTransform(const ItkTransform& transform) {
    const QString& type = transform.type;
    const std::vector<double>&given = transform.parameters, &fixed = transform.fixedParameters;
    const int dimensions = transform.dimensions;
    const auto require = [&](int count) {
        if (std::ssize(given) != count)
            throw Error("its transform needs " + std::to_string(count) + " parameters, but has " +
                        std::to_string(given.size()));
    };
    const auto vectorAt = [&](const std::vector<double>& numbers, int first) {
        glm::dvec3 vector(0);
        for (int axis = 0; axis < dimensions && first + axis < std::ssize(numbers); ++axis)
            vector[axis] = numbers[first + axis];
        return vector;
    };
    const auto turnAbout = [](int axis, double radians) {
        return glm::rotate(glm::dmat4(1), radians, glm::dmat3(1)[axis]);
    };
    glm::dmat4 linear(1);
    int shiftAt = dimensions == 3 ? 3 : 1;
    if (type == "identitytransform") return linear;
    if (type == "translationtransform") {
        require(dimensions);
        return glm::translate(linear, vectorAt(given, 0));
    }
    if (type == "affinetransform" || type == "matrixoffsettransformbase" || type == "rigid3dtransform") {
        shiftAt = dimensions * dimensions;
        require(shiftAt + dimensions);
        for (int entry = 0; entry < shiftAt; ++entry) linear[entry % dimensions][entry / dimensions] = given[entry];
    } else if (type == "euler3dtransform") {
        require(6);
        const glm::dmat4 x = turnAbout(0, given[0]), y = turnAbout(1, given[1]), z = turnAbout(2, given[2]);
        linear = fixed.size() > 3 && fixed[3] != 0 ? z * y * x : z * x * y;
    } else if (type == "versorrigid3dtransform" || type == "similarity3dtransform") {
        require(type == "similarity3dtransform" ? 7 : 6);
        linear = glm::scale(turnOfVersor(vectorAt(given, 0)), glm::dvec3(given.size() == 7 ? given[6] : 1));
    } else if (type == "euler2dtransform" || type == "rigid2dtransform") {
        require(3);
        linear = turnAbout(2, given[0]);
    } else {
        throw Error("its " + inQuotes(type) + " is not read; save it as an affine transform, if it is linear");
    }
    if (std::ssize(fixed) < dimensions) throw Error("its transform lacks its centre, so it may be cut short");
    const glm::dvec3 centre = vectorAt(fixed, 0);
    return glm::translate(glm::translate(glm::dmat4(1), centre + vectorAt(given, shiftAt)) * linear, -centre);
}

} // namespace

glm::dmat4 readFixedFromMoving(const QString& path) {
    return blaming(path, [&] {
        glm::dmat4 movingFromFixed(1);
        // The last of a composite is applied first.
        for (const ItkTransform& transform : transformsInText(readTextFile(path)))
            movingFromFixed *= matrixOfTransform(transform);
        const glm::dmat4 inverse = glm::inverse(movingFromFixed);
        for (int axis = 0; axis < 4; ++axis)
            if (const double most = axis < 3 ? 1e4 : 1e30;
                !(glm::length(movingFromFixed[axis]) < most && glm::length(inverse[axis]) < most))
                throw Error("its transform flattens space, or stretches it over ten thousand times");
        return inverse;
    });
}

void writeFixedFromMoving(const glm::dmat4& fixedFromMoving, const QString& path) {
    const glm::dmat4 map = glm::inverse(fixedFromMoving);
    QByteArray numbers;
    for (int entry = 0; entry < 12; ++entry)
        numbers += ' ' + QByteArray::number(0 + (entry < 9 ? map[entry % 3][entry / 3] : map[3][entry - 9]), 'g', 17);
    writeTextFile(path,
                  "#Insight Transform File V1.0\n#Transform 0\nTransform: AffineTransform_double_3_3\nParameters:" +
                      numbers + "\nFixedParameters: 0 0 0\n");
}

bool namesTransformFile(const QString& path) {
    return path.endsWith(".tfm", Qt::CaseInsensitive) || path.endsWith(".txt", Qt::CaseInsensitive);
}

} // namespace voxray
