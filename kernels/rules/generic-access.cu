// Smooths a signal in a manually aligned shared-memory buffer.
#include <stdint.h>

__device__ __forceinline__ void smooth(float* out, const float* in, float* staged) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  staged[threadIdx.x] = in[i];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 16; ++k) sum += staged[(threadIdx.x + k) % 256];  // expect note: generic-access
  out[i] = sum / 16;
}

__global__ void before(float* out, const float* in) {
  __shared__ char pool[1024 + 128];
  smooth(out, in, (float*)((uintptr_t(pool) + 127) & ~uintptr_t(127)));
}

__global__ void after(float* out, const float* in) {
  __shared__ char pool[1024 + 128];
  smooth(out, in, (float*)(pool + (-uintptr_t(pool) & 127)));
}

#include "../host.h"

int main() {
  const int n = 1 << 23;
  float *in = makeFloats(n), *out = makeFloats(n);
  runAndPrintSum("before", out, n, [&] { before<<<n / 256, 256>>>(out, in); });
  runAndPrintSum("after", out, n, [&] { after<<<n / 256, 256>>>(out, in); });
}
