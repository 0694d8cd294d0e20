// Host helpers shared by the examples. Each example includes this file after its kernels.
#pragma once

#include <stdio.h>
#include <stdlib.h>

inline void checkCuda(cudaError_t status) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "CUDA failed: %s\n", cudaGetErrorString(status));
  exit(1);
}

/// Allocates `count` elements on the device, with `getValue(i)` at index i. They are never freed.
template <class T, class Function>
T* makeBuffer(size_t count, Function getValue) {
  T* host = static_cast<T*>(malloc(count * sizeof(T)));
  for (size_t i = 0; i < count; ++i) host[i] = getValue(i);
  T* device = nullptr;
  checkCuda(cudaMalloc(&device, count * sizeof(T)));
  checkCuda(cudaMemcpy(device, host, count * sizeof(T), cudaMemcpyHostToDevice));
  free(host);
  return device;
}

/// Returns a deterministic pseudorandom integer in [0, `limit`) for index `i`.
inline int hashIndex(size_t i, int limit) { return int((i * 2654435761u >> 8) % limit); }

/// Returns a device buffer of `count` pseudorandom floats in [0, 1).
inline float* makeFloats(size_t count) {
  return makeBuffer<float>(count, [](size_t i) { return hashIndex(i, 1024) / 1024.0f; });
}

/// Calls `launch` twice, so that `warplint validate` can collect counts from one launch and time
/// the other. Then prints `name` and the sum of the first `count` elements of `result`.
template <class Launch>
void runAndPrintSum(const char* name, const float* result, size_t count, Launch launch) {
  for (int i = 0; i < 2; ++i) launch();
  checkCuda(cudaGetLastError());
  float* host = static_cast<float*>(malloc(count * sizeof(float)));
  checkCuda(cudaMemcpy(host, result, count * sizeof(float), cudaMemcpyDeviceToHost));
  double sum = 0;
  for (size_t i = 0; i < count; ++i) sum += host[i];
  free(host);
  printf("%s: %.5g\n", name, sum);
}
