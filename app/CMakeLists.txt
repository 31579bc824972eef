foreach(layer formats project figure gui cli)
    add_subdirectory(${layer})
endforeach()

add_executable(voxray main.cpp)
target_link_libraries(voxray PRIVATE voxray_cli voxray_gui)
set_target_properties(voxray PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
