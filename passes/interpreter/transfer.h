// The transfer functions of the abstract domain `Value`. Each result combines four evaluations of
// the same operation: concrete arithmetic for `bits`, known-bits analysis for `unknownBits`,
// hashing for `symbol`, and affine analysis over the iteration domain for `coefficients`.
#pragma once

#include "passes/interpreter/computation.h"
#include "passes/interpreter/iteration_domain.h"

namespace warplint::interpreter {

/// An integer operation on concrete words, which is all that most steps need.
using ConcreteOperation = void (*)(ir::Mode mode, const Lanes& a, const Lanes& b, const Lanes& c,
                                   Lanes& result);
extern const std::array<ConcreteOperation, static_cast<size_t>(ir::Op::ReverseBits) + 1>
    kConcreteOperations;

/// Evaluates an integer, floating-point or collective operation. `result` must not alias a source.
/// Returns the cost in budget steps.
unsigned evaluateOperation(const Computation& computation, IterationDomain& domain, Value& result);

/// Returns a per-lane hash of the whole of `value`, including its coefficients and unknown term.
/// Lanes with equal hashes hold equal words.
Lanes hashValue(const Value& value, const IterationDomain& domain);

}  // namespace warplint::interpreter
