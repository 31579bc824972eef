foreach(name closed_form same_picture scene layers panes cleaning unrolled)
    voxray_test(${name} voxray_render)
endforeach()
