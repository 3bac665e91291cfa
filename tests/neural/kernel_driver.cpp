// Runs the recurrent kernels on seeded problems, and prints a weighted sum of each result.
// Every array has exactly its size, so that a memory checker sees any stray access.
#include <cstdio>

#include "sequences.h"

using namespace fused;
using Array = std::vector<float>;

uint32_t state = 1;
float draw() { return ((state = state * 1664525u + 1013904223u) >> 8) / 16777216.f - 0.5f; }

Array drawn(long size, float scale) {
  Array values(size);
  for (float& value : values) value = scale * draw();
  return values;
}

template <class Cell>
void run(long B, long T, long D, long H, long directions, bool reversed, long threads) {
  const long GH = Cell::GATES * H;
  Array x = drawn(B * T * D, 2), mask = drawn(B * T, 1), dy = drawn(B * T * directions * H, 1);
  Array W = drawn(directions * D * GH, 0.6f), U = drawn(directions * H * GH, 0.6f), b = drawn(directions * GH, 1);
  for (float& value : mask) value = value > -0.3f;
  Array y(dy.size()), saved(directions * B * T * (GH + H)), dx(x.size()), dW(W.size()), dU(U.size()), db(b.size());
  const Sequences<Cell> layer{B, T, D, H, directions, reversed, threads, x.data(), mask.data(), W.data(), U.data(), y.data(), saved.data()};
  layer.forward(b.data());
  layer.backward(dy.data(), dx.data(), dW.data(), dU.data(), db.data());
  for (const Array* result : {&y, &dx, &dW, &dU, &db}) {
    double sum = 0;
    for (float value : *result) sum += value * draw();
    std::printf("%.7g\n", sum);
  }
}

int main() {
  const long shapes[][4] = {{1, 1, 1, 1}, {1, 7, 3, 5}, {9, 6, 33, 49}, {67, 9, 50, 19}};
  for (const auto& s : shapes)
    for (long layout = 0; layout < 3; ++layout) {
      run<Gru<Float32>>(s[0], s[1], s[2], s[3], 1 + layout / 2, layout == 1, 1 + layout);
      run<Lstm<Float32>>(s[0], s[1], s[2], s[3], 1 + layout / 2, layout == 1, 1 + layout);
    }
  for (const auto& s : shapes) run<Lstm<Half>>(s[0], s[1], s[2], s[3], 2, false, 2);
}
