// Sums each row of a matrix.

__global__ void before(float* sums, const float* matrix, int columns) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int c = 0; c < columns; ++c)
    sum += matrix[row * columns + c];  // expect: uncoalesced-global
  sums[row] = sum;
}

__global__ void after(float* sums, const float* matrix, int columns) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  float sum = 0;
  for (int c = lane; c < columns; c += 32)
    sum += matrix[row * columns + c];
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
  if (lane == 0) sums[row] = sum;
}

#include "../host.h"

int main() {
  const int rows = 1 << 15, columns = 512;
  float *matrix = makeFloats(rows * columns), *sums = makeFloats(rows);
  runAndPrintSum("before", sums, rows, [&] { before<<<rows / 256, 256>>>(sums, matrix, columns); });
  runAndPrintSum("after", sums, rows, [&] { after<<<rows / 8, 256>>>(sums, matrix, columns); });
}
