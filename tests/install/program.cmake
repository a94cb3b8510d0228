cmake_minimum_required(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/support.cmake)

install_and_move(program)
set(attnlab ${prefix}/bin/attnlab)
set(ENV{XDG_DATA_HOME} ${SCRATCH}/data) # only the installed models can be found

file(WRITE ${SCRATCH}/english.txt "I have a black cat.\n")
run(${attnlab} translate INPUT_FILE ${SCRATCH}/english.txt)
expect_in("${output}" "chat noir")

run(${attnlab} export --example black-cat -o ${SCRATCH}/heatmap.svg)
file(READ ${SCRATCH}/heatmap.svg figure)
expect_in("${figure}" ">noir<")

file(READ ${prefix}/share/doc/attnlab/manual/changelog.md changes)
expect_in("${changes}" "# Changelog")

file(READ ${prefix}/share/man/man1/attnlab.1 page)
string(REGEX REPLACE "\\\\(&|f.|)" "" page "${page}") # roff's escapes
run(${attnlab} --help)
string(REGEX MATCHALL "\n  [a-z]+" commands "${output}")
list(TRANSFORM commands STRIP)
expect_in("${commands}" export)
foreach(command IN LISTS commands)
    if(NOT page MATCHES "\n\\.SS ${command}\n(.*)")
        message(FATAL_ERROR "the man page lacks the command ${command}")
    endif()
    string(REGEX REPLACE "\n\\.S[SH] .*" "" section "${CMAKE_MATCH_1}")
    run(${attnlab} ${command} --help)
    string(REGEX MATCHALL "\n +-[-a-z,]+" flags "${output}")
    list(TRANSFORM flags STRIP)
    foreach(flag IN LISTS flags)
        expect_in("${section}" ".TP\n${flag}")
    endforeach()
endforeach()
