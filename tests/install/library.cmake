# Builds the program that docs/install.md shows, and compares what it prints with that page.
cmake_minimum_required(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/support.cmake)

install_and_move(library)

file(READ ${SOURCE}/docs/install.md page)
foreach(language cmake cpp text)
    if(NOT page MATCHES "```${language}\n([^`]+)```")
        message(FATAL_ERROR "docs/install.md has no ${language} block")
    endif()
    set(${language}_block "${CMAKE_MATCH_1}")
endforeach()
set(outside ${SCRATCH}/outside)
file(WRITE ${outside}/CMakeLists.txt "${cmake_block}" "target_sources(example PRIVATE headers.cpp)\n")
file(WRITE ${outside}/main.cpp "${cpp_block}")

# Every public header compiles, and needs no library but fmt.
file(GLOB_RECURSE headers RELATIVE ${prefix}/include/attnlab ${prefix}/include/attnlab/*)
foreach(header IN LISTS headers)
    file(STRINGS ${prefix}/include/attnlab/${header} foreign REGEX "^#include <.*[./A-Z].*>")
    list(FILTER foreign EXCLUDE REGEX "<fmt/")
    if(foreign)
        message(FATAL_ERROR "${header} is installed, but has ${foreign}")
    endif()
    file(APPEND ${outside}/headers.cpp "#include <${header}>\n")
endforeach()

# Linking the whole archive shows that the package finds every library that any part of the core needs.
file(APPEND ${outside}/CMakeLists.txt
    "set_target_properties(example PROPERTIES LINK_LIBRARY_OVERRIDE WHOLE_ARCHIVE,AttnLab::core)\n")

run(${CMAKE_COMMAND} -S ${outside} -B ${outside}/build -G ${GENERATOR} -DCMAKE_PREFIX_PATH=${prefix}
    -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_CXX_FLAGS=${FLAGS})
file(READ ${outside}/build/CMakeCache.txt cache)
expect_in("${cache}" "AttnLab_DIR:PATH=${prefix}/")
run(${CMAKE_COMMAND} --build ${outside}/build)
run(${outside}/build/example)
expect_in("${output}" "${text_block}")
