#include "core/kernels/kernels.h"

#include <cstdlib>
#include <string_view>

namespace attnlab {

// variant.cpp is compiled into each of the first three namespaces, and bfloat_product.cpp into the last.
namespace portable {
template <class T>
Kernels<T> makeKernels();
}
namespace avx2 {
template <class T>
Kernels<T> makeKernels();
}
namespace avx512 {
template <class T>
Kernels<T> makeKernels();
}
namespace bfloat {
void multiplyAddRough(MatrixSpan<const float>, MatrixSpan<const float>, MatrixSpan<float>, Transpose, float);
}

template <class T>
const std::vector<Kernels<T>>& supportedKernels()
{
    static const auto supported = [] {
        std::vector<Kernels<T>> found{portable::makeKernels<T>()};
#ifdef ATTNLAB_X86_KERNELS
        if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
            found.push_back(avx2::makeKernels<T>());
        if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
            __builtin_cpu_supports("avx512vl"))
            found.push_back(avx512::makeKernels<T>());
        // Only AMD's processors multiply bfloat16 pairs as quickly as single floats.
        if constexpr (std::is_same_v<T, float>)
            if (__builtin_cpu_is("amd") && __builtin_cpu_supports("avx512bf16")) {
                found.push_back(avx512::makeKernels<T>());
                found.back().instructionSet = "avx512-bf16";
                found.back().multiplyAddRough = bfloat::multiplyAddRough;
            }
#endif
        if (const char* limit = std::getenv("ATTNLAB_KERNELS"))
            for (std::size_t i = 0; i < found.size(); ++i)
                if (std::string_view(limit) == found[i].instructionSet)
                    found.resize(i + 1);
        return found;
    }();
    return supported;
}

template const std::vector<Kernels<float>>& supportedKernels();
template const std::vector<Kernels<double>>& supportedKernels();

} // namespace attnlab
