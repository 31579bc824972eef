#pragma once

#include "app/gui/panels/form.hpp"

// Each fills one section of the sidebar.
namespace voxray {

class Calculations;

void fillLayerPanel(Form& form);
void fillLookPanel(Form& form);
void fillLightPanel(Form& form);
void fillScenePanel(Form& form);
void fillSlicePanel(Form& form);
void fillCutPanel(Form& form);
void fillCalculatorPanel(Form& form, Calculations& calculations);
void fillCleaningPanel(Form& form);
void fillCurvePanel(Form& form);
void fillMeasurePanel(Form& form);
void fillPlacementPanel(Form& form);
void fillKeyframePanel(Form& form);
void fillVolumePanel(Form& form);

/// Part of the look panel. Returns its rows.
std::vector<QWidget*> addLabelList(Form& form);

} // namespace voxray
