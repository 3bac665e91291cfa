// A recurrent layer over a whole batch, forward and backward, with no work on masked steps.
#pragma once
#include <numeric>

#include "cells.h"

namespace fused {

constexpr long ROWS_A_TASK = 256, COLUMNS_A_TASK = 960;

// Numbers the unmasked steps time-major with the longest sequence first, so that the sequences still
// running at step t are the rows from first[t] up to first[t + 1].
struct Schedule {
  std::vector<long> first{0};
  std::vector<long> before;    // the row of the step before, or -1
  std::vector<long> place[2];  // batch * T + time of each row, read forward and read backward

  Schedule(const float* mask, long B, long T) {
    std::vector<std::vector<long>> sequences(B);
    for (long at = 0; at < B * T; ++at)
      if (mask[at] != 0) sequences[at / T].push_back(at);
    std::stable_sort(sequences.begin(), sequences.end(),
                     [](const auto& a, const auto& b) { return a.size() > b.size(); });
    for (size_t t = 0; B > 0 && t < sequences[0].size(); ++t) {
      for (long rank = 0; rank < B && t < sequences[rank].size(); ++rank) {
        before.push_back(t ? first[t - 1] + rank : -1);
        place[0].push_back(sequences[rank][t]);
        place[1].push_back(sequences[rank].rbegin()[t]);
      }
      first.push_back(before.size());
    }
  }
  long steps() const { return first.size() - 1; }
  long rows() const { return before.size(); }
};

// x (B, T, D); mask (B, T); W (directions, D, GATES * H); U (directions, H, GATES * H);
// y (B, T, directions * H); saved (directions, B * T, (GATES + 1) * H).
// One direction reads backward if `reversed`; of two, the second does.
template <class Cell>
struct Sequences {
  using P = typename Cell::Precision;
  const long B, T, D, H, directions;
  const bool reversed;
  const long threads;
  const float *x, *mask, *W, *U;
  float *y, *saved;
  const long GH = Cell::GATES * H;
  const Schedule schedule{mask, B, T};

  void forward(const float* b) const {
    Packed<P> input_weights[2];
    Cell cells[2];
    parallel(threads, directions, [&](long d) {
      input_weights[d] = Packed<P>(D, GH, rows_of(W + d * D * GH, GH));
      cells[d] = Cell(U + d * H * GH, H, false);
    });
    const long tasks = blocks(schedule.rows(), ROWS_A_TASK);
    parallel(threads, directions * tasks, [&](long task) {
      const long d = task / tasks, first = task % tasks * ROWS_A_TASK;
      multiply(
          std::min(ROWS_A_TASK, schedule.rows() - first), [&](long n) { return x + place(d, first + n) * D; },
          input_weights[d], [&](long n) { return gates(d, first + n); }, [&](long) { return b + d * GH; });
    });
    zero_masked(y, directions * H);
    for_each_share([&](long d, long low, long high) {
      Rows rows;
      for (long t = 0; t < schedule.steps() && gather(rows, d, t, low, high); ++t) cells[d].forward(rows);
    });
  }

