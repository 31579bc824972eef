// What the host tells mutual_information.cl. Both sides compile this file.
#pragma once

#ifdef __cplusplus
namespace voxray::kernel {
#endif

enum {
    mostJointBins = 48, // along each axis of a joint histogram
    countsOfSample = 1024
};

// From a value to its place among the bins: (value - low) * scale.
typedef struct {
    float fixedLow, fixedScale, movingLow, movingScale;
    int bins;
} JointBinning;

#ifdef __cplusplus
} // namespace voxray::kernel
#endif
