voxray_tests(render voxray_project)
# The renderer knows no Qt, and has members called `slots`.
target_compile_definitions(render_tests PRIVATE QT_NO_KEYWORDS)
