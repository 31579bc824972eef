# Benchmarks are built but never run as tests: see docs/performance.md.
string(REPLACE " -O1" "" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

add_executable(textbook textbook.cpp)
target_link_libraries(textbook PRIVATE OpenCL::OpenCL glm::glm)
target_compile_options(textbook PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-Wno-conversion>)
set_target_properties(textbook PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    foreach(name dragging first_picture soak)
        add_executable(${name} ${name}.cpp)
        target_link_libraries(${name} PRIVATE voxray_gui Qt6::Test)
        set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    endforeach()
endif()

foreach(name bandwidth expressions tomography upload)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE voxray_compute)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endforeach()

add_executable(aligning aligning.cpp)
target_link_libraries(aligning PRIVATE voxray_formats)
set_target_properties(aligning PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
