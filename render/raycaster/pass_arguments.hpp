#pragma once

#include "render/raycaster/passes.hpp"

namespace voxray {

/// One field that packets cannot reach makes all rays single.
Tracer tracerOf(const Pass& pass);

/// What tells a kernel how the pass's layers are stored, and what they hold.
std::vector<std::string> definesOf(const Pass& pass);

/// For `KernelName`. Compilers take more for several layers than is good for their speed.
int mostRegistersOf(const Pass& pass);

/// Makes what layer_set.h calls LAYER_ARGUMENTS. They refer to the pass and to this, and last until the next call.
class PassArguments {
public:
    std::vector<KernelArgument> of(const Device& device, const Pass& pass, BlockMap map);

private:
    Array palettes_;
    Array parameters_;
};

} // namespace voxray
