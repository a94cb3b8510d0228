find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(GTest REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(OpenMP REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

if(NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(install)
endif()
add_test(NAME Folders.IncludeOnlyDownwards
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/folder_order.cmake)

if(NOT CMAKE_CROSSCOMPILING)
    add_test(NAME Catalogue.HasThePhrasesOfTheCode COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/catalogue_is_current.sh)
endif()

add_library(attnlab_test_support INTERFACE)
target_link_libraries(attnlab_test_support INTERFACE AttnLab::core GTest::gmock nlohmann_json::nlohmann_json)
target_compile_definitions(attnlab_test_support INTERFACE ATTNLAB_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# The tests' own code needs no speed, and compiles several times faster unoptimized.
target_compile_options(attnlab_test_support INTERFACE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
if(MINGW) # they then have more functions than an ordinary object file has sections
    target_compile_options(attnlab_test_support INTERFACE -Wa,-mbig-obj)
endif()

add_executable(core_tests)
attnlab_add_folders(core_tests core)
attnlab_precompile(core_tests <gmock/gmock.h> <nlohmann/json.hpp>)
target_link_libraries(core_tests PRIVATE attnlab_test_support GTest::gtest_main Eigen3::Eigen OpenMP::OpenMP_CXX rapidcheck)
target_link_libraries(core_tests PRIVATE $<TARGET_NAME_IF_EXISTS:attnlab_manifest>)
gtest_discover_tests(core_tests DISCOVERY_MODE PRE_TEST PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")

# The layers above the kernels, again with each slower variant.
foreach(variant portable avx2)
    add_test(NAME Variants.${variant} COMMAND core_tests
        --gtest_filter=Attention.*:Batch.*:Affine.*:Threads.*:*AgainstPyTorch*:*MatchesTransformers*:*AlignmentCrosses*)
    set_tests_properties(Variants.${variant} PROPERTIES ENVIRONMENT ATTNLAB_KERNELS=${variant})
endforeach()

if(ATTNLAB_PROGRAM)
    add_subdirectory(ui)
    if(CMAKE_SYSTEM_NAME STREQUAL Linux AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
        foreach(processor Nehalem Haswell)
            add_test(NAME OlderProcessors.${processor}
                COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/older_processor.sh ${processor} ${PROJECT_BINARY_DIR})
            set_tests_properties(OlderProcessors.${processor} PROPERTIES SKIP_RETURN_CODE 77)
        endforeach()
    endif()
endif()
