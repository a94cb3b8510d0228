find_package(benchmark REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)

add_executable(benchmarks)
attnlab_add_folders(benchmarks ${CMAKE_CURRENT_SOURCE_DIR})
get_target_property(sources benchmarks SOURCES)
list(FILTER sources EXCLUDE REGEX "/transformer_speed.cpp$") # a program of its own
set_target_properties(benchmarks PROPERTIES SOURCES "${sources}")
target_link_libraries(benchmarks PRIVATE attnlab_ui benchmark::benchmark Qt6::Test)
target_compile_definitions(benchmarks PRIVATE ATTNLAB_PROGRAM="$<TARGET_FILE:attnlab>")
add_dependencies(benchmarks attnlab)

add_executable(transformer_speed models/transformer_speed.cpp)
target_link_libraries(transformer_speed PRIVATE AttnLab::core)
