find_package(benchmark REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(OpenMP REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)

# The core's side of each comparison in peers/.
add_executable(core_bench)
attnlab_add_folders(core_bench core)
target_link_libraries(core_bench PRIVATE AttnLab::core nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX)

# The window's figures.
add_executable(benchmarks)
attnlab_add_folders(benchmarks ${CMAKE_CURRENT_SOURCE_DIR})
get_target_property(sources benchmarks SOURCES)
list(FILTER sources EXCLUDE REGEX "/tests/bench/core/[^/]*$")
set_target_properties(benchmarks PROPERTIES SOURCES "${sources}")
target_link_libraries(benchmarks PRIVATE attnlab_ui benchmark::benchmark Qt6::Test)
target_compile_definitions(benchmarks PRIVATE ATTNLAB_PROGRAM="$<TARGET_FILE:attnlab>")
add_dependencies(benchmarks attnlab core_bench)
