// What the two cells share. A work group carries SEQUENCES sequences through every time step of one direction.
//
// Their states stay in local memory. U is too large for that, so it streams from the cache at every step, and each
// weight that arrives serves all the sequences. Every loop that holds a barrier has the same bounds for the whole
// group. The host defines H (the width), SEQUENCES, THREADS and LOCAL_FLOATS; any size of group gives the same sums.
//
// With N = B * T, the arrays in global memory are:
//   mask    (B, T)
//   y, dy   (B, T, directions * H)
//   gates   (directions, N, GATES * H)  comes in holding W x + b, and leaves holding each gate's value
//   saved   (directions, 2, N, H)       h before the step, then one more vector that the gradient needs
//   delta   (directions, N, GATES * H)  the gradient with respect to W x + b

#define SMALLER(a, b) ((a) < (b) ? (a) : (b))
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define QUADS(floats) (((floats) + 3) / 4)

#ifdef __CUDACC__
#define SEQUENCE_KERNEL KERNEL __launch_bounds__(THREADS, 1)
#else
#define SEQUENCE_KERNEL KERNEL
#endif

// Local memory: `parts` vectors of H for each sequence. The sequences lie side by side, so one read gets them all.
#define STATE(name, parts) LOCAL_MEM __attribute__((aligned(16))) float name[(parts) * H * SEQUENCES]
#define AT(part, item) (((part) * H + (item) % H) * SEQUENCES + (item) / H)

// An item is one unit of one sequence. It belongs to the same thread at every step, which needs no barrier to read it.
#define EACH_ITEM(item) for (int item = LID_0; item < SEQUENCES * H; item += LDIM_0)

// A task is four columns of a product, over a slice of its rows. There are as many as the threads, or as fit in the
// local memory that `parts` vectors of state leave.
#define TASKS(parts, columns) LARGER(QUADS(columns), SMALLER(THREADS, (LOCAL_FLOATS / SEQUENCES - (parts) * H) / 4))
#define PARTIAL_SUMS(name, tasks) LOCAL_MEM __attribute__((aligned(16))) float name[4 * (tasks) * SEQUENCES]

typedef struct {
  int rows, quads, slices;
} Product;

WITHIN_KERNEL Product product_of(int rows, int columns, int tasks) {
  const Product product = {rows, QUADS(columns), SMALLER(tasks / QUADS(columns), (rows + 7) / 8)};
  return product;
}

// Each sequence's vector times this direction's packed matrix. After a barrier, `column_sum` reads the result.
// The slices take rows in turn, so neighbouring threads always read neighbouring addresses.
WITHIN_KERNEL void multiply(Product p, LOCAL_MEM_ARG const float* vectors, GLOBAL_MEM const float4* __restrict matrices,
                            LOCAL_MEM_ARG float* partial) {
  GLOBAL_MEM const float4* matrix = matrices + GID_1 * p.rows * p.quads;
  for (int task = LID_0; task < p.slices * p.quads; task += LDIM_0) {
    const int slice = task / p.quads, quad = task % p.quads;
    float4 sums[SEQUENCES];
#pragma unroll
    for (int s = 0; s < SEQUENCES; ++s) sums[s].x = sums[s].y = sums[s].z = sums[s].w = 0.f;
    // Eight reads in flight hide the cache's latency.
#pragma unroll 8
    for (int row = slice; row < p.rows; row += p.slices) {
      const float4 weights = matrix[row * p.quads + quad];
#pragma unroll
      for (int s = 0; s < SEQUENCES; ++s) {
        const float value = vectors[row * SEQUENCES + s];
        sums[s].x += value * weights.x, sums[s].y += value * weights.y;
        sums[s].z += value * weights.z, sums[s].w += value * weights.w;
      }
    }
#pragma unroll
    for (int s = 0; s < SEQUENCES; ++s)
      ((LOCAL_MEM_ARG float4*)partial)[(slice * SEQUENCES + s) * p.quads + quad] = sums[s];
  }
}

WITHIN_KERNEL float column_sum(Product p, LOCAL_MEM_ARG const float* partial, int part, int item) {
  float sum = 0.f;
  for (int slice = 0; slice < p.slices; ++slice)
    sum += partial[(slice * SEQUENCES + item / H) * 4 * p.quads + part * H + item % H];
  return sum;
}

// Where an item's values lie in global memory at one step.
typedef struct {
  // The last group may have fewer sequences than it has room for. An active item is in the batch and not masked.
  int in_batch, active;
  ga_size y, gates, h_before, extra;
} Place;

// Steps count in the order of reading. The second direction reads backward, and so does the first if `reversed`.
WITHIN_KERNEL Place place_of(int item, int step, int gate_count, GLOBAL_MEM const float* mask, int B, int T,
                             int reversed) {
  const ga_size sequence = GID_0 * SEQUENCES + item / H, unit = item % H, direction = GID_1, N = (ga_size)B * T;
  const ga_size n = sequence * T + (reversed || direction ? T - 1 - step : step);
  Place at;
  at.in_batch = sequence < B;
  at.active = at.in_batch && mask[n] != 0.f;
  at.y = (n * GDIM_1 + direction) * H + unit;
  at.gates = (direction * N + n) * gate_count * H + unit;
  at.h_before = (2 * direction * N + n) * H + unit;
  at.extra = at.h_before + N * H;
  return at;
}

WITHIN_KERNEL float sigmoid(float x) { return 1.f / (1.f + exp(-x)); }
