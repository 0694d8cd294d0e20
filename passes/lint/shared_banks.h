// Diagrams of shared-memory bank conflicts, and the search for an XOR swizzle that removes them.
#pragma once

#include "passes/lint/context.h"

namespace warplint::lint {

/// Returns lines such as "bank  0: lanes 0 8 16 24" for the most contended banks in the request's
/// worst group of lanes.
std::vector<std::string> formatBankDiagram(const SampledRequest& request,
                                           const ir::MemoryAccess& access);

/// An XOR swizzle: element `i` of an array is stored at index `i ^ ((i >> shift) & mask)`.
struct Swizzle {
  unsigned elementBytes = 4;
  unsigned shift = 0;
  unsigned mask = 0;
  /// Mean wavefronts per request of the conflicting accesses, without and with the swizzle.
  double originalWavefronts = 0;
  double swizzledWavefronts = 0;
};

/// Returns the simplest swizzle that minimizes the wavefronts of all accesses to the shared-memory
/// range of `conflictingAccesses`. Returns nullopt if it saves less than 25% of the wavefronts of
/// `conflictingAccesses`.
std::optional<Swizzle> findSwizzle(const profile::Profile& profile,
                                   const InstructionList& conflictingAccesses);

/// Properties of the first block's shared-memory accesses that padding an array must preserve.
struct SharedMemoryUsage {
  /// The number of distinct bytes accessed.
  size_t byteCount = 0;
  /// No address depends on loaded data.
  bool isDataIndependent = true;
  /// Every address is a multiple of its access size.
  bool isAligned = true;
};

SharedMemoryUsage computeSharedMemoryUsage(const ir::Kernel& kernel,
                                           const profile::Profile& profile);

}  // namespace warplint::lint