  void backward(const float* dy, float* dx, float* dW, float* dU, float* db) const {
    const Buffer deltas(directions * schedule.rows() * GH);
    const auto delta = [&](long d, long row) { return deltas.data() + (d * schedule.rows() + row) * GH; };
    Packed<P> input_weights[2];
    Cell cells[2];
    parallel(threads, 2 * directions, [&](long task) {
      const long d = task / 2;
      if (task % 2)
        input_weights[d] = Packed<P>::transpose_of(W + d * D * GH, D, GH, GH);
      else
        cells[d] = Cell(U + d * H * GH, H, true);
    });
    for_each_share([&](long d, long low, long high) {
      std::vector<float> carried((high - low) * 2 * H);
      Rows rows;
      for (long t = schedule.steps() - 1; t >= 0; --t) {
        if (!gather(rows, d, t, low, high)) continue;
        Lookahead coming;
        for (size_t n = 0; n < rows.size(); ++n) {
          rows[n].dy = dy + (rows[n].h - y);
          rows[n].delta = delta(d, schedule.first[t] + low + n);
          rows[n].carried = &carried[n * 2 * H];
          if (t == 0) continue;
          const long next = schedule.first[t - 1] + low + n, after = schedule.before[next];
          coming.add(gates(d, next), GH), coming.add(dy + (h(d, next) - y), H), coming.add(delta(d, next), GH);
          coming.add(Cell::state(H, gates(d, after), h(d, after)), H);
        }
        cells[d].backward(rows, std::move(coming));
      }
    });
    zero_masked(dx, D);
    for (long d = 0; d < directions; ++d)
      parallel_blocks(threads, schedule.rows(), ROWS_A_TASK, [&](long first, long count) {
        const auto out = [&](long n) { return dx + place(d, first + n) * D; };
        multiply(
            count, [&](long n) { return delta(d, first + n); }, input_weights[d], out,
            [&](long n) { return d ? out(n) : nullptr; });
      });
    const std::vector<Columns> tasks = weight_columns();
    parallel(threads, directions * tasks.size(), [&](long task) {
      const Columns part = tasks[task / directions];
      const long d = task % directions, count = schedule.rows();
      const auto errors = [&](long row) { return delta(d, row) + part.first; };
      const auto input = [&](long row) { return x + place(d, row) * D; };
      const auto state = [&](long row) {
        return Cell::recurrent_input(part.first / H, H, gates(d, row), h(d, schedule.before[row]));
      };
      if (part.of_U)
        weight_gradient<P>(count, state, H, errors, part.width, dU + d * H * GH + part.first, GH, nullptr);
      else
        weight_gradient<P>(count, input, D, errors, part.width, dW + d * D * GH + part.first, GH,
                           db + d * GH + part.first);
    });
  }

  struct Columns {
    bool of_U;
    long first, width;
  };

  // Each task packs its input anew, so the matrices are cut no finer than the threads and the cache need.
  std::vector<Columns> weight_columns() const {
    std::vector<Columns> parts;
    const long on_h = Cell::GATES_ON_H * H;
    for (const Columns whole : {Columns{false, 0, GH}, Columns{true, 0, on_h}, Columns{true, on_h, GH - on_h}}) {
      const long cuts = std::max({1L, threads / directions, blocks(whole.width, COLUMNS_A_TASK)});
      const long width = blocks(whole.width, cuts * PANEL) * PANEL;
      for (long done = 0; done < whole.width; done += width)
        parts.push_back({whole.of_U, whole.first + done, std::min(width, whole.width - done)});
    }
    return parts;
  }

  long place(long d, long row) const { return schedule.place[d || reversed][row]; }
  float* gates(long d, long row) const { return row < 0 ? nullptr : saved + (d * B * T + row) * (GH + H); }
  float* h(long d, long row) const { return row < 0 ? nullptr : y + (place(d, row) * directions + d) * H; }

  void zero_masked(float* out, long width) const {
    for (long at = 0; at < B * T; ++at)
      if (mask[at] == 0) std::fill_n(out + at * width, width, 0.f);
  }

  // A thread takes one direction of a range of sequences through all its steps, and never waits.
  template <class Task>
  void for_each_share(Task task) const {
    const long shares = std::max(1L, threads / directions);
    parallel(threads, directions * shares, [&](long index) {
      const long share = index / directions;
      task(index % directions, B * share / shares, B * (share + 1) / shares);
    });
  }

  bool gather(Rows& rows, long d, long t, long low, long high) const {
    rows.clear();
    for (long row = schedule.first[t] + low; row < std::min(schedule.first[t] + high, schedule.first[t + 1]); ++row)
      rows.push_back({gates(d, row), h(d, row), gates(d, schedule.before[row]), h(d, schedule.before[row]), nullptr,
                      nullptr, nullptr});
    return !rows.empty();
  }
};

}  // namespace fused
