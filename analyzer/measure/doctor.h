// Checks which components are installed and whether they are compatible, and suggests a fix for
// each problem.
#pragma once

#include "runtime/measurement/diagnosis.h"

namespace warplint::measure {

struct HealthCheck {
  enum class State : uint8_t { Passed, Failed, Unchecked };

  std::string component;
  State state = State::Passed;
  /// What was detected, what is wrong, or why the check could not run.
  measurement::Diagnosis diagnosis;
  /// True if the component is needed only for measuring on a GPU, as `validate` does.
  bool isForMeasurement = false;
};

/// Exercises each component: compiles a kernel, disassembles it, and measures a kernel on the GPU.
std::vector<HealthCheck> runHealthChecks();

/// Checks the driver, the GPU, CUPTI and the performance counters. `testMeasurement` is the result
/// of `measureTestKernel()`.
std::vector<HealthCheck> checkGpuComponents(const measurement::Measurement& testMeasurement,
                                            uint32_t nvccVersion);

}  // namespace warplint::measure
