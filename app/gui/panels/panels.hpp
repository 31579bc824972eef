#pragma once

#include "app/gui/panels/form.hpp"

// Each fills one section of the sidebar, with the rows that are made by hand or need their place. The section's other
// declared settings follow by themselves.
namespace voxray {

class Calculations;
class RecipeDraft;

void fillLayerPanel(Form& form);
void fillChannelPanel(Form& form);
void fillAppearancePanel(Form& form);
void fillVolumeRenderingPanel(Form& form);
void fillLightPanel(Form& form);
void fillPicturePanel(Form& form);
void fillSlicePanel(Form& form);
void fillCutPanel(Form& form);
void fillOperationPanel(Form& form, RecipeDraft& draft);
void fillCalculatorPanel(Form& form, Calculations& calculations);
void fillCleaningPanel(Form& form);
void fillLabelChoicePanel(Form& form);
void fillPaintingPanel(Form& form);
void fillShapingPanel(Form& form);
void fillCurvePanel(Form& form);
void fillMeasurePanel(Form& form);
void fillPlacementPanel(Form& form);
void fillKeyframePanel(Form& form);
void fillVolumePanel(Form& form);

/// Whether several layers add their light, so that the channel panel has rows.
bool hasChannels(const Project& project, const Layer& selected);

// Parts of the appearance panel.
void addGeometryRows(Form& form);
/// Returns its rows.
std::vector<QWidget*> addLabelList(Form& form);

} // namespace voxray
