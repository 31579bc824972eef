voxray_layer(compute HEADERS voxray_core_headers USES kernels)
target_link_libraries(voxray_compute PUBLIC OpenCL::OpenCL glm::glm Threads::Threads)

find_package(TBB 2021 REQUIRED CONFIG)
target_link_libraries(voxray_compute PRIVATE TBB::tbb)

find_path(VKFFT_INCLUDE_DIR vkFFT.h REQUIRED)
target_include_directories(voxray_compute SYSTEM PRIVATE ${VKFFT_INCLUDE_DIR})
# VkFFT is 30,000 lines that write kernels. They gain nothing from optimising.
set_source_files_properties(filters/fft.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON
                            COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)

# For its table of the elements' radii.
find_path(GEMMI_INCLUDE_DIR gemmi/elem.hpp REQUIRED)
target_include_directories(voxray_compute SYSTEM PRIVATE ${GEMMI_INCLUDE_DIR})
