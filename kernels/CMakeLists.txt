file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cl *.h)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
add_custom_command(
    OUTPUT ${embedded}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR} -DOUTPUT=${embedded} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
    DEPENDS ${sources} embed.cmake
    COMMENT "Embedding the kernels")
voxray_layer(kernels)
target_sources(voxray_kernels PRIVATE ${embedded})
target_include_directories(voxray_kernels PUBLIC ${PROJECT_SOURCE_DIR})
