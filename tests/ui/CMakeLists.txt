find_package(Qt6 REQUIRED COMPONENTS Network Svg Test)

add_executable(ui_tests)
attnlab_add_folders(ui_tests ${CMAKE_CURRENT_SOURCE_DIR})
attnlab_precompile(ui_tests <gmock/gmock.h> <nlohmann/json.hpp> <QtWidgets> <QTest>)
target_link_libraries(ui_tests PRIVATE attnlab_test_support attnlab_ui Qt6::Network Qt6::Svg Qt6::Test)
target_compile_definitions(ui_tests PRIVATE ATTNLAB_PROGRAM="$<TARGET_FILE:attnlab>" ATTNLAB_CMAKE="${CMAKE_COMMAND}")
add_dependencies(ui_tests attnlab)
gtest_discover_tests(ui_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
