// A whole GRU sequence, forward and backward. Names follow the equations in layers.py; sequences.cl gives the layout.
// The second saved vector is r * h. The backward kernel is handed the matrices transposed.

enum { Z, R, S, GATES };

SEQUENCE_KERNEL void forward(int B, int T, int reversed, GLOBAL_MEM const float* __restrict mask,
                             GLOBAL_MEM const float4* __restrict U_zr, GLOBAL_MEM const float4* __restrict U_h,
                             GLOBAL_MEM float* __restrict gates, GLOBAL_MEM float* __restrict saved,
                             GLOBAL_MEM float* __restrict y) {
  STATE(h, 1);
  STATE(z, 1);
  STATE(reset_h, 1);
  PARTIAL_SUMS(partial, TASKS(3, 2 * H));
  const Product by_zr = product_of(H, 2 * H, TASKS(3, 2 * H)), by_h = product_of(H, H, TASKS(3, 2 * H));

  EACH_ITEM(item) h[AT(0, item)] = reset_h[AT(0, item)] = 0.f;
  for (int step = 0; step < T; ++step) {
    local_barrier();
    multiply(by_zr, h, U_zr, partial);
    local_barrier();
    EACH_ITEM(item) {
      const Place at = place_of(item, step, GATES, mask, B, T, reversed);
      const int own = AT(0, item);
      if (!at.in_batch) continue;
      const float r = sigmoid(gates[at.gates + R * H] + column_sum(by_zr, partial, R, item));
      gates[at.gates + Z * H] = z[own] = sigmoid(gates[at.gates + Z * H] + column_sum(by_zr, partial, Z, item));
      gates[at.gates + R * H] = r;
      saved[at.h_before] = h[own];
      saved[at.extra] = reset_h[own] = r * h[own];
    }
    local_barrier();
    multiply(by_h, reset_h, U_h, partial);
    local_barrier();
    EACH_ITEM(item) {
      const Place at = place_of(item, step, GATES, mask, B, T, reversed);
      const int own = AT(0, item);
      if (!at.in_batch) continue;
      const float s = tanh(gates[at.gates + S * H] + column_sum(by_h, partial, 0, item));
      gates[at.gates + S * H] = s;
      if (at.active) h[own] = (1.f - z[own]) * h[own] + z[own] * s;
      y[at.y] = at.active ? h[own] : 0.f;
    }
  }
}

SEQUENCE_KERNEL void backward(int B, int T, int reversed, GLOBAL_MEM const float* __restrict mask,
                              GLOBAL_MEM const float4* __restrict U_zr, GLOBAL_MEM const float4* __restrict U_h,
                              GLOBAL_MEM const float* __restrict gates, GLOBAL_MEM const float* __restrict saved,
                              GLOBAL_MEM const float* __restrict dy, GLOBAL_MEM float* __restrict delta) {
  STATE(delta_zr, 2);
  STATE(delta_s, 1);
  STATE(carried_h, 1);  // what later steps send back to h, less the part that goes through U_zr
  PARTIAL_SUMS(partial, TASKS(4, H));
  const Product by_zr = product_of(2 * H, H, TASKS(4, H)), by_h = product_of(H, H, TASKS(4, H));

  EACH_ITEM(item) delta_zr[AT(Z, item)] = delta_zr[AT(R, item)] = delta_s[AT(0, item)] = carried_h[AT(0, item)] = 0.f;
  for (int step = T - 1; step >= 0; --step) {
    local_barrier();
    multiply(by_zr, delta_zr, U_zr, partial);
    local_barrier();
    EACH_ITEM(item) {
      const Place at = place_of(item, step, GATES, mask, B, T, reversed);
      const int own = AT(0, item);
      if (!at.in_batch) continue;
      // A masked step acts as one whose update gate is shut.
      const float z = at.active ? gates[at.gates + Z * H] : 0.f, s = gates[at.gates + S * H];
      const float dh = carried_h[own] + column_sum(by_zr, partial, 0, item) + (at.active ? dy[at.y] : 0.f);
      delta[at.gates + Z * H] = delta_zr[AT(Z, item)] = dh * (s - saved[at.h_before]) * z * (1.f - z);
      delta[at.gates + S * H] = delta_s[own] = dh * z * (1.f - s * s);
      carried_h[own] = dh * (1.f - z);
    }
    local_barrier();
    multiply(by_h, delta_s, U_h, partial);
    local_barrier();
    EACH_ITEM(item) {
      const Place at = place_of(item, step, GATES, mask, B, T, reversed);
      if (!at.in_batch) continue;
      const float r = gates[at.gates + R * H], d_reset_h = column_sum(by_h, partial, 0, item);
      delta[at.gates + R * H] = delta_zr[AT(R, item)] = d_reset_h * saved[at.h_before] * r * (1.f - r);
      carried_h[AT(0, item)] += d_reset_h * r;
    }
  }
}
