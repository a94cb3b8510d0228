find_package(benchmark REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)

add_executable(benchmarks)
attnlab_add_folders(benchmarks ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(benchmarks PRIVATE attnlab_ui benchmark::benchmark Qt6::Test)
target_compile_definitions(benchmarks PRIVATE ATTNLAB_PROGRAM="$<TARGET_FILE:attnlab>")
add_dependencies(benchmarks attnlab)
