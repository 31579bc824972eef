file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *_test.cpp)
foreach(source ${sources})
    string(REPLACE _test.cpp "" name ${source})
    voxray_test(${name} voxray_gui)
    set_tests_properties(${name} PROPERTIES RESOURCE_LOCK display)
endforeach()
target_link_libraries(large_window_test PRIVATE ${CMAKE_DL_LIBS})

# What must be set before Qt and OpenCL start.
add_test(NAME window_hidpi COMMAND window_test pictureHasTheScreensOwnPixels wheelZoomsToTheCursor)
add_test(NAME window_without_opencl COMMAND window_test withoutOpenClItSaysWhatToInstall)
add_test(NAME window_two_devices COMMAND computing_test anotherDeviceGoesOnWithWhatTheFirstComputed)
set_tests_properties(window_two_devices PROPERTIES ENVIRONMENT "POCL_DEVICES=pthread basic" RESOURCE_LOCK display)
set_tests_properties(window_hidpi PROPERTIES ENVIRONMENT QT_SCALE_FACTOR=1.5)
set_tests_properties(window_without_opencl PROPERTIES ENVIRONMENT OCL_ICD_VENDORS=${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(window_hidpi window_without_opencl PROPERTIES RESOURCE_LOCK display FAIL_REGULAR_EXPRESSION SKIP)

# They take turns at the display, so they start first and run beside the other tests.
get_property(all DIRECTORY PROPERTY TESTS)
set_tests_properties(${all} PROPERTIES COST 1000)
