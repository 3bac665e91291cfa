// One vector register of floats, in the compiler's portable notation, and the gates' functions on it.
#pragma once
#include <algorithm>
#include <cstdint>
#include <cstring>
#ifdef __SSE2__
#include <immintrin.h>
#endif

namespace fused {

// A tile of TILE_ROWS x TILE_VECTORS sums, with its operands, has to fit in the registers.
#if defined(__AVX512F__)
constexpr long LANES = 16, TILE_ROWS = 8;
#elif defined(__AVX__)
constexpr long LANES = 8, TILE_ROWS = 4;
#elif defined(__aarch64__)
constexpr long LANES = 4, TILE_ROWS = 6;
#else
constexpr long LANES = 4, TILE_ROWS = 4;
#endif
constexpr long TILE_VECTORS = 3;

typedef float Vec __attribute__((vector_size(4 * LANES)));
typedef int32_t Whole __attribute__((vector_size(4 * LANES)));
typedef uint32_t Bits __attribute__((vector_size(4 * LANES)));

// `left` is how many floats remain in the row: nothing past them is read or written.
__attribute__((always_inline)) inline Vec load(const float* from, long left = LANES) {
  Vec value = {};
  if (left >= LANES) std::memcpy(&value, from, sizeof value);
#ifdef __AVX512F__
  else if (left > 0)
    value = _mm512_maskz_loadu_ps((1u << left) - 1, from);
#else
  else
    for (long lane = 0; lane < left; ++lane) value[lane] = from[lane];
#endif
  return value;
}

__attribute__((always_inline)) inline void store(float* to, Vec value, long left = LANES) {
  if (left >= LANES) std::memcpy(to, &value, sizeof value);
#ifdef __AVX512F__
  else if (left > 0)
    _mm512_mask_storeu_ps(to, (1u << left) - 1, value);
#else
  else
    for (long lane = 0; lane < left; ++lane) to[lane] = value[lane];
#endif
}

// With AVX's 16 registers GCC reads an operand again at each use, and spills sums. This stops both.
__attribute__((always_inline)) inline Vec in_register(Vec value) {
#if defined(__AVX__) && !defined(__AVX512F__)
  asm volatile("" : "+x"(value));
#endif
  return value;
}

inline void add_row(float* to, const float* from, long width) {
  for (long j = 0; j < width; j += LANES) store(to + j, load(to + j, width - j) + load(from + j, width - j), width - j);
}

// e^x = 2^n e^r with |r| <= ln 2 / 2, and e^r by its Taylor series: relative error near 2e-7.
__attribute__((always_inline)) inline Vec exp(Vec x) {
  const Vec limit = Vec{} + 80.f;
  x = x > limit ? limit : x;
  x = x < -limit ? -limit : x;
  const float rounder = 12582912.f;  // 1.5 * 2^23: adding it leaves the nearest integer in the low bits
  const Vec shifted = x * 1.44269504f + rounder;
  const Vec r = x - (shifted - rounder) * 0.693147181f;
  const Vec series =
      1.f + r * (1.f + r * (1.f / 2 + r * (1.f / 6 + r * (1.f / 24 + r * (1.f / 120 + r * (1.f / 720))))));
  return series * (Vec)(((Bits)shifted + 127u) << 23);
}

__attribute__((always_inline)) inline Vec sigmoid(Vec x) { return 1.f / (1.f + exp(-x)); }
__attribute__((always_inline)) inline Vec tanh(Vec x) { return 2.f / (1.f + exp(-2.f * x)) - 1.f; }

}  // namespace fused
