// Only Hopper was measured, so it is the reference for the other architectures and for PTX: the
// same source must access the same bytes.
#include <gmock/gmock.h>

#include "passes/interpreter/environment.h"
#include "passes/interpreter/tracer.h"
#include "tests/support/recordings.h"

namespace warplint::test {
namespace {

/// Each element is (is in shared memory, is a write, byte address).
using ByteAccessSet = std::set<std::tuple<bool, bool, uint64_t>>;

/// Returns the bytes accessed by two warps of `recorded`: one in the middle of the grid, and the
/// last one.
ByteAccessSet collectAccessedBytes(const RecordedLaunch& recorded) {
  constexpr uint64_t kStepBudget = 50'000'000;
  const ir::Kernel& kernel = recorded.kernel;
  const flow::KernelContext context(kernel);
  const ir::Launch launch = launch::inferLaunch(context, recorded.launch);
  const ir::Dim3& grid = launch.grid;
  const std::array warps{
      interpreter::WarpId{{grid[0] / 2, grid[1] / 2, grid[2] / 2}, launch.getWarpsPerBlock() / 2},
      interpreter::WarpId{{grid[0] - 1, grid[1] - 1, grid[2] - 1}, launch.getWarpsPerBlock() - 1}};
  ByteAccessSet accesses;
  interpreter::traceWarps(
      context, launch, warps, kStepBudget, /*everyIteration=*/true,
      [&](const std::vector<interpreter::TraceEntry>& trace) {
        for (const interpreter::TraceEntry& entry : trace)
          for (const uint64_t address : entry.addresses) {
            const ir::MemoryAccess& access =
                kernel.instructions[entry.instructionIndex].access.value();
            const ir::MemorySpace space = entry.space == ir::MemorySpace::Generic
                                              ? interpreter::layout::getAddressSpace(address)
                                              : entry.space.value();
            const bool isShared = space == ir::MemorySpace::Shared;
            if (!isShared && space != ir::MemorySpace::Global) continue;
            const uint64_t firstByte =
                isShared ? static_cast<uint32_t>(address) - kernel.architecture->getSharedBase()
                         : address;
            for (uint64_t byte = firstByte; byte < firstByte + access.bytes; ++byte)
              accesses.emplace(isShared,
                               !ir::readsMemory(access) || (isShared && ir::copiesToShared(access)),
                               byte);
          }
      });
  return accesses;
}

class AccessedBytesTest : public testing::TestWithParam<std::string> {};

TEST_P(AccessedBytesTest, MatchesHopper) {
  const bool isPtx = GetParam() == "ptx";
  for (const std::string name : {"control_flow", "index_math", "transpose_f32"}) {
    const auto targetLaunches = loadRecording("reference/" + name, isPtx ? "sm_90" : GetParam(),
                                              isPtx ? ir::CodeLevel::Ptx : ir::CodeLevel::Sass);
    for (const auto [hopperLaunch, targetLaunch] :
         llvm::zip_equal(loadRecording("reference/" + name), targetLaunches)) {
      const ByteAccessSet expected = collectAccessedBytes(hopperLaunch);
      const ByteAccessSet actual = collectAccessedBytes(targetLaunch);
      EXPECT_FALSE(expected.empty());
      EXPECT_TRUE(actual == expected) << hopperLaunch.kernel.name << ": " << actual.size()
                                      << " bytes, expected " << expected.size();
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Targets, AccessedBytesTest,
                         testing::Values("ptx", "sm_75", "sm_80", "sm_86", "sm_87", "sm_89",
                                         "sm_100", "sm_103", "sm_110", "sm_120", "sm_121"),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace warplint::test
