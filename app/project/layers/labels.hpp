#pragma once

#include "app/project/layer.hpp"
#include "app/project/layers/object_colouring.hpp"

namespace voxray {

/// One channel whose values name regions. Its field holds indices into the labels.
extern const LayerKind labelsKind;

std::shared_ptr<const Payload> labelsPayload(std::shared_ptr<const Field> indices, SharedLabels labels);

/// Its index, or 0 if there is none.
std::uint32_t backgroundAmong(const std::vector<Label>& labels);

/// Gives a layer of labels other names, colours or switches for the same values. Equal ones change nothing.
void setLabels(Layer& layer, std::vector<Label> labels);
void changeLabels(Layer& layer, const std::function<void(Label&)>& change);

/// Null unless the layer holds labels that take their colours from a column of the object table.
SharedColouring objectColouringOf(const Layer& layer);
void setObjectColouring(Layer& layer, SharedColouring colouring);
/// The layer's labels, in the colours that they show at that timepoint.
SharedLabels labelsDrawnAt(const Layer& layer, int timepoint);

/// Gives the labels the names and colours that the table has for them.
std::vector<Label> describedBy(const LabelTable& table, std::vector<Label> labels);

/// Each label looks as the old one of its id did.
std::vector<Label> withAppearanceOf(const std::vector<Label>& old, std::vector<Label> labels);

glm::dvec3 defaultColourOf(LabelId id);

/// In eight bits for each primary, as a scene file keeps a label's colour.
glm::dvec3 roundedColour(glm::dvec3 colour);

} // namespace voxray
