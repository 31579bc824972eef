voxray_layer(figure HEADERS voxray_qt_headers USES project)
