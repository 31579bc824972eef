file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
voxray_library(voxray_compute ${sources})
target_link_libraries(voxray_compute PUBLIC voxray_kernels OpenCL::OpenCL glm::glm Threads::Threads)

find_path(VKFFT_INCLUDE_DIR vkFFT.h REQUIRED)
target_include_directories(voxray_compute SYSTEM PRIVATE ${VKFFT_INCLUDE_DIR})
# VkFFT is 30,000 lines that write kernels. They gain nothing from optimising, and should not be compiled with each edit.
set_source_files_properties(filters/fft.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
