#include "passes/memory/request.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include "tests/support/workspace.h"

namespace warplint::test {

using ir::AccessKind;
using ir::MemorySpace;
using memory::LanePattern;
using memory::MemoryCounter;

namespace {

using llvm::StringRef;

ir::MemoryAccess parseAccessName(StringRef name) {
  const std::map<StringRef, AccessKind> kinds{{"global_ld", AccessKind::Load},
                                              {"shared_ld", AccessKind::Load},
                                              {"shared_st", AccessKind::Store},
                                              {"shared_atom", AccessKind::Atomic},
                                              {"shared_cas", AccessKind::CompareAndSwap},
                                              {"shared_inc", AccessKind::Increment},
                                              {"ldmatrix_x", AccessKind::MatrixLoad},
                                              {"stmatrix_x", AccessKind::MatrixStore},
                                              {"cp_async_ca", AccessKind::Copy}};
  const StringRef kind = name.rtrim("0123456789");
  const auto number = static_cast<uint8_t>(std::stoi(name.drop_front(kind.size()).str()));
  const bool isMatrix = kind.contains("matrix");
  return {.space = kind.starts_with("global") ? MemorySpace::Global : MemorySpace::Shared,
          .kind = kinds.at(kind),
          .bytes = isMatrix ? uint8_t{16} : number,
          .unitCount = isMatrix ? number : uint8_t{0}};
}

LanePattern parseLanePattern(StringRef offsets) {
  LanePattern pattern;
  const auto tokens = llvm::to_vector(llvm::split(offsets, ' '));
  for (const auto [lane, token] : llvm::enumerate(tokens))
    if (!token.getAsInteger(10, pattern.offsets.at(lane))) pattern.lanes |= 1U << lane;
  return pattern;
}

/// Returns the number of rows in the table `file` whose measured cost matches the cost model. The
/// model must mark every mismatching row as unverified.
size_t countMatchingRows(const std::string& file) {
  const std::string table = support::readFile(getProjectPath("tests/data/" + file));
  size_t matchCount = 0;
  for (const StringRef row : llvm::drop_begin(llvm::split(StringRef(table).trim(), '\n'))) {
    const auto columns = llvm::to_vector(llvm::split(row, '\t'));
    const ir::MemoryAccess access = parseAccessName(columns[0]);
    const LanePattern pattern = parseLanePattern(columns[3]);
    const memory::RequestCost cost = memory::computeRequestCost(access, access.space, pattern, 0);
    const bool isGlobal = access.space == MemorySpace::Global;
    const bool isMatch =
        std::to_string(cost[isGlobal ? MemoryCounter::Sectors : MemoryCounter::Wavefronts]) ==
            columns[1] &&
        std::to_string(
            cost[isGlobal ? MemoryCounter::SectorsIdeal : MemoryCounter::WavefrontsIdeal]) ==
            columns[2];
    EXPECT_TRUE(isMatch || !memory::getUnverifiedCounters(access, access.space, pattern).empty())
        << row.str();
    matchCount += isMatch ? 1 : 0;
  }
  return matchCount;
}

TEST(RequestCost, MatchesMeasuredLanePatterns) {
  EXPECT_GE(countMatchingRows("lane_patterns.tsv"), 4789U);
}

TEST(RequestCost, MatchesMeasuredPartialWarps) {
  EXPECT_GE(countMatchingRows("partial_warps.tsv"), 1320U);
}

template <class OffsetFunction>
LanePattern makeFullWarpPattern(const OffsetFunction& getOffset) {
  LanePattern pattern{.lanes = ~memory::LaneMask{0}};
  for (unsigned lane = 0; lane < memory::kWarpSize; ++lane)
    pattern.offsets[lane] = getOffset(int64_t{lane});
  return pattern;
}

TEST(RequestCost, MergedWideLoadHasFewerHardwareThanProfilerWavefronts) {
  const memory::RequestCost cost = memory::computeRequestCost(
      {.space = MemorySpace::Shared, .bytes = 16}, MemorySpace::Shared,
      makeFullWarpPattern([](int64_t lane) { return lane / 2 % 4 * 128; }), 0);
  EXPECT_EQ(cost[MemoryCounter::Wavefronts], 16);
  EXPECT_EQ(cost[MemoryCounter::HardwareWavefronts], 8);
  EXPECT_EQ(cost[MemoryCounter::BankConflicts], 6);
}

TEST(LanePattern, FormatsCommonPatterns) {
  EXPECT_EQ(
      memory::formatLanePattern(makeFullWarpPattern([](int64_t lane) { return 4 * lane; }), 4),
      "contiguous");
  EXPECT_EQ(
      memory::formatLanePattern(makeFullWarpPattern([](int64_t lane) { return 32768 * lane; }), 4),
      "stride 32,768 B");
  EXPECT_EQ(
      memory::formatLanePattern(makeFullWarpPattern([](int64_t lane) { return -8 * lane; }), 8),
      "contiguous, reversed");
  EXPECT_EQ(memory::formatLanePattern(makeFullWarpPattern([](int64_t) { return 0; }), 4),
            "one address");
  EXPECT_EQ(memory::formatLanePattern(
                makeFullWarpPattern([](int64_t lane) { return 4 * (lane ^ 5); }), 4),
            "contiguous, permuted");
  EXPECT_EQ(
      memory::formatLanePattern(
          makeFullWarpPattern([](int64_t lane) { return lane / 8 * 4096 + lane % 8 * 4; }), 4),
      "4 runs of 8 lanes, each contiguous, 4,096 B apart");
  EXPECT_EQ(memory::formatLanePattern(
                makeFullWarpPattern([](int64_t lane) { return 4 * lane * lane; }), 4),
            "32 addresses across 3,848 B");
  EXPECT_EQ(memory::formatLanePattern(parseLanePattern("0 - 8 - 16"), 4), "stride 8 B (3 lanes)");
}

}  // namespace
}  // namespace warplint::test
