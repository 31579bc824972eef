#include "app/project/settings/declare.hpp"
#include "app/project/settings/figure_settings.hpp"
#include "app/project/settings/project_settings.hpp"

namespace voxray {
namespace {

using OfProject = Declare<Project>;

} // namespace

const Settings<Project>& overlaySettings() {
    static const Settings<Project> all{
        OfProject::member(PART(annotations.overlays.scaleBar),
                          {.name = "scale-bar", .help = "show a scale bar", .row = {Section::Picture, "Scale Bar"}}),
        OfProject::member(PART(annotations.overlays.colourBar), {.name = "colour-bar",
                                                                 .help = "show each visible layer's colours and values",
                                                                 .row = {Section::Picture, "Colour Bars"}}),
        OfProject::member(PART(annotations.overlays.orientation),
                          {.name = "orientation",
                           .help = "show an orientation cube, and letters at the slices' edges",
                           .row = {Section::Picture, "Orientation"}}),
        OfProject::member(
            PART(annotations.overlays.crosshair),
            {.name = "show-crosshair", .help = "draw the crosshair on slices", .row = {Section::Picture, "Crosshair"}}),
        OfProject::member(PART(annotations.overlays.layerNames), {.name = "layer-names",
                                                                  .help = "show the names of the layers and channels",
                                                                  .row = {Section::Picture, "Layer Names"}}),
        OfProject::member(PART(annotations.overlays.timeStamp),
                          {.name = "time-stamp", .help = "show the time", .row = {Section::Picture, "Time Stamp"}}),
        OfProject::member(PART(annotations.overlays.sliceInfo),
                          {.name = "slice-info",
                           .help = "show each slice's number, position, window and level",
                           .row = {Section::Picture, "Slice Details"}}),
        OfProject::member(PART(annotations.overlays.cropBox),
                          {.name = "show-crop-box",
                           .help = "draw the crop box on slices, if it crops anything",
                           .row = {Section::Picture, "Crop Box"}}),
        OfProject::member(PART(annotations.overlays.captions),
                          {.name = "captions",
                           .help = "show the positions of a mosaic's slices, and name split layers and colour bars",
                           .row = {Section::Picture, "Captions"}})};
    return all;
}

Settings<Project> overlayStyleSettings() {
    return {OfProject::member(PART(annotations.overlays.scaleBarLength), {.name = "scale-bar-length",
                                                                          .bounds = {1e-30, 1e30},
                                                                          .unit = Unit::World,
                                                                          .help = "of the scale bar, where that fits",
                                                                          .otherwise = "a round one"}),
            OfProject::member(PART(annotations.overlays.hasBaseColourBar),
                              {.name = "base-colour-bar",
                               .help = "give the underlay a colour bar too, when other layers have one",
                               .otherwise = "unless it is grey, has no unit and lies under a map"}),
            OfProject::member(
                PART(annotations.overlays.hasPlaneColours),
                {.name = "plane-colours",
                 .help = "give each slice a colour, on its pane and on the crosshair's line that stands for it"})};
}

} // namespace voxray
