target_sources(attnlab_core PRIVATE dispatch.cpp scratch.cpp tasks.cpp)

# Compiles a source for one instruction set. Eigen's namespace is renamed, or the linker would merge
# the copies of its inline functions and an older processor would meet instructions that it lacks.
function(attnlab_add_kernels name source)
    set(target attnlab_kernels_${name})
    add_library(${target} OBJECT ${source})
    set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    target_link_libraries(${target} PRIVATE Eigen3::Eigen)
    target_compile_definitions(${target} PRIVATE
        ATTNLAB_VARIANT=${name} Eigen=Eigen_${name} EIGEN_DONT_PARALLELIZE EIGEN_NO_DEBUG)
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE -O3 ${ARGN})
    endif()
    # GCC 12 warns about the deliberately undefined registers in its own AVX-512 headers.
    target_compile_options(${target} PRIVATE
        $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized -Wno-uninitialized>)
    if(MINGW) # its stack is aligned to 16 bytes only, whatever GCC puts there
        target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move)
    endif()
    target_sources(attnlab_core PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

attnlab_add_kernels(portable variant.cpp)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT MSVC)
    attnlab_add_kernels(avx2 variant.cpp -mavx2 -mfma -mf16c)
    attnlab_add_kernels(avx512 variant.cpp -mavx512f -mavx512dq -mavx512vl -mfma -mf16c)
    attnlab_add_kernels(bfloat bfloat_product.cpp -mavx512f -mavx512dq -mavx512vl -mavx512bw -mavx512bf16 -mfma)
    target_compile_definitions(attnlab_core PRIVATE ATTNLAB_X86_KERNELS)
endif()
