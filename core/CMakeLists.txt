find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(OpenMP REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(PkgConfig REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(sentencepiece REQUIRED IMPORTED_TARGET sentencepiece)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
find_library(CSV_LIBRARY csv REQUIRED)

add_library(attnlab_core STATIC)
add_library(AttnLab::core ALIAS attnlab_core)
attnlab_add_folders(attnlab_core attention base formats lesson models scene text trace training)
target_include_directories(attnlab_core PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(attnlab_core PRIVATE EIGEN_DONT_PARALLELIZE)
target_link_libraries(attnlab_core
    PUBLIC fmt::fmt
    PRIVATE Eigen3::Eigen OpenMP::OpenMP_CXX nlohmann_json::nlohmann_json FastFloat::fast_float
            Boost::headers ICU::uc ICU::i18n PkgConfig::utf8proc PkgConfig::sentencepiece PkgConfig::libzip
            ${CSV_LIBRARY})
target_precompile_headers(attnlab_core PRIVATE
    <algorithm> <filesystem> <functional> <map> <memory> <optional> <random> <string> <vector> <fmt/format.h>)
if(NOT MSVC)
    # Unoptimized Eigen is unusably slow, so the core is optimized in debug builds too.
    target_compile_options(attnlab_core PRIVATE -O2)
endif()

add_subdirectory(kernels)
