voxray_layer(project HEADERS voxray_qt_headers USES render formats)
