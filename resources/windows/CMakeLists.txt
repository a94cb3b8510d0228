# The manifest, the icon and the version, for every program that is built for Windows.
add_custom_command(OUTPUT attnlab.ico DEPENDS ../icon.svg VERBATIM
    COMMAND rsvg-convert --width=32 --output=small.png ${PROJECT_SOURCE_DIR}/resources/icon.svg
    COMMAND rsvg-convert --width=256 --output=large.png ${PROJECT_SOURCE_DIR}/resources/icon.svg
    COMMAND icotool --create --output=attnlab.ico small.png --raw=large.png)
configure_file(attnlab.rc.in attnlab.rc @ONLY)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/attnlab.rc PROPERTIES
    OBJECT_DEPENDS "${CMAKE_CURRENT_BINARY_DIR}/attnlab.ico;${CMAKE_CURRENT_SOURCE_DIR}/attnlab.manifest")
add_library(attnlab_manifest OBJECT ${CMAKE_CURRENT_BINARY_DIR}/attnlab.rc)
set_target_properties(attnlab_manifest PROPERTIES LINKER_LANGUAGE CXX)
