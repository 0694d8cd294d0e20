#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include "passes/flow/kernel_context.h"
#include "tests/support/assemble.h"
#include "tests/support/recordings.h"
#include "tests/support/workspace.h"

namespace warplint::test {
namespace {

using testing::ElementsAre;

TEST(Loops, OrdersNestedLoopsInnermostFirst) {
  ir::Graph graph(6);
  for (const auto& [from, to] : std::vector<std::pair<uint32_t, uint32_t>>{
           {0, 1}, {1, 2}, {2, 3}, {3, 2}, {3, 4}, {4, 1}, {4, 5}})
    graph.addEdge(from, to);
  const ir::Loops loops = ir::findLoops(graph);
  EXPECT_THAT(loops.innermostLoop, ElementsAre(ir::kNone, 1, 0, 0, 1, ir::kNone));
  EXPECT_TRUE(loops.contains(1, 3));
  EXPECT_FALSE(loops.contains(0, 4));
  EXPECT_THAT(ir::computeDominators(graph.successors, graph.predecessors, 0),
              ElementsAre(ir::kNone, 0, 1, 2, 3, 4));
}

TEST(Loops, IrreducibleCycleIsNotLoop) {
  ir::Graph graph(3);
  for (const uint32_t node : {1, 2}) {
    graph.addEdge(0, node);
    graph.addEdge(node, 3 - node);
  }
  EXPECT_THAT(ir::findLoops(graph).loops, testing::IsEmpty());
}

flow::Dependencies computeListingDependencies(llvm::StringRef listing) {
  const ir::Kernel kernel = assembleKernel(listing);
  return flow::KernelContext(kernel).getDependencies();
}

TEST(Dependencies, PropagateAcrossBackEdgesAndPredicatedWrites) {
  const flow::Dependencies dependencies = computeListingDependencies(R"(
            MOV R0, RZ
      loop: IADD3 R0, R0, 0x1, RZ
            ISETP.LT.AND P0, PT, R0, 0x9, PT
            @P0 MOV R0, RZ
            @P0 BRA $loop
            EXIT)");
  EXPECT_THAT(dependencies.producers[1].front().instructions, ElementsAre(0, 1, 3));
  EXPECT_THAT(dependencies.consumers[0].front().instructions, ElementsAre(1));
  EXPECT_THAT(dependencies.consumers[2].front().instructions, ElementsAre(3, 4));
  EXPECT_THAT(dependencies.accesses.at({ir::RegisterFile::General, 0}).writes,
              ElementsAre(0, 1, 3));
}

TEST(Dependencies, PropagateThroughCalls) {
  const flow::Dependencies dependencies = computeListingDependencies(R"(
            MOV R4, RZ
            CALL.REL.NOINC $fn
            STS [RZ], R4
            EXIT
        fn: IADD3 R4, R4, 0x1, RZ
            RET.REL.NODEC R20 0x0)");
  EXPECT_THAT(dependencies.consumers[0].front().instructions, ElementsAre(4));
  EXPECT_THAT(dependencies.producers[2].front().instructions, ElementsAre(4));
}

/// Parses the first column of the `nvdisasm -lrm count` output for `kernelName`: the number of live
/// general registers, keyed by instruction offset.
std::map<uint32_t, uint32_t> parseLiveRegisterCounts(llvm::StringRef listing,
                                                     const std::string& kernelName) {
  std::map<uint32_t, uint32_t> liveCounts;
  for (llvm::StringRef line : llvm::split(
           listing.split("\t.text." + kernelName + ",").second.split(".section\t").first, '\n')) {
    uint32_t offset = 0;
    line = line.trim();
    if (line.consume_front("/*") && !line.consumeInteger(16, offset))
      line.split("// |").second.ltrim().consumeInteger(10, liveCounts[offset]);
  }
  return liveCounts;
}

void expectLivenessMatchesNvdisasm(const std::string& cubinPath) {
  const std::string listing =
      toolchain::runProgram({toolchain::findNvdisasm(), "-c", "-lrm", "count", cubinPath},
                            support::TemporaryDirectory())
          .output;
  const std::map<std::string, ir::Kernel> kernels = loadKernels(cubinPath);
  ASSERT_FALSE(kernels.empty()) << cubinPath;
  for (const auto& [name, kernel] : kernels) {
    const flow::KernelContext context(kernel);
    const auto expectedCounts = parseLiveRegisterCounts(listing, name);
    ASSERT_FALSE(kernel.instructions.empty()) << name;
    EXPECT_THAT(ir::validateKernel(kernel), testing::IsEmpty());
    for (const auto [instruction, liveCounts] :
         llvm::zip_equal(kernel.instructions, context.getLiveRegisterCounts())) {
      EXPECT_TRUE(instruction.modeled) << instruction.text;
      if (liveCounts[0] == expectedCounts.at(instruction.offset)) continue;
      ADD_FAILURE() << name << ": " << instruction.text << ": " << liveCounts[0]
                    << " live registers, expected " << expectedCounts.at(instruction.offset);
      break;
    }
  }
}

TEST(Liveness, MatchesNvdisasm) {
  for (const std::string name : {"control_flow", "embedding_printf", "pointwise_spill", "rope_trig",
                                 "triton_matmul", "wmma_pipeline"})
    expectLivenessMatchesNvdisasm(getProjectPath("tests/data/reference/" + name + ".cubin"));
}

class TargetLivenessTest : public testing::TestWithParam<const char*> {};

TEST_P(TargetLivenessTest, MatchesNvdisasm) {
  const support::TemporaryDirectory directory;
  const std::string source = getProjectPath("tests/data/features.cu");
  const toolchain::ProcessResult compileResult = toolchain::runProgram(
      {toolchain::findNvcc(), "-cubin", "-arch", GetParam(), "-include",
       getProjectPath("tests/data/reference/control_flow.cu"), "-include",
       getProjectPath("tests/data/reference/index_math.cu"), "-o", directory / "k.cubin", source},
      directory);
  ASSERT_EQ(compileResult.exitCode, 0) << compileResult.errors;
  expectLivenessMatchesNvdisasm(directory / "k.cubin");
}

INSTANTIATE_TEST_SUITE_P(Targets, TargetLivenessTest,
                         testing::Values("sm_75", "sm_80", "sm_86", "sm_87", "sm_89", "sm_90a",
                                         "sm_100a", "sm_103", "sm_110", "sm_120a", "sm_121"),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace warplint::test
