cmake_minimum_required(VERSION 3.22)
project(Voxray VERSION 0.1.0 DESCRIPTION "Volume viewer and raycaster" LANGUAGES CXX)

option(VOXRAY_TESTS "Build the tests" ON)
option(VOXRAY_MPI "Divide work among the ranks of a cluster, if MPI is installed" ON)
option(VOXRAY_FUZZ "Build the readers' fuzzers, with sanitizers; needs Clang" OFF)
option(VOXRAY_WERROR "Treat compiler warnings as errors" OFF)
option(VOXRAY_UNITY "Compile each library as one unit" ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(MSVC)
    add_compile_options(/W4 /utf-8 $<$<BOOL:${VOXRAY_WERROR}>:/WX>)
else()
    add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                        -Wno-missing-field-initializers $<$<BOOL:${VOXRAY_WERROR}>:-Werror>)
endif()

if(VOXRAY_FUZZ)
    add_compile_options(-O1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
    add_link_options(-fsanitize=address,undefined)
endif()
# voxray_library(NAME SOURCE...). Most of the compiler's and clang-tidy's time goes to the headers of Qt and OpenCL,
# so a library's files share one pass over them. In return, their file-local names must differ.
function(voxray_library name)
    add_library(${name} STATIC ${ARGN})
    set_target_properties(${name} PROPERTIES UNITY_BUILD ${VOXRAY_UNITY} UNITY_BUILD_BATCH_SIZE 0)
endfunction()

find_package(Threads REQUIRED)
find_package(OpenCL REQUIRED)
find_package(glm REQUIRED)

# The lower layers come before Qt is even found, so they cannot come to depend on it.
add_subdirectory(kernels)
add_subdirectory(compute)
add_subdirectory(render)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui Widgets OpenGL OpenGLWidgets)
include(app/formats/libraries.cmake)
add_subdirectory(app)
add_subdirectory(resources)

if(VOXRAY_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(VOXRAY_FUZZ)
    add_subdirectory(tests/fuzz)
endif()
