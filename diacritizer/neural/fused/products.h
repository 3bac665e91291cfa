// Matrix products with one operand packed once and used many times.
//
// Operands are held as 32-bit words: one float, or two bfloat16 neighbours along the summed axis.
// Sums are always float32. Matrices are given as functions from a row's number to its address, so
// that ragged sequences are multiplied where they lie.
#pragma once
#include <memory>
#ifdef __linux__
#include <sys/mman.h>
#endif

#include "parallel.h"

namespace fused {

struct Float32 {
  static constexpr long PER_WORD = 1;
  static Vec down(Vec upper, Vec) { return upper; }
  static Vec along(const float* from, long left) { return load(from, left); }
  static Vec multiply_add(Vec sum, const float* word, Vec words) { return sum + *word * words; }
};

#ifdef __AVX512BF16__
struct Bfloat16 {
  static constexpr long PER_WORD = 2;
  static Vec down(Vec upper, Vec lower) {
    return (Vec)((((Bits)upper + 0x8000u) >> 16) | (((Bits)lower + 0x8000u) & 0xffff0000u));
  }
  static Vec along(const float* from, long left) {
    return (Vec)_mm512_cvtne2ps_pbh(load(from + LANES, left - LANES), load(from, left));
  }
  static Vec multiply_add(Vec sum, const float* word, Vec words) {
    return _mm512_dpbf16_ps(sum, (__m512bh)_mm512_set1_ps(*word), (__m512bh)words);
  }
};
#else
using Bfloat16 = Float32;
#endif

constexpr long PANEL = TILE_VECTORS * LANES;
static_assert(PANEL % TILE_ROWS == 0, "a tile's rows must not straddle two panels");

// Aligned and not initialised.
struct Buffer {
  std::unique_ptr<Vec[]> vectors;
  explicit Buffer(long floats = 0) : vectors(new Vec[blocks(floats, LANES)]) {
#ifdef MADV_HUGEPAGE
    const uintptr_t page = 4096, start = (reinterpret_cast<uintptr_t>(data()) + page) & -page;
    if (floats >= 1 << 20) madvise(reinterpret_cast<void*>(start), 4 * floats - page, MADV_HUGEPAGE);
#endif
  }
  float* data() const { return reinterpret_cast<float*>(vectors.get()); }
};

template <class T>
auto rows_of(T* matrix, long stride) {
  return [=](long row) { return matrix + row * stride; };
}

inline const float* nothing(long) { return nullptr; }

// Fetches rows into the cache a few at a time, so that memory works while the tiles do.
template <class Rows>
struct Lookahead {
  Rows rows;
  long next, end, width, per_call;
  Lookahead(Rows rows, long next, long end, long width, long calls)
      : rows(rows), next(next), end(end), width(width), per_call(blocks(end - next, std::max(calls, 1L))) {}
  void advance() {
    for (const long stop = std::min(end, next + per_call); next < stop; ++next)
      if (const float* row = rows(next))
        for (long j = 0; j < width; j += 16) __builtin_prefetch(row + j, 0, 2);
  }
};

// A depth x width matrix cut into panels of PANEL columns, each contiguous.
template <class Precision>
struct Packed {
  long depth = 0, width = 0, words = 0;
  Buffer buffer;

  Packed() = default;

  // A null row stands for zeros.
  template <class Rows>
  Packed(long depth, long width, Rows rows)
      : depth(depth),
        width(width),
        words(blocks(depth, Precision::PER_WORD)),
        buffer(blocks(width, PANEL) * words * PANEL) {
    for (long word = 0; word < words; ++word) {
      const long k = word * Precision::PER_WORD;
      const float* upper = rows(k);
      const float* lower = Precision::PER_WORD == 2 && k + 1 < depth ? rows(k + 1) : nullptr;
      for (long j = 0; j < width; j += LANES)
        store(column(j) + word * PANEL,
              Precision::down(upper ? load(upper + j, width - j) : Vec{}, lower ? load(lower + j, width - j) : Vec{}));
    }
  }

  static Packed transpose_of(const float* matrix, long rows, long columns, long stride) {
    const long flipped_stride = rows + LANES;  // a power of two would put every row in one cache set
    const Buffer flipped(columns * flipped_stride);
    for (long first = 0; first < rows; first += 8)
      for (long j = 0; j < columns; ++j)
        for (long i = first; i < std::min(rows, first + 8); ++i)
          flipped.data()[j * flipped_stride + i] = matrix[i * stride + j];
    return Packed(columns, rows, rows_of<const float>(flipped.data(), flipped_stride));
  }

