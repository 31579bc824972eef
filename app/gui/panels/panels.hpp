#pragma once

#include "app/gui/panels/form.hpp"

// Each fills one section of the sidebar, with the rows that are made by hand or need their place. The section's other
// declared settings follow by themselves.
namespace voxray {

class Calculations;

void fillLayerPanel(Form& form);
void fillAppearancePanel(Form& form);
void fillLightPanel(Form& form);
void fillPicturePanel(Form& form);
void fillSlicePanel(Form& form);
void fillCutPanel(Form& form);
void fillCalculatorPanel(Form& form, Calculations& calculations);
void fillCleaningPanel(Form& form);
void fillCurvePanel(Form& form);
void fillMeasurePanel(Form& form);
void fillPlacementPanel(Form& form);
void fillKeyframePanel(Form& form);
void fillVolumePanel(Form& form);

/// Part of the appearance panel. Returns its rows.
std::vector<QWidget*> addLabelList(Form& form);

} // namespace voxray
