// Matrix products with one operand packed once and used many times.
//
// Matrices are given as functions from a row's number to its address, so that ragged sequences are
// multiplied where they lie.
#pragma once
#include <memory>
#ifdef __linux__
#include <sys/mman.h>
#endif

#include "parallel.h"
#include "precisions.h"

namespace fused {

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
struct Lookahead {
  std::vector<std::pair<const float*, long>> rows;
  long next = 0;

  void add(const float* row, long width) {
    if (row && width) rows.emplace_back(row, width);
  }
  // Fetches an even share of what is left, for this and so many calls in all.
  void advance(long calls) {
    for (const long stop = next + blocks(rows.size() - next, calls); next < stop; ++next) {
      const auto [row, width] = rows[next];
      for (long j = 0; j < width; j += 16) __builtin_prefetch(row + j, 0, 2);
      __builtin_prefetch(row + width - 1, 0, 2);  // a row that starts inside a cache line ends in one more
    }
  }
};

// A depth x width matrix cut into panels of PANEL columns, each contiguous.
template <class Precision>
struct Packed {
  long depth = 0, width = 0, words = 0;
  Buffer buffer;
  Buffer units;  // of each column, for integers

  Packed() = default;

  // A null row stands for zeros.
  template <class Rows>
  Packed(long depth, long width, Rows rows)
      : depth(depth),
        width(width),
        words(blocks(depth, Precision::PER_WORD)),
        buffer(blocks(width, PANEL) * words * PANEL),
        units(width) {
    const Buffer scales(width);
    if constexpr (Precision::INTEGER) {
      Vec* largest = units.vectors.get();
      std::fill_n(largest, blocks(width, LANES), Vec{});
      for (long k = 0; k < depth; ++k)
        if (const float* row = rows(k))
          for (long j = 0; j < width; j += LANES)
            largest[j / LANES] = larger_size(largest[j / LANES], load(row + j, width - j));
      for (long v = 0; v < blocks(width, LANES); ++v)
        scales.vectors[v] = 1.f / (units.vectors[v] = unit_for(largest[v], depth));
    }
    const auto part = [&](const float* row, long j) {
      const Vec values = row ? load(row + j, width - j) : Vec{};
      return Precision::INTEGER ? values * load(scales.data() + j) : values;
    };
    for (long word = 0; word < words; ++word) {
      const long k = word * Precision::PER_WORD;
      const float* upper = rows(k);
      const float* lower = Precision::PER_WORD == 2 && k + 1 < depth ? rows(k + 1) : nullptr;
      for (long j = 0; j < width; j += LANES)
        store(column(j) + word * PANEL, Precision::down(part(upper, j), part(lower, j)));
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
  const float *row_units, *column_units;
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
    for (long v = 0; v < VECTORS; ++v) {
      right[v] = load(panel + v * LANES);
      // An integer product needs a register before it is added, so the last vector stays in memory.
      if (!Precision::INTEGER || v + 1 < TILE_VECTORS) right[v] = in_register(right[v]);
    }
#pragma GCC unroll 8
    for (long r = 0; r < ROWS; ++r)
#pragma GCC unroll 8
      for (long v = 0; v < VECTORS; ++v)
        sums[r][v] = in_register(Precision::multiply_add(sums[r][v], left + r * tile.row_stride, right[v]));
  }
#pragma GCC unroll 8
  for (long r = 0; r < ROWS; ++r)
#pragma GCC unroll 8
    for (long v = 0; v < VECTORS; ++v) {
      const long j = tile.column + v * LANES, left_in_row = v + 1 < VECTORS ? LANES : tile.width - j;
      Vec sum = sums[r][v];
      if constexpr (Precision::INTEGER)
        sum = __builtin_convertvector((Whole)sum, Vec) * tile.row_units[r] * load(tile.column_units + j);
      store(tile.out[r] + j, tile.addend[r] ? sum + load(tile.addend[r] + j, left_in_row) : sum, left_in_row);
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
void multiply(long count, Left left, const Packed<Precision>& right, Out out, Addend addend,
              Lookahead coming = {}) {
  constexpr long BLOCK = 8 * TILE_ROWS;
  const long stride = (blocks(right.words, LANES) | 1) * LANES;
  const Buffer block(std::min(count, BLOCK) * stride);
  float* outs[BLOCK];
  const float* addends[BLOCK];
  float units[BLOCK];
  for (long first = 0; first < count; first += BLOCK) {
    const long rows = std::min(BLOCK, count - first);
    for (long r = 0; r < rows; ++r) {
      const float* row = left(first + r);
      const float scale = 1 / (units[r] = Precision::INTEGER ? unit_of_row(row, right.depth) : 1);
      const auto part = [&, depth = right.depth](long k) { return scale * load(row + k, depth - k); };
      for (long word = 0; word < right.words; word += LANES) {
        const long k = word * Precision::PER_WORD;
        store(block.data() + r * stride + word, Precision::along(part(k), part(k + LANES)));
      }
      outs[r] = out(first + r);
      addends[r] = addend(first + r);
    }
    for (long i = first + rows; i < std::min(count, first + 2 * BLOCK); ++i) coming.add(left(i), right.depth);
    long tiles = blocks(right.width, PANEL) * blocks(rows, TILE_ROWS);
    for (long j = 0; j < right.width; j += PANEL)
      for (long r = 0; r < rows; r += TILE_ROWS) {
        coming.advance(tiles--);
        run_tile_of<Precision>(rows - r, {block.data() + r * stride, stride, 1, right.column(j), right.words, j,
                                          right.width, outs + r, addends + r, units + r, right.units.data()});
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
    Lookahead coming;
    for (long i = first + rows; i < std::min(count, first + 2 * CHUNK); ++i)
      coming.add(input(i), inputs), coming.add(delta(i), width);
    long tiles = blocks(width, PANEL) * blocks(inputs, TILE_ROWS);
    for (long j = 0; j < width; j += PANEL)
      for (long i = 0; i < inputs; i += TILE_ROWS) {
        coming.advance(tiles--);
        run_tile_of<Precision>(inputs - i, {left.column(i), 1, PANEL, right.column(j), right.words, j, width, &outs[i],
                                            &outs[i], left.units.data() + i, right.units.data()});
      }
  }
}

}  // namespace fused
