foreach(name closed_form same_picture scene layers panes cleaning unrolled radiographs)
    voxray_test(${name} voxray_render)
endforeach()
