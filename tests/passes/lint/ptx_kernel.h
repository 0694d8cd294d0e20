// Builds small PTX kernels for the tests of the lint, which run without the CUDA Toolkit.
#pragma once

#include <gmock/gmock.h>

#include "passes/lint/lint.h"

namespace warplint::test {

/// Lifts a kernel with the statements of `body`. It starts with threadIdx.x in %thread, the global
/// thread index in %index, and the parameters in %in, %out and %n. It can use the shared array
/// `tile`, the constant array `table` and the local array `stack`.
ir::Kernel liftPtxBody(const std::string& body);

/// Returns a launch that fills an H200, with %n set to 1000.
launch::PartialLaunch makeFullLaunch(uint32_t threadCount = 256);

/// Lints `launch` of `kernel` on an H200. Every source line is taken to contain a division.
std::vector<lint::Finding> lintLaunch(const ir::Kernel& kernel,
                                      const launch::PartialLaunch& launch = makeFullLaunch(),
                                      const lint::LintOptions& options = {});

/// Returns each finding as "SEVERITY RULE".
std::vector<std::string> formatFindings(const std::vector<lint::Finding>& findings);

/// These return statements that load %f0 from, and store it to, element `%index * stride + offset`
/// of the float arrays %in and %out.
std::string makeLoad(unsigned stride = 1, unsigned offset = 0);
std::string makeStore(unsigned stride = 1, unsigned offset = 0);
std::string repeatText(const std::string& text, unsigned count);

}  // namespace warplint::test
