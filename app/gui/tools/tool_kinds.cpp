#include "app/gui/tools/tool.hpp"

namespace voxray {

// Each is defined in its tool's file.
std::vector<ToolKind> pointingTools();
std::vector<ToolKind> regionTools();
std::vector<ToolKind> paintingTools();
ToolKind moveLayerTool();
ToolKind landmarkTool();
ToolKind hideInsideTool();
ToolKind hideOutsideTool();
ToolKind curveTool();
ToolKind moveLightTool();
ToolKind focusTool();

std::vector<ToolKind> toolKinds() {
    std::vector<ToolKind> all = pointingTools();
    std::ranges::move(regionTools(), std::back_inserter(all));
    std::ranges::move(paintingTools(), std::back_inserter(all));
    all.insert(all.end(), {moveLayerTool(), landmarkTool(), hideInsideTool(), hideOutsideTool(), curveTool(),
                           moveLightTool(), focusTool()});
    return all;
}

} // namespace voxray
