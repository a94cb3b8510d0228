# Builds one LIBRARY from its SOURCE, for those whose own build cannot make a static library for these targets.
cmake_minimum_required(VERSION 3.25)
project(PortedLibrary VERSION 1 LANGUAGES C CXX)

# library(NAME SOURCES pattern… HEADERS pattern… [EXCLUDE regex]): installed where pkg-config finds it too.
function(library name)
    cmake_parse_arguments(PARSE_ARGV 1 given "" EXCLUDE "SOURCES;HEADERS")
    foreach(kind SOURCES HEADERS)
        list(TRANSFORM given_${kind} PREPEND ${SOURCE}/)
        file(GLOB ${kind} ${given_${kind}})
    endforeach()
    if(given_EXCLUDE)
        list(FILTER SOURCES EXCLUDE REGEX ${given_EXCLUDE})
    endif()
    add_library(${name} STATIC ${SOURCES})
    install(TARGETS ${name} EXPORT ${name})
    install(FILES ${HEADERS} TYPE INCLUDE)
    file(WRITE ${PROJECT_BINARY_DIR}/${name}.pc "Name: ${name}\nDescription:\nVersion: 1\n"
        "Cflags: -I${CMAKE_INSTALL_PREFIX}/include\nLibs: -L${CMAKE_INSTALL_PREFIX}/lib -l${name}\n")
    install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION lib/pkgconfig)
endfunction()

function(replace_in file old new)
    file(READ ${SOURCE}/${file} text)
    string(REPLACE "${old}" "${new}" text "${text}")
    file(WRITE ${SOURCE}/${file} "${text}")
endfunction()

if(LIBRARY STREQUAL zlib)
    library(z SOURCES *.c HEADERS zlib.h zconf.h EXCLUDE "/gz[a-z]+.c$")
elseif(LIBRARY STREQUAL libcsv)
    library(csv SOURCES libcsv.c HEADERS csv.h)
elseif(LIBRARY STREQUAL cgif)
    include_directories(${SOURCE}/inc)
    library(cgif SOURCES src/*.c HEADERS inc/cgif.h)
elseif(LIBRARY STREQUAL libimagequant)
    library(imagequant SOURCES *.c HEADERS libimagequant.h EXCLUDE example.c)
elseif(LIBRARY STREQUAL sentencepiece)
    # Its trainer starts a thread even when it is asked for one, and a browser has none to give.
    replace_in(src/util.h "tasks_.emplace_back(closure)" "closure()")
    configure_file(${SOURCE}/config.h.in config.h)
    include_directories(${PROJECT_BINARY_DIR} ${SOURCE} ${SOURCE}/src/builtin_pb ${SOURCE}/third_party/protobuf-lite)
    add_compile_definitions(HAVE_PTHREAD _USE_INTERNAL_STRING_VIEW)
    library(sentencepiece
        SOURCES src/*.cc src/builtin_pb/*.cc third_party/protobuf-lite/*.cc third_party/absl/flags/*.cc
        HEADERS src/sentencepiece_processor.h src/sentencepiece_trainer.h
        EXCLUDE "(_test|_main|testharness).cc$")
elseif(LIBRARY STREQUAL qcustomplot)
    find_package(Qt6 REQUIRED COMPONENTS Widgets)
    set(CMAKE_AUTOMOC ON)
    replace_in(qcustomplot.h "#  include <QtPrintSupport/QtPrintSupport>" "#  include <QtCore>\n#  include <QtWidgets>")
    library(QCustomPlotQt6 SOURCES qcustomplot.cpp qcustomplot.h HEADERS qcustomplot.h)
    target_link_libraries(QCustomPlotQt6 PUBLIC Qt6::Widgets)
    target_compile_definitions(QCustomPlotQt6 PUBLIC QT_NO_PRINTER)
    target_include_directories(QCustomPlotQt6 INTERFACE $<INSTALL_INTERFACE:include>)
    install(EXPORT QCustomPlotQt6 NAMESPACE QCustomPlotQt6:: FILE QCustomPlotQt6Config.cmake
        DESTINATION lib/cmake/QCustomPlotQt6)
endif()
