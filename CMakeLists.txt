cmake_minimum_required(VERSION 3.22)
project(Voxray VERSION 0.1.0 DESCRIPTION "Volume viewer and raycaster" LANGUAGES CXX)

option(VOXRAY_TESTS "Build the tests" ON)
option(VOXRAY_MPI "Divide work among the ranks of a cluster, if MPI is installed" ON)
option(VOXRAY_FUZZ "Build the readers' fuzzers, with sanitizers; needs Clang" OFF)
option(VOXRAY_WERROR "Treat compiler warnings as errors" OFF)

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
# The default linker takes longer than compiling the file that was edited.
find_program(MOLD mold)
if(MOLD AND CMAKE_SYSTEM_NAME STREQUAL Linux)
    include(CheckLinkerFlag)
    check_linker_flag(CXX -fuse-ld=mold VOXRAY_LINKS_WITH_MOLD)
    add_link_options($<$<BOOL:${VOXRAY_LINKS_WITH_MOLD}>:-fuse-ld=mold>)
endif()
include(cmake/layers.cmake)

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
