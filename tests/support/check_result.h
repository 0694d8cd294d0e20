// Runs `warplint check` and provides CUDA sources with known performance issues.
#pragma once

#include <gmock/gmock.h>

#include "tests/support/workspace.h"

namespace warplint::test {

/// The kernel `transpose` has a bank conflict on line 7, which reads a column of the array `tile`
/// declared on line 2. The launch is on line 11.
constexpr const char* kBankConflictSource =
    R"(__global__ void transpose(float* out, const float* in, int n) {
  __shared__ float tile[32][32];
  const int x = blockIdx.x * 32, y = blockIdx.y * 32, lane = threadIdx.x;
  for (int j = threadIdx.y; j < 32; j += 8) tile[j][lane] = in[(y + j) * n + x + lane];
  __syncthreads();
  for (int j = threadIdx.y; j < 32; j += 8)
    out[(x + j) * n + y + lane] = tile[lane][j];
}
void launch(float* out, const float* in) {
  const int n = 1024;
  transpose<<<dim3(n / 32, n / 32), dim3(32, 8)>>>(out, in, n);
}
)";

/// The kernel `spread` stores on line 3 with a stride of STRIDE elements. The test defines STRIDE.
constexpr const char* kStridedStoreSource = R"(__global__ void spread(float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i * STRIDE] = i;
}
)";

/// Replaces every occurrence of `pattern` in `text`. Throws if `pattern` does not occur.
std::string replaceAll(const std::string& text, llvm::StringRef pattern,
                       llvm::StringRef replacement);

/// The process result and the parsed JSON report of one `warplint check` run.
struct CheckResult : toolchain::ProcessResult {
  llvm::json::Value report;

  /// Runs `warplint check --format json` with `arguments` in `workspace`.
  CheckResult(const Workspace& workspace, std::vector<std::string> arguments);

  /// Returns each finding formatted as "FILE:LINE: SEVERITY RULE".
  [[nodiscard]] std::vector<std::string> getFindings() const;
  /// Returns the string at `path` in the report. An array of strings is joined with newlines.
  [[nodiscard]] std::string getText(llvm::StringRef path) const;
};

}  // namespace warplint::test
