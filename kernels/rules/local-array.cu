// A moving sum over the last 16 rows of a matrix.

__global__ void before(float* out, const float* in, int rows, int columns) {
  const int c = blockIdx.x * blockDim.x + threadIdx.x;
  float window[16] = {}, sum = 0, peak = 0;
  for (int r = 0; r < rows; ++r) {
    const float x = in[r * columns + c];
    sum += x - window[r % 16];  // expect: local-array
    window[r % 16] = x;
    peak = fmaxf(peak, sum);
  }
  out[c] = peak;
}

__global__ void after(float* out, const float* in, int rows, int columns) {
  const int c = blockIdx.x * blockDim.x + threadIdx.x;
  float window[16] = {}, sum = 0, peak = 0;
  for (int first = 0; first < rows; first += 16)
#pragma unroll
    for (int k = 0; k < 16; ++k) {
      const float x = in[(first + k) * columns + c];
      sum += x - window[k];
      window[k] = x;
      peak = fmaxf(peak, sum);
    }
  out[c] = peak;
}

#include "../host.h"

int main() {
  const int rows = 64, columns = 1 << 18;
  float *in = makeFloats(rows * columns), *out = makeFloats(columns);
  runAndPrintSum("before", out, columns, [&] { before<<<columns / 256, 256>>>(out, in, rows, columns); });
  runAndPrintSum("after", out, columns, [&] { after<<<columns / 256, 256>>>(out, in, rows, columns); });
}
