# A folder includes only itself and those listed before it, so there is no cycle.
cmake_minimum_required(VERSION 3.25)
set(folders
    core/base core/files core/kernels core/attention core/text core/models core/training core/trace core/scene
    core/formats core/lesson ui/platform ui/figures ui/document ui/export ui/editors ui/experiments ui/window app)

file(GLOB_RECURSE sources RELATIVE ${SOURCE} ${SOURCE}/core/*.h ${SOURCE}/core/*.cpp
    ${SOURCE}/ui/*.h ${SOURCE}/ui/*.cpp ${SOURCE}/app/*.h ${SOURCE}/app/*.cpp)
if(NOT sources)
    message(FATAL_ERROR "${SOURCE} has no sources")
endif()

function(rank_of path)
    string(REGEX MATCH "app|(core|ui)/[a-z]+" folder "${path}")
    list(FIND folders "${folder}" rank)
    if(rank EQUAL -1)
        message(FATAL_ERROR "the folder of ${path} has no place in the order")
    endif()
    return(PROPAGATE rank)
endfunction()

foreach(source IN LISTS sources)
    rank_of(${source})
    set(own ${rank})
    file(STRINGS ${SOURCE}/${source} includes REGEX "^#include \"")
    foreach(line IN LISTS includes)
        rank_of("${line}")
        if(rank GREATER own)
            message(SEND_ERROR "${source} reaches up: ${line}")
        endif()
    endforeach()
endforeach()
