#pragma once

#include "app/project/layers/payload.hpp"
#include "compute/error.hpp"

namespace voxray {

struct Source;

/// Tells a layer from the others of its project, wherever it stands among them.
enum class LayerId : int {};

/// How a layer is moved from where its file puts it. It is mirrored, stretched, sheared and turned about its centre,
/// along world axes.
struct Placement {
    double scale = 1; ///< about the world's origin, as a change of unit is
    glm::bvec3 mirror{false};
    glm::dvec3 turnDegrees{0};
    glm::dvec3 shift{0};
    glm::dvec3 stretch{1};
    glm::dvec3 shear{0}; ///< of x by y, of x by z, and of y by z

    bool operator==(const Placement&) const = default;
};

inline constexpr double leastDensity = 0.001, mostDensity = 1000;

/// How a layer joins those beneath it, on slices and in projections.
enum class LayerBlend { Add, Over };

enum class ModelStyle { Sticks, Spheres, Backbone };

/// How a layer looks, in all views. appearance.hpp changes it so that its parts stay in step.
struct Appearance {
    // These refine it for compositing.
    std::string preset; ///< where `transfer` came from; empty if from none
    TransferFunction transfer;
    GradientOpacity gradientOpacity;
    double density = 1; ///< multiplies the optical depth that `transfer` gives

    double isoValue = 0; ///< the threshold
    // What is not set is chosen from the data.
    std::optional<ValueRange> greyRange; ///< from the map's first colour to its last
    std::optional<ValueRange> window;    ///< in its place on slices and cut faces, as a scanner's window is meant
    int colourMap = 0;
    glm::dvec3 tint{1}; ///< multiplies the map's colours
    double gamma = 1;
    double opacity = 1; ///< over 1, it only makes a medium denser
    LayerBlend blend = LayerBlend::Add;
    bool isSigned = false;             ///< so it has two tails, and a threshold on either side of 0
    bool hidesBelowThreshold = false;  ///< on slices and in projections too
    bool isNearest = false;            ///< slices show voxels as squares
    bool showsThrough = false;         ///< in 3D, where other layers hide it
    std::optional<LayerId> colouredBy; ///< in 3D, where that one is beyond its threshold

    // Of labels.
    bool isOutlined = false; ///< on slices
    bool hasBlocks = false;  ///< in 3D

    // Of geometry.
    GeometryColouring colouring = GeometryColouring::Plain;
    double radius = 0; ///< as `RenderGeometry` has it
    ModelStyle modelStyle = ModelStyle::Sticks;
    bool showsNames = false;

    bool operator==(const Appearance&) const = default;
};

enum class ShownIn { Both, Slices, Volume };

struct Layer {
    std::shared_ptr<const Payload> payload; ///< null only in the blank layer on which a setting's value is checked
    std::shared_ptr<const Source> source;   ///< from which the payload can be made again
    int channel = 0;                        ///< of the source

    LayerId id{};
    std::string name;
    bool isVisible = true;
    bool isCut = true;
    Placement placement;
    std::vector<Cleanup> cleanups; ///< what they hide is gone from every view
    Appearance appearance;
    ShownIn shownIn = ShownIn::Both;

    const LayerKind& kind() const { return payload->kind(); }
    const std::shared_ptr<const Field>& field() const { return payload->field(); }
    SharedLabels labels() const { return payload ? payload->labels() : nullptr; }
    const Geometry* geometry() const { return payload ? payload->geometry() : nullptr; }
    bool holdsGeometry() const { return geometry() != nullptr; }

    /// The field's volume, where the placement puts it.
    VolumeInfo placed() const;

    bool operator==(const Layer&) const = default;
};

/// From where its file puts it, in the world's unit, to where it is.
glm::dmat4 movementOf(const Layer& layer);
/// It must not be singular.
void setMovement(Layer& layer, const glm::dmat4& movement);

/// For what needs voxels, and is given geometry.
Error lackOfVoxelsIn(const Layer& layer);

/// Whether it is the plain scan that others lie on. Its threshold and its opacity are then for the 3D view.
bool isUnderlay(const Layer& layer);

/// The values that a projection shows as black and as white: the layer's own, or else ones that suit the mode.
ValueRange greyRangeOf(const Layer& layer, Mode mode);

/// The same for slices and cut faces.
ValueRange windowOf(const Layer& layer);

} // namespace voxray
