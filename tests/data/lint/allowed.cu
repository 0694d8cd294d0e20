// Patterns that look like faults and are not. None may get a warning, whatever launch is guessed.
#include <assert.h>
#include <cuda_fp16.h>
#include <stdio.h>

__global__ void stencil(float* out, const float* in, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;
  const int i = y * width + x;
  out[i] = in[i - 1] + in[i + 1] + in[i - width] + in[i + width] - 4 * in[i];
}

__global__ void row_gather(float* out, const float* table, const int* tokens, int width) {
  for (int c = threadIdx.x; c < width; c += blockDim.x) out[blockIdx.x * width + c] = table[tokens[blockIdx.x] * width + c];
}

__global__ void element_gather(float* out, const float* in, const int* from, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[from[i]];
}

__global__ void block_sum(float* sums, const float* in, int n) {
  __shared__ float part[256];
  float sum = 0;
  for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) sum += in[i];
  part[threadIdx.x] = sum;
  for (int half = 128; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) part[threadIdx.x] += part[threadIdx.x + half];
  }
  if (threadIdx.x == 0) atomicAdd(sums, part[0]);
}

__constant__ float taps[16];

__global__ void broadcast(float* out, const float* in, const float* scale, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0;
  for (int k = 0; k < 16; ++k) sum += taps[k] * in[i + k];
  out[i] = sum * scale[0];
}

__global__ void histogram(int* bins, const int* values, int n) {
  __shared__ int own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) atomicAdd(&own[values[i] & 255], 1);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

__global__ void library_maths(float* out, const float* in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  assert(n > 0);
  if (i < n) out[i] = sinf(in[i]) / cosf(in[i]) + powf(in[i], 1.5f) + sqrtf(in[i]);
}

__global__ void precise_sum(float* out, const float* in, int rows, int columns) {
  const int c = blockIdx.x * blockDim.x + threadIdx.x;
  double sum = 0;
  for (int r = 0; r < rows; ++r) sum += in[r * columns + c];
  out[c] = sum;
}

__global__ void in_double(double* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = exp(x[i]) * 0.5;
}

__global__ void strided_by_argument(float* y, const float* x, int n, int step) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += x[i * step];
}

__global__ void branch_on_data(float* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = x[i] > 0.5f ? expf(x[i]) * tanhf(x[i]) : logf(1 + x[i] * x[i]);
}

__global__ void paired_halves(__half2* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = __hmul2(x[i], x[i]);
}

__global__ void __launch_bounds__(256) tiled_product(float* c, const float* a, const float* b, int n) {
  __shared__ float as[16][16], bs[16][16];
  const int row = blockIdx.y * 16 + threadIdx.y, column = blockIdx.x * 16 + threadIdx.x;
  float sum = 0;
  for (int first = 0; first < n; first += 16) {
    as[threadIdx.y][threadIdx.x] = a[row * n + first + threadIdx.x];
    bs[threadIdx.y][threadIdx.x] = b[(first + threadIdx.y) * n + column];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += as[threadIdx.y][k] * bs[k][threadIdx.x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

// warplint: launch grid=1 block=1
__global__ void alone(float* sum, int count) { *sum /= count; }

__global__ void greeting() { printf("hello\n"); }

// The divisions would matter if the loop ended at once, as it does for a step of one.
__global__ void escape_time(int* trips, int width, int most, float step) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float a = (i % width) * step, b = (i / width + 3) * step;
  float x = 0, y = 0;
  int trip = 0;
  for (; trip < most && x * x + y * y < 4; ++trip) {
    const float next = x * x - y * y + a;
    y = 2 * x * y + b;
    x = next;
  }
  trips[i] = trip;
}

// With equal guesses there is no whole plane, and only the division runs.
__global__ void planes(float* out, const float* in, long long all, long long rows, long long columns) {
  const long long count = all / (rows * columns), i = blockIdx.x * blockDim.x + threadIdx.x;
  for (long long plane = 0; plane < count; ++plane) out[plane * rows * columns + i] = in[plane * rows * columns + i];
}

// Every stride is an argument, in bytes, and the first is that of one element in most launches.
__global__ void any_layout(char* to, const char* from, long width, long height, long depth, long count,
                           long step, long row, long plane, long item) {
  for (long i = 0; i < count; ++i)
    for (long z = 0; z < depth; ++z)
      for (long y = 0; y < height; ++y)
        for (long x = threadIdx.x; x < width; x += blockDim.x) {
          const long at = i * item + z * plane + y * row + x * step;
          to[at] = from[at];
        }
}

// The pitch is that of one record in real launches, and not the guess of a thousand.
__global__ void unpack_records(float* out, const unsigned char* records, int pitch, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int j = 0; j < 6; ++j) sum += records[i * pitch + j];
  if (i < n) out[i] = sum;
}

// The scattered store counts for little beside the loop, unless a guess makes `channels / heads` 1.
__global__ void scores_by_head(float* out, const float* q, int tokens, int channels, int heads) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x, column = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < 4 * (channels / heads); ++k) sum += __sinf(sum + q[k * tokens + row]);
  out[row * tokens + column] = sum;
}
