// Lets the AVX-512 branches of the kernels run on any x86-64: their few intrinsics, one lane at a time.
#pragma once
#include <immintrin.h>

#include <cstdint>
#include <cstring>

inline float from_bfloat16(uint16_t half) {
  const uint32_t bits = uint32_t(half) << 16;
  float value;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

inline uint16_t to_bfloat16(float value) {
  uint32_t bits;
  std::memcpy(&bits, &value, sizeof bits);
  return (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

typedef uint16_t Halves __attribute__((vector_size(64)));

inline __m512 masked_load(unsigned mask, const float* from) {
  __m512 value = {};
  for (int lane = 0; lane < 16; ++lane)
    if (mask >> lane & 1) value[lane] = from[lane];
  return value;
}

inline void masked_store(float* to, unsigned mask, __m512 value) {
  for (int lane = 0; lane < 16; ++lane)
    if (mask >> lane & 1) to[lane] = value[lane];
}

inline __m512 broadcast(float word) {
  __m512 value;
  for (int lane = 0; lane < 16; ++lane) value[lane] = word;
  return value;
}

inline Halves rounded_to_halves(__m512 high, __m512 low) {
  Halves halves;
  for (int lane = 0; lane < 16; ++lane) halves[lane] = to_bfloat16(low[lane]), halves[16 + lane] = to_bfloat16(high[lane]);
  return halves;
}

__attribute__((noinline)) inline __m512 add_pair_products(__m512 sum, Halves left, Halves right) {
  for (int half = 0; half < 32; ++half) sum[half / 2] += from_bfloat16(left[half]) * from_bfloat16(right[half]);
  return sum;
}

#define __AVX512F__ 1
#define __AVX512BF16__ 1
#define __m512bh Halves
#define _mm512_maskz_loadu_ps masked_load
#define _mm512_mask_storeu_ps masked_store
#define _mm512_set1_ps broadcast
#define _mm512_cvtne2ps_pbh rounded_to_halves
#define _mm512_dpbf16_ps add_pair_products
