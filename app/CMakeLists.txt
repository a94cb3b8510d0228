find_package(CLI11 REQUIRED)

add_executable(attnlab)
attnlab_add_folders(attnlab ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(attnlab PRIVATE attnlab_ui CLI11::CLI11)
target_compile_definitions(attnlab PRIVATE ATTNLAB_VERSION="${PROJECT_VERSION}")
target_precompile_headers(attnlab PRIVATE <CLI/CLI.hpp> <fmt/format.h>)
if(NOT MSVC)
    # Parsing flags needs no speed, and CLI11 is slow to optimize.
    target_compile_options(attnlab PRIVATE -O0)
endif()

install(TARGETS attnlab)
