# The layers of docs/architecture.md, each a library.

# Most of a file's compile time would go to these.
set(voxray_core_headers <algorithm> <array> <chrono> <cmath> <complex> <filesystem> <functional> <map> <memory> <mutex>
    <numeric> <optional> <set> <span> <string> <variant> <vector> <glm/glm.hpp>)
set(voxray_qt_headers ${voxray_core_headers} <QDir> <QImage> <QJsonArray> <QJsonObject> <QMap> <QRegularExpression>
    <QSet> <QStringList>)
set(voxray_widget_headers ${voxray_qt_headers} <QtWidgets>)

# voxray_layer(NAME HEADERS LIST [USES LAYER...]) makes voxray_NAME from all sources under the calling folder. It fails
# to build if one of them includes a file of a layer that it does not use, directly or through another.
function(voxray_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 layer "" HEADERS USES)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.hpp)
    add_library(voxray_${name} STATIC ${sources})
    if(layer_HEADERS)
        target_precompile_headers(voxray_${name} PRIVATE ${${layer_HEADERS}})
    endif()

    # Files spend their time instantiating the same templates, so those of a folder compile as one unit.
    if(NOT CMAKE_UNITY_BUILD)
        set_target_properties(voxray_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
        foreach(source ${sources})
            cmake_path(GET source PARENT_PATH parent)
            cmake_path(GET parent FILENAME group)
            set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
        endforeach()
        # A file's own names are not in scope for the reader of the next.
        target_compile_options(voxray_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-shadow -Wshadow=local -Wno-subobject-linkage>
                                                      $<$<CXX_COMPILER_ID:Clang,AppleClang>:-Wno-shadow>)
    endif()

    set(allowed ${folder})
    foreach(lower ${layer_USES})
        target_link_libraries(voxray_${name} PUBLIC voxray_${lower})
        get_target_property(folders voxray_${lower} VOXRAY_FOLDERS)
        list(APPEND allowed ${folders})
    endforeach()
    list(REMOVE_DUPLICATES allowed)
    set_target_properties(voxray_${name} PROPERTIES VOXRAY_FOLDERS "${allowed}")

    set(check ${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake)
    string(REPLACE ";" "," allowed "${allowed}")
    add_custom_command(
        OUTPUT includes.checked
        COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR} -DALLOWED=${allowed} -P ${check}
        COMMAND ${CMAKE_COMMAND} -E touch includes.checked
        DEPENDS ${sources} ${check}
        COMMENT "Checking what ${folder} includes"
        VERBATIM)
    target_sources(voxray_${name} PRIVATE includes.checked)
endfunction()
