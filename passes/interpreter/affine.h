// The transfer functions for values that are affine in the variables of the iteration domain.
#pragma once

#include "passes/interpreter/computation.h"
#include "passes/interpreter/iteration_domain.h"

namespace warplint::interpreter {

/// Splits `domain` until the result of `computation` is affine over it, and sets the coefficients
/// of `result`.
void computeCoefficients(const Computation& computation, IterationDomain& domain, Value& result);

/// Splits `domain` until `value`, read as an unsigned number, does not wrap around in `lanes`.
void preventWraparound(const Value& value, memory::LaneMask lanes, IterationDomain& domain);

}  // namespace warplint::interpreter
