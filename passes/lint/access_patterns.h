// Queries on memory access patterns (stride, vectorizability) that several rules share.
#pragma once

#include "passes/lint/context.h"

namespace warplint::lint {

/// The size of the widest vector access.
constexpr unsigned kMaxAccessBytes = 16;

/// At or above this `computeStrideFactor`, sectors are wasted by the stride between lanes rather
/// than by a misaligned base address.
constexpr double kWastefulStrideFactor = 1.5;

/// Returns the ratio of actual to ideal sectors for the access's request with the most active
/// lanes, at the most favorable base alignment.
double computeStrideFactor(const LintContext& context, uint32_t index);

/// Returns the bytes per thread that one vector access could transfer: the largest aligned range,
/// up to 16 bytes, that this access and similar accesses in its basic block cover. Returns the
/// access's own size if it cannot be merged.
unsigned computeVectorizableBytes(const LintContext& context, uint32_t index);

/// Whether one or two vector accesses per thread would remove the access's wasted sectors.
bool isSplitVector(const LintContext& context, uint32_t index);

/// Returns the distance in bytes between the lowest and the highest lane address.
int64_t getByteSpan(const memory::LanePattern& pattern);

/// Describes the lane pattern of the access in `space`, for example "contiguous".
std::string formatLanePattern(const LintContext& context, uint32_t index, ir::MemorySpace space);

}  // namespace warplint::lint
