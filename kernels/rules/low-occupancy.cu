// Reverses each segment of 128 elements through a shared-memory buffer.

template <int kCapacity>
__device__ void reverse(float* out, const float* in) {
  __shared__ float staged[kCapacity];
  const int first = blockIdx.x * blockDim.x;
  staged[threadIdx.x] = in[first + threadIdx.x];
  __syncthreads();
  out[first + threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

__global__ void before(float* out, const float* in) {  // expect: low-occupancy
  reverse<12288>(out, in);
}

__global__ void after(float* out, const float* in) {
  reverse<128>(out, in);
}

#include "../host.h"

int main() {
  const int n = 1 << 23;
  float *in = makeFloats(n), *out = makeFloats(n);
  runAndPrintSum("before", out, n, [&] { before<<<n / 128, 128>>>(out, in); });
  runAndPrintSum("after", out, n, [&] { after<<<n / 128, 128>>>(out, in); });
}
