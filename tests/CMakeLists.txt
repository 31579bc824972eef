find_package(Qt6 REQUIRED COMPONENTS Test)

# Tests spend their time in the libraries, and compile much faster like this.
if(NOT MSVC)
    string(APPEND CMAKE_CXX_FLAGS_RELEASE " -O1")
endif()

# voxray_test(NAME [LIBRARY...]) builds NAME_test.cpp, of the calling folder, as a test program.
function(voxray_test name)
    add_executable(${name}_test ${name}_test.cpp)
    set_target_properties(${name}_test PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR})
    target_link_libraries(${name}_test PRIVATE Qt6::Test ${ARGN})
    add_test(NAME ${name} COMMAND ${name}_test)
endfunction()

add_subdirectory(compute)
add_subdirectory(render)
add_subdirectory(app/formats)
add_subdirectory(app/cli)
add_subdirectory(app/gui)
add_subdirectory(benchmarks)
