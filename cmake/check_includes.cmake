# cmake -DFOLDER=DIR -DALLOWED=compute,kernels -P check_includes.cmake: fails if a file under DIR includes one of ours
# from any other folder.
cmake_minimum_required(VERSION 3.22)

string(REPLACE "," "|" allowed "${ALLOWED}")
file(GLOB_RECURSE files ${FOLDER}/*.cpp ${FOLDER}/*.hpp)
foreach(file ${files})
    file(STRINGS ${file} includes REGEX "^ *# *include *[\"<]((app|compute|kernels|render|tests)/|.*\\.\\./)")
    foreach(include ${includes})
        if(NOT include MATCHES "[\"<](${allowed})/" OR include MATCHES "\\.\\./")
            message(SEND_ERROR "${file}: ${include}\nThis layer may use only: ${ALLOWED}")
        endif()
    endforeach()
endforeach()
