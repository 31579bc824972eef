#include "app/gui/tools/tool.hpp"

namespace voxray {

// Each is defined in its tool's file.
ToolKind distanceTool();
ToolKind angleTool();
ToolKind moveLayerTool();
ToolKind hideInsideTool();
ToolKind hideOutsideTool();
ToolKind curveTool();
ToolKind moveLightTool();
ToolKind focusTool();

std::vector<ToolKind> toolKinds() {
    return {distanceTool(),    angleTool(), moveLayerTool(), hideInsideTool(),
            hideOutsideTool(), curveTool(), moveLightTool(), focusTool()};
}

} // namespace voxray
