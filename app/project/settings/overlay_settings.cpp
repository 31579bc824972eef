#include "app/project/settings/declare.hpp"
#include "app/project/settings/project_settings.hpp"

namespace voxray {
namespace {

using OfProject = Declare<Project>;

} // namespace

const Settings<Project>& overlaySettings() {
    static const Settings<Project> all{
        OfProject::member(PART(annotations.overlays.scaleBar),
                          {.name = "scale-bar", .help = "show a scale bar", .row = {Section::Picture, "Scale Bar"}}),
        OfProject::member(PART(annotations.overlays.colourBar),
                          {.name = "colour-bar",
                           .help = "show the first visible layer's colours and values",
                           .row = {Section::Picture, "Colour Bar"}}),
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
                          {.name = "time-stamp", .help = "show the time", .row = {Section::Picture, "Time Stamp"}})};
    return all;
}

} // namespace voxray
