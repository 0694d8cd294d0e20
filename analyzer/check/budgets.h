// Checks the per-kernel budgets of warplint.toml: registers, spill bytes and occupancy.
#pragma once

#include "analyzer/diagnostics/diagnostic.h"
#include "analyzer/driver/analyze.h"

namespace warplint::check {

/// Returns one warning that lists every budget in `config` that `kernel` violates, or an empty
/// vector.
std::vector<diagnostics::Diagnostic> checkBudgets(const driver::AnalyzedKernel& kernel,
                                                  const project::Config& config);

}  // namespace warplint::check
