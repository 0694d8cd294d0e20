#include "analyzer/binary/cubin.h"

#include <gmock/gmock.h>

#include "passes/ir/error.h"
#include "tests/support/random.h"
#include "tests/support/workspace.h"

namespace warplint::test {
namespace {

std::string readReferenceCubin(const std::string& name) {
  return support::readFile(getProjectPath("tests/data/reference/" + name + ".cubin"));
}

TEST(Cubin, ParsesKernelResourcesAndParameters) {
  const binary::Cubin cubin = binary::readCubin(readReferenceCubin("reduce"));
  EXPECT_EQ(cubin.target, "sm_90");
  ASSERT_EQ(cubin.kernels.size(), 2U);
  const ir::Kernel& kernel = cubin.kernels.front().kernel;
  EXPECT_EQ(kernel.name, "reduce_ill");
  EXPECT_EQ(kernel.resources.registerCount, 32U);
  EXPECT_EQ(kernel.resources.sharedSectionBytes, 9216U);
  EXPECT_EQ(kernel.parameterBase, 0x210U);
  EXPECT_EQ(kernel.getParameterBytes(), 20U);
}

TEST(Cubin, ParsesInlineChains) {
  const binary::Cubin cubin = binary::readCubin(readReferenceCubin("reduce"));
  const std::vector<ir::SourceLine>& chain = cubin.kernels.back().code.lines.at(0x190);
  ASSERT_EQ(chain.size(), 2U);
  EXPECT_THAT(cubin.files[chain[0].file].path, testing::EndsWith("sm_30_intrinsics.hpp"));
  EXPECT_EQ(cubin.files[chain[1].file].path, "reduce.cu");
  EXPECT_EQ(chain[1].line, 36U);
}

TEST(Cubin, ParsesJumpTablesSpillsAndRequiredBlock) {
  EXPECT_THAT(binary::readCubin(readReferenceCubin("control_flow"))
                  .kernels.front()
                  .code.jumpTables.at(0x280),
              testing::ElementsAre(0x2b0, 0x290, 0x510));
  EXPECT_TRUE(binary::readCubin(readReferenceCubin("pointwise_spill"))
                  .kernels.back()
                  .code.spillOffsets.contains(0x1c0));
  const binary::Cubin triton = binary::readCubin(readReferenceCubin("triton_matmul"));
  EXPECT_EQ(triton.target, "sm_90a");
  EXPECT_EQ(triton.kernels.front().kernel.resources.requiredBlock, (ir::Dim3{128, 1, 1}));
}

TEST(Cubin, RejectsTruncatedInput) {
  const std::string original = readReferenceCubin("reduce");
  for (size_t size = 0; size < original.size(); size += 37)
    EXPECT_THROW(binary::readCubin(original.substr(0, size)), ir::Error) << size;
}

TEST(Cubin, CorruptByteIsParsedOrRejected) {
  const std::string original = readReferenceCubin("embedding_printf");
  Random random(5);
  int rejectedCount = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string bytes = original;
    const size_t index = random.nextBelow(bytes.size());
    bytes[index] = static_cast<char>(random.nextEdgeCase());
    try {
      binary::readCubin(bytes);
    } catch (const ir::Error&) {
      ++rejectedCount;
    }
  }
  EXPECT_GT(rejectedCount, 0);
}

}  // namespace
}  // namespace warplint::test