  float* column(long j) const { return buffer.data() + j / PANEL * words * PANEL + j % PANEL; }
};

// out[r][column..] = addend[r][column..] + left[r] . panel, for a few rows and one panel.
struct Tile {
  const float* left;
  long row_stride, word_stride;
  const float* panel;
  long words, column, width;
  float* const* out;
  const float* const* addend;
};

template <class Precision, long ROWS, long VECTORS>
__attribute__((noinline)) void run_tile(const Tile& given) {
  const Tile tile = given;  // a copy, or every store would make the compiler read it again
  Vec sums[ROWS][VECTORS] = {};
  for (long r = 0; r < ROWS; ++r)
    for (long v = 0; v < VECTORS; ++v) __builtin_prefetch(tile.out[r] + tile.column + v * LANES, 1);
  const float *left = tile.left, *panel = tile.panel;
  for (long word = tile.words; word > 0; --word, left += tile.word_stride, panel += PANEL) {
    Vec right[VECTORS];
#pragma GCC unroll 8
    for (long v = 0; v < VECTORS; ++v) right[v] = load(panel + v * LANES);
#pragma GCC unroll 8
    for (long r = 0; r < ROWS; ++r)
#pragma GCC unroll 8
      for (long v = 0; v < VECTORS; ++v)
        sums[r][v] = Precision::multiply_add(sums[r][v], left + r * tile.row_stride, right[v]);
  }
#pragma GCC unroll 8
  for (long r = 0; r < ROWS; ++r)
#pragma GCC unroll 8
    for (long v = 0; v < VECTORS; ++v) {
      const long j = tile.column + v * LANES, left_in_row = v + 1 < VECTORS ? LANES : tile.width - j;
      store(tile.out[r] + j, tile.addend[r] ? sums[r][v] + load(tile.addend[r] + j, left_in_row) : sums[r][v],
            left_in_row);
    }
}

template <class Precision, long ROWS = TILE_ROWS, long VECTORS = TILE_VECTORS>
void run_tile_of(long rows, const Tile& tile) {
  if constexpr (ROWS > 1)
    if (rows < ROWS) return run_tile_of<Precision, ROWS - 1, VECTORS>(rows, tile);
  if constexpr (VECTORS > 1)
    if (tile.width - tile.column <= (VECTORS - 1) * LANES) return run_tile_of<Precision, ROWS, VECTORS - 1>(rows, tile);
  run_tile<Precision, ROWS, VECTORS>(tile);
}

// out(i) = addend(i) + left(i) . right, for i below `count`. A null addend stands for zeros.
template <class Precision, class Left, class Out, class Addend>
void multiply(long count, Left left, const Packed<Precision>& right, Out out, Addend addend) {
  constexpr long BLOCK = 8 * TILE_ROWS;
  const long stride = (blocks(right.words, LANES) | 1) * LANES;
  const Buffer block(std::min(count, BLOCK) * stride);
  float* outs[BLOCK];
  const float* addends[BLOCK];
  for (long first = 0; first < count; first += BLOCK) {
    const long rows = std::min(BLOCK, count - first);
    for (long r = 0; r < rows; ++r) {
      const float* row = left(first + r);
      for (long word = 0; word < right.words; word += LANES) {
        const long k = word * Precision::PER_WORD;
        store(block.data() + r * stride + word, Precision::along(row + k, right.depth - k));
      }
      outs[r] = out(first + r);
      addends[r] = addend(first + r);
    }
    Lookahead coming(left, first + rows, std::min(count, first + 2 * BLOCK), right.depth,
                     blocks(right.width, PANEL) * BLOCK / TILE_ROWS);
    for (long j = 0; j < right.width; j += PANEL)
      for (long r = 0; r < rows; r += TILE_ROWS) {
        coming.advance();
        run_tile_of<Precision>(rows - r, {block.data() + r * stride, stride, 1, right.column(j), right.words, j,
                                          right.width, outs + r, addends + r});
      }
  }
}

// out = sum over i of the outer product of input(i) and delta(i); `bias`, if any, = sum of delta(i).
template <class Precision, class Input, class Delta>
void weight_gradient(long count, Input input, long inputs, Delta delta, long width, float* out, long out_stride,
                     float* bias) {
  constexpr long CHUNK = 128 * Precision::PER_WORD;
  std::vector<float*> outs(inputs);
  for (long i = 0; i < inputs; ++i) std::fill_n(outs[i] = out + i * out_stride, width, 0.f);
  if (bias) std::fill_n(bias, width, 0.f);
  for (long first = 0; first < count; first += CHUNK) {
    const long rows = std::min(CHUNK, count - first);
    const Packed<Precision> left(rows, inputs, [&](long i) { return input(first + i); });
    const Packed<Precision> right(rows, width, [&](long i) { return delta(first + i); });
    for (long i = 0; bias && i < rows; ++i) add_row(bias, delta(first + i), width);
    const long end = std::min(count, first + 2 * CHUNK), tiles = blocks(width, PANEL) * blocks(inputs, TILE_ROWS);
    Lookahead coming_inputs(input, first + rows, end, inputs, tiles);
    Lookahead coming_deltas(delta, first + rows, end, width, tiles);
    for (long j = 0; j < width; j += PANEL)
      for (long i = 0; i < inputs; i += TILE_ROWS) {
        coming_inputs.advance(), coming_deltas.advance();
        run_tile_of<Precision>(inputs - i,
                               {left.column(i), 1, PANEL, right.column(j), right.words, j, width, &outs[i], &outs[i]});
      }
  }
}

}  // namespace fused
