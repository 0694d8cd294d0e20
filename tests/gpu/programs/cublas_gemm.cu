// Calls cuBLAS: GEMM in three precisions, GEMV and AXPY.
#include <cublas_v2.h>

#include "../../../kernels/host.h"

int main() {
  const int m = 512, n = 384, k = 256;
  float *a = makeFloats(2 * m * k), *b = makeFloats(2 * k * n), *c = makeFloats(2 * m * n);
  const float one = 1, zero = 0;
  const double doubleOne = 1, doubleZero = 0;
  cublasHandle_t handle;
  if (cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS) return 1;
  runAndPrintSum("sgemm", c, m * n, [&] { cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, m, n, k, &one, a, m, b, n, &zero, c, m); });
  runAndPrintSum("sgemv", c, m, [&] { cublasSgemv(handle, CUBLAS_OP_N, m, k, &one, a, m, b, 1, &zero, c, 1); });
  runAndPrintSum("saxpy", c, m, [&] { cublasSaxpy(handle, m * 100, &one, a, 2, c, 1); });
  runAndPrintSum("hgemm", a, 1, [&] {
    cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, m, n, k, &one, a, CUDA_R_16F, k, b, CUDA_R_16F, k, &zero, c,
                 CUDA_R_16F, m, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  });
  runAndPrintSum("dgemm", a, 1, [&] {
    cublasDgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &doubleOne, (double*)a, m, (double*)b, k, &doubleZero, (double*)c, m);
  });
}
