// The kernels that give each of `count` elements a thread of its own.

#define ELEMENT(i)                                   \
  const ga_size i = (ga_size)GID_0 * LDIM_0 + LID_0; \
  if (i >= count) return

// Copy the columns of U (directions, H, stride) from `first` on, transposed or not, into (directions, rows, padded).
// Rows are padded with zeros, so that the sequence kernels can read four floats at a time.
KERNEL void pack(ga_size count, int H, int stride, int first, int transposed, int rows, int columns, int padded,
                 GLOBAL_MEM const float* U, GLOBAL_MEM float* packed) {
  ELEMENT(i);
  const ga_size direction = i / padded / rows, row = i / padded % rows, column = i % padded;
  const ga_size within = transposed ? column * stride + row : row * stride + column;
  packed[i] = column < columns ? U[direction * H * stride + first + within] : 0.f;
}

// sums[n] = the sum over k of table[rows[n, k]]
KERNEL void sum_rows(ga_size count, int K, int D, GLOBAL_MEM const float* table, GLOBAL_MEM const int* rows,
                     GLOBAL_MEM float* sums) {
  ELEMENT(i);
  float sum = 0.f;
  for (int k = 0; k < K; ++k) sum += table[(ga_size)rows[i / D * K + k] * D + i % D];
  sums[i] = sum;
}

// table[rows[n, k]] += values[n]. Threads that meet on a row add in any order, so the last bits vary between runs.
KERNEL void add_rows(ga_size count, int K, int D, GLOBAL_MEM float* table, GLOBAL_MEM const int* rows,
                     GLOBAL_MEM const float* values) {
  ELEMENT(i);
  // Padding has no gradient, and all of it would queue on one row.
  if (values[i] == 0.f) return;
  for (int k = 0; k < K; ++k) atom_add_fg(table + (ga_size)rows[i / D * K + k] * D + i % D, values[i]);
}

KERNEL void adam(ga_size count, float step, float beta1, float beta2, float epsilon, float scale, float kept,
                 GLOBAL_MEM float* w, GLOBAL_MEM float* m, GLOBAL_MEM float* v, GLOBAL_MEM const float* g) {
  ELEMENT(i);
  const float scaled = scale * g[i];
  const float mean = beta1 * m[i] + (1.f - beta1) * scaled, square = beta2 * v[i] + (1.f - beta2) * scaled * scaled;
  m[i] = mean, v[i] = square;
  w[i] = kept * w[i] - step * mean / (sqrt(square) + epsilon);
}
