// The number formats of a product's operands.
//
// Operands are held as 32-bit words: one float, or two 16-bit neighbours along the summed axis.
// `down` makes words of two rows of a matrix, and `along` of two stretches of one row.
#pragma once
#include <cmath>

#include "vectors.h"

namespace fused {

struct Float32 {
  static constexpr long PER_WORD = 1;
  static constexpr bool INTEGER = false;
  static Vec down(Vec upper, Vec) { return upper; }
  static Vec along(Vec first, Vec) { return first; }
  static Vec multiply_add(Vec sum, const float* word, Vec words) { return sum + *word * words; }
};

// `Half` is the 16-bit format that this processor multiplies faster than float32, if it has one.
#if defined(__AVX512BF16__)
struct Half {  // bfloat16, summed in float32
  static constexpr long PER_WORD = 2;
  static constexpr bool INTEGER = false;
  static Vec down(Vec upper, Vec lower) {
    return (Vec)((((Bits)upper + 0x8000u) >> 16) | (((Bits)lower + 0x8000u) & 0xffff0000u));
  }
  static Vec along(Vec first, Vec second) { return (Vec)_mm512_cvtne2ps_pbh(second, first); }
  static Vec multiply_add(Vec sum, const float* word, Vec words) {
    return _mm512_dpbf16_ps(sum, (__m512bh)_mm512_set1_ps(*word), (__m512bh)words);
  }
};
#elif defined(__AVX512VNNI__) && defined(__AVX512BW__)
struct Half {  // int16, scaled by row or column and summed in int32
  static constexpr long PER_WORD = 2;
  static constexpr bool INTEGER = true;
  static Vec down(Vec upper, Vec lower) {
    return (Vec)(((Bits)_mm512_cvtps_epi32(upper) & 0xffffu) | ((Bits)_mm512_cvtps_epi32(lower) << 16));
  }
  static Vec along(Vec first, Vec second) {
    const __m512i interleaved = _mm512_packs_epi32(_mm512_cvtps_epi32(first), _mm512_cvtps_epi32(second));
    return (Vec)_mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), interleaved);
  }
  static Vec multiply_add(Vec sum, const float* word, Vec words) {
    // With the intrinsic, GCC copies each sum to another register and back.
    asm("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(words), "v"(_mm512_set1_ps(*word)));
    return sum;
  }
};
#elif defined(__AVX2__) && !defined(__AVX512F__)
struct Half {  // int16, scaled by row or column and summed in int32
  static constexpr long PER_WORD = 2;
  static constexpr bool INTEGER = true;
  static Vec down(Vec upper, Vec lower) {
    return (Vec)_mm256_blend_epi16(_mm256_cvtps_epi32(upper), _mm256_slli_epi32(_mm256_cvtps_epi32(lower), 16), 0xaa);
  }
  static Vec along(Vec first, Vec second) {
    const __m256i interleaved = _mm256_packs_epi32(_mm256_cvtps_epi32(first), _mm256_cvtps_epi32(second));
    return (Vec)_mm256_permute4x64_epi64(interleaved, 0xd8);
  }
  static Vec multiply_add(Vec sum, const float* word, Vec words) {
    return (Vec)((Bits)sum + (Bits)_mm256_madd_epi16((__m256i)_mm256_set1_ps(*word), (__m256i)words));
  }
};
#else
using Half = Float32;
#endif

inline Vec larger_size(Vec largest, Vec values) {
  const Vec sizes = (Vec)((Bits)values & 0x7fffffffu);
  return sizes > largest ? sizes : largest;
}

// What the integer 1 stands for, in operands up to `largest`: `depth` of their products cannot overflow an int32.
template <class Size>
Size unit_for(Size largest, long depth) {
  return largest * (std::sqrt(depth + 2.f) / 45000.f) + 1e-18f;
}

inline float unit_of_row(const float* row, long depth) {
  Vec largest = {};
  for (long k = 0; k < depth; k += LANES) largest = larger_size(largest, load(row + k, depth - k));
  float most = 0;
  for (long lane = 0; lane < LANES; ++lane) most = std::max(most, largest[lane]);
  return unit_for(most, depth);
}

}  // namespace fused
