// One time step of each cell, forward and backward, for a few sequences at once.
//
// A row of `gates` holds GATES + 1 parts of H floats. It comes in holding W x + b, and leaves holding
// what the backward step needs. The first GATES_ON_H gates multiply h as it is. Names follow the
// equations in layers.py.
#pragma once
#include "products.h"

namespace fused {

// The rows of one step. The `_before` addresses are null at a sequence's first step.
struct Row {
  float *gates, *h;
  const float *gates_before, *h_before;
  // Backward only. `carried` is two parts: what later steps send back to h and to the cell.
  const float* dy;
  float *delta, *carried;
};
using Rows = std::vector<Row>;

// A vector's worth of each H-wide part of a row.
struct Slice {
  long H, j;
  Vec get(const float* row, long part = 0) const { return row ? load(row + part * H + j, H - j) : Vec{}; }
  void set(float* row, long part, Vec value) const { store(row + part * H + j, value, H - j); }
};

template <class Body>
void for_each_slice(const Rows& rows, long H, Body body) {
  for (const Row& row : rows)
    for (long j = 0; j < H; j += LANES) body(row, Slice{H, j});
}

template <class P>
struct Lstm {
  using Precision = P;
  enum { F, I, CANDIDATE, O, GATES, CELL = GATES, GATES_ON_H = GATES };
  long H = 0;
  Packed<P> U;

  Lstm() = default;
  Lstm(const float* weights, long H, bool transposed)
      : H(H),
        U(transposed ? Packed<P>::transpose_of(weights, H, 4 * H, 4 * H)
                     : Packed<P>(H, 4 * H, rows_of(weights, 4 * H))) {}

  static const float* recurrent_input(long, long, const float*, const float* h_before) { return h_before; }
  static const float* state(long H, const float* gates, const float*) { return gates ? gates + CELL * H : nullptr; }

  void forward(const Rows& rows) const {
    const auto gates = [&](long n) { return rows[n].gates; };
    if (rows[0].h_before) multiply(rows.size(), [&](long n) { return rows[n].h_before; }, U, gates, gates);
    // Two short passes overlap their exponentials better than one long chain does.
    for_each_slice(rows, H, [](const Row& row, Slice at) {
      const Vec f = sigmoid(at.get(row.gates, F)), i = sigmoid(at.get(row.gates, I));
      const Vec candidate = tanh(at.get(row.gates, CANDIDATE));
      at.set(row.gates, F, f), at.set(row.gates, I, i), at.set(row.gates, CANDIDATE, candidate);
      at.set(row.gates, CELL, f * at.get(row.gates_before, CELL) + i * candidate);
    });
    for_each_slice(rows, H, [](const Row& row, Slice at) {
      const Vec o = sigmoid(at.get(row.gates, O));
      at.set(row.gates, O, o), at.set(row.h, 0, o * tanh(at.get(row.gates, CELL)));
    });
  }

  void backward(const Rows& rows, Lookahead coming) const {
    for_each_slice(rows, H, [](const Row& row, Slice at) {
      const Vec f = at.get(row.gates, F), i = at.get(row.gates, I), o = at.get(row.gates, O);
      const Vec candidate = at.get(row.gates, CANDIDATE), squashed = tanh(at.get(row.gates, CELL));
      const Vec dh = at.get(row.dy) + at.get(row.carried, 0);
      const Vec dC = at.get(row.carried, 1) + dh * o * (1.f - squashed * squashed);
      at.set(row.delta, F, dC * at.get(row.gates_before, CELL) * f * (1.f - f));
      at.set(row.delta, I, dC * candidate * i * (1.f - i));
      at.set(row.delta, CANDIDATE, dC * i * (1.f - candidate * candidate));
      at.set(row.delta, O, dh * squashed * o * (1.f - o));
      at.set(row.carried, 1, dC * f);
    });
    if (rows[0].h_before)
      multiply(
          rows.size(), [&](long n) { return rows[n].delta; }, U, [&](long n) { return rows[n].carried; }, nothing,
          std::move(coming));
  }
};

template <class P>
struct Gru {
  using Precision = P;
  enum { Z, R, S, GATES, RESET_H = GATES, GATES_ON_H = S };
  long H = 0;
  Packed<P> U_zr, U_h;

  Gru() = default;
  Gru(const float* weights, long H, bool transposed) : H(H) {
    const auto pack = [&](const float* from, long width) {
      return transposed ? Packed<P>::transpose_of(from, H, width, 3 * H) : Packed<P>(H, width, rows_of(from, 3 * H));
    };
    U_zr = pack(weights, 2 * H), U_h = pack(weights + S * H, H);
  }

  static const float* recurrent_input(long gate, long H, const float* gates, const float* h_before) {
    return gate == S ? gates + RESET_H * H : h_before;
  }
  static const float* state(long, const float*, const float* h) { return h; }

  void forward(const Rows& rows) const {
    const auto part = [&](long gate) { return [&rows, offset = gate * H](long n) { return rows[n].gates + offset; }; };
    if (rows[0].h_before) multiply(rows.size(), [&](long n) { return rows[n].h_before; }, U_zr, part(Z), part(Z));
    for_each_slice(rows, H, [](const Row& row, Slice at) {
      const Vec z = sigmoid(at.get(row.gates, Z)), r = sigmoid(at.get(row.gates, R));
      at.set(row.gates, Z, z), at.set(row.gates, R, r), at.set(row.gates, RESET_H, r * at.get(row.h_before));
    });
    if (rows[0].h_before) multiply(rows.size(), part(RESET_H), U_h, part(S), part(S));
    for_each_slice(rows, H, [](const Row& row, Slice at) {
      const Vec z = at.get(row.gates, Z), s = tanh(at.get(row.gates, S));
      at.set(row.gates, S, s), at.set(row.h, 0, (1.f - z) * at.get(row.h_before) + z * s);
    });
  }

  void backward(const Rows& rows, Lookahead coming) const {
    const auto delta = [&](long gate) { return [&rows, offset = gate * H](long n) { return rows[n].delta + offset; }; };
    const auto dh_before = [&](long n) { return rows[n].carried; };
    for_each_slice(rows, H, [](const Row& row, Slice at) {
      const Vec z = at.get(row.gates, Z), s = at.get(row.gates, S), dh = at.get(row.dy) + at.get(row.carried, 0);
      at.set(row.delta, Z, dh * (s - at.get(row.h_before)) * z * (1.f - z));
      at.set(row.delta, S, dh * z * (1.f - s * s));
      at.set(row.carried, 0, dh * (1.f - z));
    });
    multiply(rows.size(), delta(S), U_h, delta(R), nothing);
    for_each_slice(rows, H, [](const Row& row, Slice at) {
      const Vec r = at.get(row.gates, R), d_reset_h = at.get(row.delta, R);
      at.set(row.delta, R, d_reset_h * at.get(row.h_before) * r * (1.f - r));
      at.set(row.carried, 0, at.get(row.carried, 0) + d_reset_h * r);
    });
    if (rows[0].h_before) multiply(rows.size(), delta(Z), U_zr, dh_before, dh_before, std::move(coming));
  }
};

}  // namespace fused
