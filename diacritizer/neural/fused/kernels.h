// What each Op of ops.py calls: check the shapes, make the outputs, compute.
#pragma once
#include <cmath>

#include "arrays.h"
#include "sequences.h"

namespace fused {

using Output = PyArrayObject*&;

template <class Cell>
struct RecurrentShapes {
  long B, T, D, H, directions;
  RecurrentShapes(Floats x, Floats mask, Floats W, Floats U)
      : B(x.size(0)), T(x.size(1)), D(x.size(2)), H(U.size(1)), directions(U.size(0)) {
    if (directions != 1 && directions != 2) throw std::invalid_argument("U must hold one direction or two");
    mask.expect("mask", {B, T});
    U.expect("U", {directions, H, Cell::GATES * H});
    W.expect("W", {directions, D, Cell::GATES * H});
  }
  Shape b() const { return {directions, Cell::GATES * H}; }
  Shape y() const { return {B, T, directions * H}; }
  Shape saved() const { return {directions, B * T, (Cell::GATES + 1) * H}; }
};

template <class Cell, bool REVERSED>
void recurrent(long threads, Floats x, Floats mask, Floats W, Floats U, Floats b, Output y, Output saved) {
  const RecurrentShapes<Cell> s(x, mask, W, U);
  b.expect("b", s.b());
  Sequences<Cell>{s.B,
                  s.T,
                  s.D,
                  s.H,
                  s.directions,
                  REVERSED,
                  threads,
                  x.data(),
                  mask.data(),
                  W.data(),
                  U.data(),
                  allocate(y, s.y()),
                  allocate(saved, s.saved())}
      .forward(b.data());
}

template <class Cell, bool REVERSED>
void recurrent_gradient(long threads, Floats x, Floats mask, Floats W, Floats U, Floats y, Floats saved, Floats dy,
                        Output dx, Output dW, Output dU, Output db) {
  const RecurrentShapes<Cell> s(x, mask, W, U);
  y.expect("y", s.y()), dy.expect("dy", s.y()), saved.expect("saved", s.saved());
  Sequences<Cell>{s.B,      s.T,         s.D,      s.H,      s.directions, REVERSED,    threads,
                  x.data(), mask.data(), W.data(), U.data(), y.data(),     saved.data()}
      .backward(dy.data(), allocate(dx, x.shape()), allocate(dW, W.shape()), allocate(dU, U.shape()),
                allocate(db, s.b()));
}

template <class P>
void affine(long threads, Floats x, Floats W, Floats b, Output y) {
  const long N = x.size(0), D = x.size(1), K = W.size(1);
  W.expect("W", {D, K}), b.expect("b", {K});
  float* out = allocate(y, {N, K});
  const Packed<P> weights(D, K, rows_of(W.data(), K));
  parallel_blocks(threads, N, ROWS_A_TASK, [&](long first, long count) {
    multiply(count, rows_of(x.data() + first * D, D), weights, rows_of(out + first * K, K), rows_of(b.data(), 0));
  });
}

template <class P>
void affine_gradient(long threads, Floats x, Floats W, Floats dy, Output dx, Output dW, Output db) {
  const long N = x.size(0), D = x.size(1), K = W.size(1);
  W.expect("W", {D, K}), dy.expect("dy", {N, K});
  float *x_out = allocate(dx, {N, D}), *W_out = allocate(dW, {D, K}), *b_out = allocate(db, {K});
  const auto weights = Packed<P>::transpose_of(W.data(), D, K, K);
  parallel(threads, 1 + blocks(N, ROWS_A_TASK), [&](long task) {
    const long first = (task - 1) * ROWS_A_TASK;
    if (task == 0)
      weight_gradient<P>(N, rows_of(x.data(), D), D, rows_of(dy.data(), K), K, W_out, K, b_out);
    else
      multiply(std::min(ROWS_A_TASK, N - first), rows_of(dy.data() + first * K, K), weights,
               rows_of(x_out + first * D, D), nothing);
  });
}

inline void check_rows(Integers rows, long count) {
  for (long i = 0; i < rows.size(0) * rows.size(1); ++i)
    if (rows.data()[i] < 0 || rows.data()[i] >= count)
      throw std::invalid_argument("row " + std::to_string(rows.data()[i]) + " is not in the table");
}

// sums[n] = the sum over k of table[rows[n, k]]
inline void sum_rows(long threads, Floats table, Integers rows, Output sums) {
  const long N = rows.size(0), K = rows.size(1), D = table.size(1);
  check_rows(rows, table.size(0));
  float* out = allocate(sums, {N, D});
  parallel_blocks(threads, N, 8 * ROWS_A_TASK, [&](long first, long count) {
    std::fill_n(out + first * D, count * D, 0.f);
    for (long n = first; n < first + count; ++n)
      for (long k = 0; k < K; ++k) add_row(out + n * D, table.data() + rows.data()[n * K + k] * D, D);
  });
}

// table[rows[n, k]] += values[n], in place or into a table of zeros
template <bool IN_PLACE>
void add_rows(long, Floats table, Integers rows, Floats values, Output result) {
  const long N = rows.size(0), K = rows.size(1), D = table.size(1);
  check_rows(rows, table.size(0));
  values.expect("values", {N, D});
  float* out = IN_PLACE ? reuse(result, table) : allocate(result, table.shape());
  if (!IN_PLACE) std::fill_n(out, table.size(0) * D, 0.f);
  for (long n = 0; n < N; ++n)
    for (long k = 0; k < K; ++k) add_row(out + rows.data()[n * K + k] * D, values.data() + n * D, D);
}

inline void sum_of_squares(long, Floats values, Output sum) {
  Vec sums = {};
  for (long i = 0; i < values.size(0); i += LANES) {
    const Vec some = load(values.data() + i, values.size(0) - i);
    sums += some * some;
  }
  float* total = allocate(sum, {});
  *total = 0;
  for (long lane = 0; lane < LANES; ++lane) *total += sums[lane];
}

// One step of Adam, in place. `numbers` holds the step size, beta1, beta2, epsilon, a scale for g and one for w.
inline void adam(long threads, Floats w, Floats m, Floats v, Floats g, Floats numbers, Output w_out, Output m_out,
                 Output v_out) {
  m.expect("m", w.shape()), v.expect("v", w.shape()), g.expect("g", w.shape()), numbers.expect("numbers", {6});
  float *weights = reuse(w_out, w), *mean = reuse(m_out, m), *square = reuse(v_out, v);
  const float* gradient = g.data();
  parallel_blocks(threads, PyArray_SIZE(w.array), 1 << 17, [&](long first, long count) {
    const float *n = numbers.data(), step = n[0], beta1 = n[1], beta2 = n[2], epsilon = n[3], scale = n[4], kept = n[5];
    for (long i = first; i < first + count; ++i) {
      const float scaled = scale * gradient[i];
      mean[i] = beta1 * mean[i] + (1 - beta1) * scaled;
      square[i] = beta2 * square[i] + (1 - beta2) * scaled * scaled;
      weights[i] = kept * weights[i] - step * mean[i] / (std::sqrt(square[i]) + epsilon);
    }
  });
}

}  // namespace fused
