cmake_minimum_required(VERSION 3.25)
project(AttnLab VERSION 0.2.0 DESCRIPTION "Teach neural attention one step at a time" LANGUAGES CXX)

option(ATTNLAB_PROGRAM "Build the attnlab program (needs Qt); otherwise only the core library" ON)
option(ATTNLAB_TESTS "Build the tests" OFF)
option(ATTNLAB_BENCHMARKS "Build the benchmarks" OFF)
option(ATTNLAB_FUZZ "Build the fuzzer (needs Clang)" OFF)
set(ATTNLAB_WEB_ADDRESS "$ENV{ATTNLAB_WEB_ADDRESS}" CACHE STRING "Where build/web is published, for Copy link")
option(CMAKE_UNITY_BUILD "Compile each folder as one file" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(NOT CMAKE_CROSSCOMPILING)
    set(CMAKE_POSITION_INDEPENDENT_CODE ON)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
if(NOT MSVC)
    add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
    # GCC 12 reports overflows inside std::string and std::vector that cannot happen.
    add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict> $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overflow>)
    # Only the kernels gain from -O3; elsewhere it just slows the build.
    string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
endif()

# A file whose name ends in one of these is compiled only for that system.
set(attnlab_other_systems "_(windows|web)")
if(WIN32)
    set(attnlab_other_systems "_(posix|web)")
elseif(EMSCRIPTEN)
    set(attnlab_other_systems "_(windows|desktop)")
endif()

# Adds every source file below the given folders. Each folder is compiled as one file, so that the libraries' headers
# are read once for it; -DCMAKE_UNITY_BUILD=OFF compiles them singly.
function(attnlab_add_folders target)
    foreach(folder IN LISTS ARGN)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
        list(FILTER sources EXCLUDE REGEX "${attnlab_other_systems}(_test)?[.](cpp|h)$")
        target_sources(${target} PRIVATE ${sources})
        foreach(source IN LISTS sources)
            cmake_path(GET source PARENT_PATH parent)
            cmake_path(GET parent FILENAME group)
            set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
        endforeach()
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()

# Reads the standard library, fmt and the given headers once for the whole target.
function(attnlab_precompile target)
    if(EMSCRIPTEN) # Clang puts the sources' times into such a header, and refuses one that ccache kept
        return()
    endif()
    target_precompile_headers(${target} PRIVATE
        <algorithm> <chrono> <cmath> <filesystem> <functional> <map> <memory> <numeric> <set> <variant> <fmt/ranges.h> ${ARGN})
    if(CMAKE_CXX_COMPILER_LAUNCHER STREQUAL ccache AND CMAKE_CXX_COMPILER_ID STREQUAL GNU) # or it would cache nothing
        set_target_properties(${target} PROPERTIES
            CXX_COMPILER_LAUNCHER "${CMAKE_COMMAND};-E;env;CCACHE_SLOPPINESS=pch_defines,time_macros;ccache")
    endif()
endfunction()

if(WIN32)
    enable_language(RC)
    add_subdirectory(resources/windows)
endif()

include(GNUInstallDirs)
add_subdirectory(core)
if(ATTNLAB_PROGRAM)
    add_subdirectory(ui)
    add_subdirectory(app)
endif()
add_subdirectory(resources/packaging)
if(ATTNLAB_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(ATTNLAB_FUZZ)
    add_subdirectory(tests/fuzz)
endif()
if(ATTNLAB_BENCHMARKS)
    add_subdirectory(tests/bench)
endif()
