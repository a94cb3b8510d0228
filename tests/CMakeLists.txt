find_package(GTest REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_subdirectory(install)

add_library(attnlab_test_support INTERFACE)
target_link_libraries(attnlab_test_support INTERFACE AttnLab::core GTest::gmock nlohmann_json::nlohmann_json)
target_compile_definitions(attnlab_test_support INTERFACE ATTNLAB_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# The tests' own code needs no speed, and compiles several times faster unoptimized.
target_compile_options(attnlab_test_support INTERFACE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)

add_executable(core_tests)
attnlab_add_folders(core_tests core)
target_link_libraries(core_tests PRIVATE attnlab_test_support GTest::gtest_main rapidcheck)
target_precompile_headers(core_tests PRIVATE <gmock/gmock.h> <nlohmann/json.hpp> <fmt/format.h> <random>)
gtest_discover_tests(core_tests DISCOVERY_MODE PRE_TEST PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")

if(ATTNLAB_PROGRAM)
    add_subdirectory(ui)
endif()
