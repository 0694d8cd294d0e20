// Weights each element by its index in a row of 256.

__constant__ float weights[256];

__global__ void before(float* out, const float* in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i] * weights[i % 256];  // expect: divergent-constant
}

__global__ void after(float* out, const float* in, const float* table) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i] * table[i % 256];
}

#include "../host.h"

int main() {
  const int n = 1 << 23;
  float *in = makeFloats(n), *out = makeFloats(n), *table = makeFloats(256);
  checkCuda(cudaMemcpyToSymbol(weights, table, sizeof weights, 0, cudaMemcpyDeviceToDevice));
  runAndPrintSum("before", out, n, [&] { before<<<n / 256, 256>>>(out, in); });
  runAndPrintSum("after", out, n, [&] { after<<<n / 256, 256>>>(out, in, table); });
}
