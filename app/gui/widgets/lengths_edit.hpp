#pragma once

#include <QWidget>

#include <glm/vec3.hpp>

#include <array>
#include <optional>

class QLineEdit;

namespace voxray {

/// Three positive lengths. They are typed as text, since they range from ångströms in metres to metres in microns.
class LengthsEdit : public QWidget {
    Q_OBJECT

public:
    explicit LengthsEdit(glm::dvec3 start);

    /// Nothing unless all are valid. One that was not edited keeps all its digits.
    std::optional<glm::dvec3> lengths() const;

signals:
    void changed();

private:
    glm::dvec3 start_;
    std::array<QLineEdit*, 3> edits_{};
};

} // namespace voxray
