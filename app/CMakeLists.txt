add_subdirectory(formats)

# What the window and the command line share. It knows no widget.
file(GLOB sources CONFIGURE_DEPENDS options/*.cpp files/*.cpp scans/*.cpp scene/*.cpp figure/*.cpp)
add_library(voxray_app STATIC ${sources})
target_precompile_headers(voxray_app PRIVATE ${voxray_qt_headers})
target_link_libraries(voxray_app PUBLIC voxray_render voxray_formats Qt6::Gui)

add_subdirectory(gui)

file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
add_library(voxray_cli STATIC ${sources})
target_precompile_headers(voxray_cli PRIVATE ${voxray_qt_headers})
target_link_libraries(voxray_cli PUBLIC voxray_app voxray_gui)
target_compile_definitions(voxray_cli PRIVATE VOXRAY_VERSION="${PROJECT_VERSION}")
if(VOXRAY_MPI)
    set(MPI_CXX_SKIP_MPICXX ON)
    find_package(MPI COMPONENTS CXX)
endif()
if(VOXRAY_MPI AND MPI_FOUND)
    target_link_libraries(voxray_cli PRIVATE MPI::MPI_CXX)
    target_compile_definitions(voxray_cli PRIVATE VOXRAY_HAS_MPI)
endif()

add_executable(voxray main.cpp)
target_link_libraries(voxray PRIVATE voxray_cli)
set_target_properties(voxray PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
