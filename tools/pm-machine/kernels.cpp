// Each kernel is written once over a vector type, and inlined into one function for each
// instruction set, so that the program runs on any processor and uses all that it has.

#include "kernels.hpp"

#include <array>

#define PM_INLINE [[gnu::always_inline]] inline
#define PM_UNROLL _Pragma("GCC unroll 16")

namespace pm::machine {
namespace {

using Vector2 [[gnu::vector_size(16)]] = double;

/// Enough independent chains to fill every pipeline, and few enough for sixteen registers.
constexpr std::size_t chains = 12;
constexpr std::size_t block = 8;

// The compiler can neither foresee the one nor drop what goes into the other.
const volatile double one = 1;
thread_local volatile char sink;

template <typename Vector>
constexpr std::size_t lanes = sizeof(Vector) / sizeof(double); // NOLINT(bugprone-sizeof-expression)

template <typename Vector, std::size_t Count>
PM_INLINE void keep(const std::array<Vector, Count>& values) {
  Vector sum{};
  PM_UNROLL for (std::size_t i = 0; i < Count; ++i) sum += values[i];
  for (std::size_t i = 0; i < sizeof sum; ++i)
    sink = reinterpret_cast<const char*>(&sum)[i];
}

/// Stops the compiler from merging sweeps.
PM_INLINE void touch(const double* data) {
  asm volatile("" : : "r"(data) : "memory");
}

template <typename Vector, bool Fused>
PM_INLINE double arithmetic(std::size_t rounds) {
  const Vector factor = Vector{} + one;
  const Vector summand = Vector{} + one;
  std::array<Vector, chains> values;
  PM_UNROLL for (std::size_t i = 0; i < chains; ++i) values[i] = Vector{} + one;
  for (std::size_t round = 0; round < rounds; ++round) {
    PM_UNROLL for (std::size_t i = 0; i < chains; ++i) {
      if constexpr (Fused)
        values[i] = values[i] * factor + summand;
      else
        values[i] = i % 2 == 0 ? values[i] * factor : values[i] + summand;
    }
  }
  keep(values);
  return static_cast<double>(rounds * chains * lanes<Vector> * (Fused ? 2 : 1));
}

/// Loads from `Streams` arrays at once; prefetchers need several to keep memory busy.
template <typename Vector, std::size_t Streams>
PM_INLINE double load(double* data, std::size_t count, std::size_t sweeps) {
  const std::size_t length = count / lanes<Vector> / Streams / block * block;
  const auto* const first = reinterpret_cast<const volatile Vector*>(data);
  for (std::size_t sweep = 0; sweep < sweeps; ++sweep)
    for (const volatile Vector* at = first; at < first + length; at += block) {
      PM_UNROLL for (std::size_t i = 0; i < block * Streams; ++i) {
        [[maybe_unused]] const Vector value = at[i % Streams * length + i / Streams];
      }
    }
  return static_cast<double>(sweeps * Streams * length * sizeof(Vector));
}

/// STREAM's copy for two arrays, and its triad for three.
template <typename Vector, std::size_t Arrays>
PM_INLINE double stream(double* data, std::size_t count, std::size_t sweeps) {
  const std::size_t length = count / lanes<Vector> / Arrays / block * block;
  const Vector scale = Vector{} + one;
  auto* const first = reinterpret_cast<Vector*>(data);
  for (std::size_t sweep = 0; sweep < sweeps; ++sweep) {
    for (Vector* at = first; at < first + length; at += block) {
      PM_UNROLL for (std::size_t i = 0; i < block; ++i) {
        if constexpr (Arrays == 3)
          at[i] = at[length + i] + scale * at[2 * length + i];
        else
          at[i] = at[length + i];
      }
      touch(data);
    }
  }
  return static_cast<double>(sweeps * Arrays * length * sizeof(Vector));
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a name, a type and an attribute.
#define PM_INSTRUCTION_SET(Name, Vector, target)                                                   \
  struct Name {                                                                                    \
    template <bool Fused>                                                                          \
    target static double compute(std::size_t rounds) {                                             \
      return arithmetic<Vector, Fused>(rounds);                                                    \
    }                                                                                              \
    template <std::size_t Arrays, bool Stores>                                                     \
    target static double sweep(double* data, std::size_t count, std::size_t sweeps) {              \
      return Stores ? stream<Vector, Arrays>(data, count, sweeps)                                  \
                    : load<Vector, Arrays>(data, count, sweeps);                                   \
    }                                                                                              \
  }
// NOLINTEND(bugprone-macro-parentheses)

PM_INSTRUCTION_SET(Baseline, Vector2, );
#ifdef __x86_64__
using Vector4 [[gnu::vector_size(32)]] = double;
using Vector8 [[gnu::vector_size(64)]] = double;
PM_INSTRUCTION_SET(Avx, Vector4, [[gnu::target("avx")]]);
PM_INSTRUCTION_SET(AvxFma, Vector4, [[gnu::target("avx,fma")]]);
PM_INSTRUCTION_SET(Avx512, Vector8, [[gnu::target("avx512f")]]);
#endif

double scalar(std::size_t rounds) {
  return arithmetic<double, false>(rounds);
}

template <typename Set>
Kernels kernels_of(const char* instructions, bool has_fma) {
  Kernels kernels{instructions,
                  {{"scalar", scalar}, {"vector", Set::template compute<false>}},
                  {Set::template sweep<1, false>, Set::template sweep<4, false>,
                   Set::template sweep<2, true>, Set::template sweep<3, true>}};
  if (has_fma)
    kernels.compute.push_back({"fma", Set::template compute<true>});
  return kernels;
}

} // namespace

Kernels native_kernels() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f"))
    return kernels_of<Avx512>("AVX-512", true);
  if (__builtin_cpu_supports("avx"))
    return __builtin_cpu_supports("fma") ? kernels_of<AvxFma>("AVX", true)
                                         : kernels_of<Avx>("AVX", false);
  return kernels_of<Baseline>("SSE2", false);
#else
  return kernels_of<Baseline>("128-bit vectors", true);
#endif
}

} // namespace pm::machine
