voxray_layer(render HEADERS voxray_core_headers USES compute)
