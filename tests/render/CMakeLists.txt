foreach(name closed_form same_picture scene layers panes cleaning unrolled radiographs shade cinematic_optics cinematic_pictures
             bricks)
    voxray_test(${name} voxray_render)
endforeach()
