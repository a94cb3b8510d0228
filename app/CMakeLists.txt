find_package(CLI11 REQUIRED)

add_executable(attnlab)
attnlab_add_folders(attnlab ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(attnlab PRIVATE attnlab_ui CLI11::CLI11)
target_compile_definitions(attnlab PRIVATE ATTNLAB_VERSION="${PROJECT_VERSION}")
if(NOT MSVC)
    # Parsing flags needs no speed, and CLI11 is slow to optimize.
    target_compile_options(attnlab PRIVATE -O0)
endif()

# The program looks for its models in share/attnlab/models, beside itself or beside its bin folder.
file(GLOB models CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/models/*.safetensors)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/attnlab/models)
foreach(model IN LISTS models)
    configure_file(${model} ${PROJECT_BINARY_DIR}/share/attnlab/models/ COPYONLY)
endforeach()

set_target_properties(attnlab PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON) # for a Qt outside the system's folders
install(TARGETS attnlab DESTINATION bin COMPONENT program)
install(FILES ${models} DESTINATION share/attnlab/models COMPONENT program)
