#include "compute/device/failure.hpp"

#include "compute/device/opencl.hpp"
#include "compute/error.hpp"

#include <new>

namespace voxray {

Notice describeFailure(const std::exception& failure) {
    if (const auto* own = dynamic_cast<const Error*>(&failure)) return own->notice();
    if (dynamic_cast<const std::bad_alloc*>(&failure)) return {"there is not enough memory", Remedy::LessMemory};
    const auto* fromDriver = dynamic_cast<const cl::Error*>(&failure);
    if (!fromDriver) return failure.what();

    const std::string detail = std::string(" (") + failure.what() + " gave " + std::to_string(fromDriver->err()) + ")";
    switch (fromDriver->err()) {
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_OUT_OF_RESOURCES:
    case CL_OUT_OF_HOST_MEMORY:
        return {"the OpenCL device ran out of memory or was reset" + detail, Remedy::CpuOrLessMemory};
    default: return {"the OpenCL driver reported an error" + detail, Remedy::OtherDevice};
    }
}

bool isDeviceFailure(const std::exception& failure) {
    return dynamic_cast<const cl::Error*>(&failure) != nullptr;
}

} // namespace voxray
