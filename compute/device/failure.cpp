#include "compute/device/failure.hpp"

#include "compute/device/opencl.hpp"

#include <new>

namespace voxray {

std::string describeFailure(const std::exception& failure) {
    if (dynamic_cast<const std::bad_alloc*>(&failure)) return "there is not enough memory; try a lower --memory-limit";
    const auto* fromDriver = dynamic_cast<const cl::Error*>(&failure);
    if (!fromDriver) return failure.what();

    const std::string detail = std::string(" (") + failure.what() + " gave " + std::to_string(fromDriver->err()) + ")";
    switch (fromDriver->err()) {
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_OUT_OF_RESOURCES:
    case CL_OUT_OF_HOST_MEMORY:
        return "the OpenCL device ran out of memory or was reset; try --device cpu, or a lower --memory-limit" + detail;
    default: return "the OpenCL driver reported an error; try another --device" + detail;
    }
}

bool isDeviceFailure(const std::exception& failure) {
    return dynamic_cast<const cl::Error*>(&failure) != nullptr;
}

} // namespace voxray
