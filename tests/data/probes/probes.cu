// Small kernels that each stress one part of the GPU. Their times and counters are the source of
// the time model's constants that `warplint calibrate` does not measure.
#define KERNEL extern "C" __global__ void
#define ID (blockIdx.x * blockDim.x + threadIdx.x)

// No sum is ever -7 or 7: the test only keeps the work from being dropped.

// The start of a launch, and streams of growing size.
KERNEL empty(float* a, float* b, int n) {}
KERNEL one_store(float* a, float* b, int n) { a[ID] = n; }
KERNEL copy1(float* a, float* b, int n) { a[ID] = b[ID]; }
KERNEL copy4(float4* a, float4* b, int n) { a[ID] = b[ID]; }
KERNEL fill4(float4* a, float* b, int n) { a[ID] = make_float4(n, n, n, n); }
KERNEL read1(float* a, float* b, int n) {
  if (b[ID] == -7) a[0] = 1;
}
KERNEL read4(float* a, float4* b, int n) {
  float4 v = b[ID];
  if (v.x + v.y + v.z + v.w == -7) a[0] = 1;
}
KERNEL update4(float4* a, float* b, int n) {
  float4 v = a[ID];
  v.x += 1, v.y += 1, v.z += 1, v.w += 1;
  a[ID] = v;
}
KERNEL loop_copy4(float4* a, const float4* __restrict__ b, int n) {
  for (int i = ID; i < n; i += gridDim.x * blockDim.x) a[i] = b[i];
}

// Parts of sectors, and atomics.
KERNEL stride_read(float* a, float* b, int n) {
  if (b[(size_t)ID * n] == -7) a[0] = 1;
}
KERNEL stride_write(float* a, float* b, int n) { a[(size_t)ID * n] = 1; }
KERNEL red_spread(float* a, float* b, int n) { atomicAdd(a + ID % n, 1.f); }
KERNEL shared_red(int* a, float* b, int n) {
  __shared__ int s[1024];
  s[threadIdx.x] = 0;
  __syncthreads();
  for (int i = 0; i < 256; i++) atomicAdd(s + ((threadIdx.x + i) & (n - 1)), i);
  __syncthreads();
  a[ID] = s[threadIdx.x];
}

// What L2 and L1 hold, and how fast they give it.
KERNEL reread(float* a, const float4* b, int n) {
  float s = 0;
  for (int i = 0; i < 64; i++) {
    float4 v = __ldcg(b + ((ID + i * 69632u) & (n - 1)));
    s += v.x + v.y + v.z + v.w;
  }
  if (s == -7) a[0] = 1;
}
KERNEL rewrite(float4* a, const float* b, int n) {
  for (int i = 0; i < 64; i++) a[(ID + i * 69632u) & (n - 1)] = make_float4(i, i, i, i);
}
KERNEL l1_hits(float* a, const float* b, int n) {
  float s = 0;
  for (int i = 0; i < 512; i++) s += b[(threadIdx.x * n + i * 32) & 8191];
  if (s == -7) a[0] = 1;
}
KERNEL l1_hits4(float* a, const float4* b, int n) {
  float s = 0;
  for (int i = 0; i < 512; i++) {
    float4 v = b[(threadIdx.x * n + i * 32) & 2047];
    s += v.x + v.y + v.z + v.w;
  }
  if (s == -7) a[0] = 1;
}

// Chains of instructions.
KERNEL shuffles(float* a, float* b, int n) {
  float x = threadIdx.x;
  for (int i = 0; i < n; i++) x += __shfl_xor_sync(~0u, x, 1 + (i & 15));
  if (x == -7) a[0] = 1;
}
KERNEL converts(float* a, float* b, int n) {
  float x = threadIdx.x;
  for (int i = 0; i < n; i++) x = (float)((double)x * 1.0001 + i);
  if (x == -7) a[0] = 1;
}
KERNEL splits(float* a, float* b, int n) {
  float x = threadIdx.x;
#pragma unroll 1
  for (int i = 0; i < n; i++) {
    if ((threadIdx.x + i) & 1) {
      for (int j = 0; j < 12; j++) x = x * x + j;
    } else {
      for (int j = 0; j < 12; j++) x = x * 2.f - j * x * x;
    }
  }
  if (x == -7) a[0] = 1;
}

// The rates of the pipes, in eight chains at once.
#define RATE(name, T, next)                                 \
  KERNEL name(float* a, float* b, int n) {                  \
    T v[8];                                                 \
    for (int j = 0; j < 8; j++) v[j] = threadIdx.x + j * n; \
    for (int i = 0; i < n; i++) {                           \
      _Pragma("unroll") for (int j = 0; j < 8; j++) {       \
        T x = v[j];                                         \
        v[j] = next;                                        \
      }                                                     \
    }                                                       \
    T s = 0;                                                \
    for (int j = 0; j < 8; j++) s += v[j];                  \
    if (s == 7) a[0] = 1;                                   \
  }
RATE(r_imad, unsigned, x * x + n)
RATE(r_hi, unsigned, __umulhi(x, x) + n)
RATE(r_wide, unsigned long long, (unsigned long long)(unsigned)x * (unsigned)n + x)
RATE(r_i2f, unsigned, (unsigned)((float)x * 1.5f))
RATE(r_div, unsigned, x / n + x * 3)
RATE(r_fdiv, float, (x + 3) / (x + 2))
KERNEL r_mix(float* a, float* b, int n) {
  unsigned v[4];
  float f[4];
  for (int j = 0; j < 4; j++) f[j] = v[j] = threadIdx.x + j * n;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 4; j++) {
      v[j] = v[j] * v[j] + n;
      f[j] = f[j] * f[j] + 1;
    }
  if (v[0] + v[1] + v[2] + v[3] + f[0] + f[1] + f[2] + f[3] == 7) a[0] = 1;
}
