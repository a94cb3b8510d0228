find_package(Eigen3 3.4 REQUIRED NO_MODULE)
if(NOT EMSCRIPTEN)
    find_package(OpenMP REQUIRED)
endif()
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(PkgConfig REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(pcre2 REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(sentencepiece REQUIRED IMPORTED_TARGET sentencepiece)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
find_library(CSV_LIBRARY csv REQUIRED)

add_library(attnlab_core STATIC)
add_library(AttnLab::core ALIAS attnlab_core)
attnlab_add_folders(attnlab_core attention base files formats lesson homework models scene text trace training)
attnlab_precompile(attnlab_core <core/base/error.h> <core/base/names.h> <core/base/work.h>)
target_include_directories(attnlab_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_features(attnlab_core PUBLIC cxx_std_20)
target_compile_definitions(attnlab_core PRIVATE EIGEN_DONT_PARALLELIZE)
# A user of the installed library needs no header-only ones. AttnLabConfig.cmake finds the others again.
target_link_libraries(attnlab_core
    PUBLIC fmt::fmt
    PRIVATE "$<BUILD_INTERFACE:Eigen3::Eigen;nlohmann_json::nlohmann_json;FastFloat::fast_float;Boost::headers>"
            $<$<NOT:$<PLATFORM_ID:Emscripten>>:OpenMP::OpenMP_CXX> PkgConfig::utf8proc PkgConfig::sentencepiece
            PkgConfig::libzip PkgConfig::pcre2 $<BUILD_INTERFACE:${CSV_LIBRARY}>)
if(NOT MSVC)
    # Unoptimized Eigen is unusably slow, so the core is optimized in debug builds too.
    target_compile_options(attnlab_core PRIVATE -O2)
    # GCC takes the files of a folder for headers, and then faults a lambda or coroutine that holds a file-local type.
    target_compile_options(attnlab_core PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endif()

if(CMAKE_CROSSCOMPILING) # these libraries are then static
    target_compile_definitions(attnlab_core PRIVATE PCRE2_STATIC UTF8PROC_STATIC)
    find_library(Z_LIBRARY z REQUIRED)
    target_link_libraries(attnlab_core PRIVATE ${Z_LIBRARY})
endif()

add_subdirectory(kernels)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(AttnLabConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/AttnLab)
set(header_folder ${CMAKE_INSTALL_INCLUDEDIR}/attnlab)
set_target_properties(attnlab_core PROPERTIES EXPORT_NAME core)
install(TARGETS attnlab_core EXPORT AttnLabTargets COMPONENT library INCLUDES DESTINATION ${header_folder})
install(EXPORT AttnLabTargets NAMESPACE AttnLab:: DESTINATION ${config_folder} COMPONENT library)
install(FILES AttnLabConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/AttnLabConfigVersion.cmake
    DESTINATION ${config_folder} COMPONENT library)
# The public interface is the batch call, with the headers that it includes.
install(FILES attention/attention.h attention/batch.h attention/linear_attention.h attention/mask.h
    attention/normalizer.h attention/score.h attention/variable.h
    DESTINATION ${header_folder}/core/attention COMPONENT library)
install(FILES base/error.h base/matrix.h base/phrase.h base/shape.h
    DESTINATION ${header_folder}/core/base COMPONENT library)
