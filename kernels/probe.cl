// Tells the host which of the instruction sets in lanes.h this device's compiler offers.

// Only PoCL is known to offer the builtins: other runtimes define the same macros for the host's processor, and then
// fail to link. Its headers give it away.
#if defined(__has_builtin) && defined(POCL_DEVICE_ADDRESS_BITS)
#if defined(__AVX2__) && __has_builtin(__builtin_ia32_gatherd_d256)
#define HAS_AVX2 1
#endif
#if defined(__AVX512F__) && __has_builtin(__builtin_ia32_gathersiv16si)
#define HAS_AVX512 1
#endif
#endif

kernel void probe(global int* hasAvx2AndAvx512) {
    hasAvx2AndAvx512[0] = hasAvx2AndAvx512[1] = 0;
#ifdef HAS_AVX2
    hasAvx2AndAvx512[0] = 1;
#endif
#ifdef HAS_AVX512
    hasAvx2AndAvx512[1] = 1;
#endif
}
