voxray_test(array voxray_compute)
voxray_test(derived voxray_compute)
voxray_test(device voxray_compute)
voxray_test(volume voxray_compute)
voxray_test(expression voxray_compute)
voxray_test(filters voxray_compute)
voxray_test(reductions voxray_compute)
voxray_test(surfaces voxray_compute)
voxray_test(reconstruction voxray_compute)

# Long tests start early, so that none is left to run alone.
set_tests_properties(expression PROPERTIES COST 100)
