# Tests write their own files, so they get the libraries that the readers use.
get_target_property(libraries voxray_formats LINK_LIBRARIES)
voxray_tests(formats voxray_formats ${libraries})
