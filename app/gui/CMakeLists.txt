voxray_layer(gui HEADERS voxray_widget_headers USES figure)
set_target_properties(voxray_gui PROPERTIES AUTOMOC ON)
target_link_libraries(voxray_gui PUBLIC Qt6::Widgets Qt6::OpenGL Qt6::OpenGLWidgets)

# Sharing needs the native handles of the current OpenGL context. X11's macros must stay in that file.
set_source_files_properties(display/native_gl.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(UNIX AND NOT APPLE)
    find_package(OpenGL REQUIRED COMPONENTS GLX EGL)
    target_link_libraries(voxray_gui PRIVATE OpenGL::GLX OpenGL::EGL)
else()
    find_package(OpenGL REQUIRED)
    target_link_libraries(voxray_gui PRIVATE OpenGL::GL)
endif()

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB_RECURSE files CONFIGURE_DEPENDS ${resources}/*.svg ${resources}/*.qss)
qt_add_resources(voxray_gui resources PREFIX / BASE ${resources} FILES ${files})
