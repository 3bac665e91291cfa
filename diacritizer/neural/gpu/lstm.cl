// A whole LSTM sequence, forward and backward. Names follow the equations in layers.py; sequences.cl gives the layout.
// The second saved vector is C before the step. The backward kernel is handed U transposed.

enum { F, I, CANDIDATE, O, GATES };

SEQUENCE_KERNEL void forward(int B, int T, int reversed, GLOBAL_MEM const float* __restrict mask,
                             GLOBAL_MEM const float4* __restrict U, GLOBAL_MEM float* __restrict gates,
                             GLOBAL_MEM float* __restrict saved, GLOBAL_MEM float* __restrict y) {
  STATE(h, 1);
  STATE(C, 1);
  PARTIAL_SUMS(partial, TASKS(2, GATES * H));
  const Product by_U = product_of(H, GATES * H, TASKS(2, GATES * H));

  EACH_ITEM(item) h[AT(0, item)] = C[AT(0, item)] = 0.f;
  for (int step = 0; step < T; ++step) {
    local_barrier();
    multiply(by_U, h, U, partial);
    local_barrier();
    EACH_ITEM(item) {
      const Place at = place_of(item, step, GATES, mask, B, T, reversed);
      const int own = AT(0, item);
      if (!at.in_batch) continue;
      const float f = sigmoid(gates[at.gates + F * H] + column_sum(by_U, partial, F, item));
      const float i = sigmoid(gates[at.gates + I * H] + column_sum(by_U, partial, I, item));
      const float candidate = tanh(gates[at.gates + CANDIDATE * H] + column_sum(by_U, partial, CANDIDATE, item));
      const float o = sigmoid(gates[at.gates + O * H] + column_sum(by_U, partial, O, item));
      gates[at.gates + F * H] = f, gates[at.gates + I * H] = i;
      gates[at.gates + CANDIDATE * H] = candidate, gates[at.gates + O * H] = o;
      saved[at.h_before] = h[own], saved[at.extra] = C[own];
      if (at.active) {
        C[own] = f * C[own] + i * candidate;
        h[own] = o * tanh(C[own]);
      }
      y[at.y] = at.active ? h[own] : 0.f;
    }
  }
}

SEQUENCE_KERNEL void backward(int B, int T, int reversed, GLOBAL_MEM const float* __restrict mask,
                              GLOBAL_MEM const float4* __restrict U, GLOBAL_MEM const float* __restrict gates,
                              GLOBAL_MEM const float* __restrict saved, GLOBAL_MEM const float* __restrict dy,
                              GLOBAL_MEM float* __restrict delta) {
  STATE(deltas, GATES);
  STATE(carried_h, 1);  // what later steps send back to h past masked steps, and so not through U
  STATE(carried_C, 1);
  PARTIAL_SUMS(partial, TASKS(GATES + 2, H));
  const Product by_U = product_of(GATES * H, H, TASKS(GATES + 2, H));

  EACH_ITEM(item) {
    carried_h[AT(0, item)] = carried_C[AT(0, item)] = 0.f;
    for (int gate = 0; gate < GATES; ++gate) deltas[AT(gate, item)] = 0.f;
  }
  for (int step = T - 1; step >= 0; --step) {
    local_barrier();
    multiply(by_U, deltas, U, partial);
    local_barrier();
    EACH_ITEM(item) {
      const Place at = place_of(item, step, GATES, mask, B, T, reversed);
      const int own = AT(0, item);
      if (!at.in_batch) continue;
      const float f = gates[at.gates + F * H], i = gates[at.gates + I * H], o = gates[at.gates + O * H];
      const float candidate = gates[at.gates + CANDIDATE * H], C_before = saved[at.extra];
      const float squashed = tanh(f * C_before + i * candidate);
      const float from_later = carried_h[own] + column_sum(by_U, partial, 0, item), dh = from_later + dy[at.y];
      const float dC = carried_C[own] + dh * o * (1.f - squashed * squashed);
      const float by_gate[GATES] = {dC * C_before * f * (1.f - f), dC * candidate * i * (1.f - i),
                                    dC * i * (1.f - candidate * candidate), dh * squashed * o * (1.f - o)};
#pragma unroll
      for (int gate = 0; gate < GATES; ++gate)
        delta[at.gates + gate * H] = deltas[AT(gate, item)] = at.active ? by_gate[gate] : 0.f;
      carried_h[own] = at.active ? 0.f : from_later;
      if (at.active) carried_C[own] = dC * f;
    }
  }
}
