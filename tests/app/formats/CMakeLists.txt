# Tests write their own files, so they get the libraries that the readers use.
get_target_property(libraries voxray_formats LINK_LIBRARIES)
voxray_tests(formats voxray_formats ${libraries})

if(UNIX)
    add_executable(worker_process_tests worker_process_tests.cpp)
    set_target_properties(worker_process_tests PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    target_link_libraries(worker_process_tests PRIVATE Qt6::Test voxray_formats)
    add_test(NAME worker_process COMMAND worker_process_tests)
endif()
