find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg GLOBAL)
find_package(Qt6PrintSupport QUIET GLOBAL) # Debian's QCustomPlot includes it
find_package(QCustomPlotQt6 REQUIRED GLOBAL)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Gif REQUIRED IMPORTED_TARGET GLOBAL cgif imagequant)

add_library(attnlab_ui STATIC)
attnlab_add_folders(attnlab_ui document editors experiments export figures platform window)
attnlab_precompile(attnlab_ui <QtWidgets> <core/lesson/lesson.h>)
target_link_libraries(attnlab_ui
    PUBLIC AttnLab::core Qt6::Widgets
    PRIVATE Qt6::Svg $<TARGET_NAME_IF_EXISTS:Qt6::PrintSupport> QCustomPlotQt6::QCustomPlotQt6 PkgConfig::Gif)
if(NOT EMSCRIPTEN) # a browser fetches by itself
    find_package(Qt6 REQUIRED COMPONENTS Network GLOBAL)
    target_link_libraries(attnlab_ui PRIVATE Qt6::Network)
endif()
target_compile_definitions(attnlab_ui PRIVATE ATTNLAB_WEB_ADDRESS="${ATTNLAB_WEB_ADDRESS}")

# Only a few classes have signals, so they are listed rather than searched for.
qt_wrap_cpp(signal_sources document/document.h document/job.h document/lecture.h document/player.h TARGET attnlab_ui)
target_sources(attnlab_ui PRIVATE ${signal_sources})
set_source_files_properties(${signal_sources} PROPERTIES UNITY_GROUP Moc) # lint skips groups with a capital

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB bundled CONFIGURE_DEPENDS
    ${resources}/examples/*.json ${resources}/lessons/*.json ${resources}/export/* ${resources}/languages/*.po
    ${resources}/courses.json ${resources}/sentences.txt ${resources}/covers/*.png ${resources}/covers/models/*.png
    ${resources}/fonts/*.otf ${resources}/fonts/*.ttf ${resources}/icon.svg)
qt_add_resources(attnlab_ui bundled PREFIX / BASE ${resources} FILES ${bundled} OPTIONS --no-compress)
