// The concrete semantics of the floating-point operations. All are bit-exact except
// `Op::Approximate`, which uses the host's math functions instead of the hardware's lookup tables.
#pragma once

#include <span>

#include "passes/interpreter/lanes.h"

namespace warplint::interpreter {

/// Returns the result of `op` in `lanes`. The other lanes are unspecified.
Lanes evaluateFloatOperation(ir::Op op, ir::Mode mode, std::span<const Lanes* const> sources,
                             memory::LaneMask lanes);

/// Returns the bit-exact result of the approximate reciprocal instruction `MUFU.RCP` for the float
/// `bits`.
uint32_t computeHardwareReciprocal(uint32_t bits);

}  // namespace warplint::interpreter
