#include <gmock/gmock.h>

#include "passes/ir/error.h"
#include "passes/launch/prediction.h"
#include "passes/ptx/module.h"
#include "tests/support/assemble.h"
#include "tests/support/recordings.h"
#include "tests/support/workspace.h"

namespace warplint::test {
namespace {

using testing::HasSubstr;

/// Wraps `body` in a PTX module. `body` starts on line 9, with the lane index in %r0 and the buffer
/// address in %rd0.
std::string makePtxModule(const std::string& body) {
  return R"(.version 8.0
.target sm_90
.address_size 64
.visible .entry k(.param .u64 out) {
  .reg .b32 %r<8>; .reg .b64 %rd<4>; .reg .pred %p<3>;
  .shared .align 16 .b8 tile[8192];
  ld.param.u64 %rd0, [out];
  mov.u32 %r0, %tid.x;
)" + body +
         "\n  ret;\n}\n";
}

struct SingleWarpProfile {
  ir::Kernel kernel;
  profile::Profile profile;

  explicit SingleWarpProfile(const std::string& body) {
    const std::string text = makePtxModule(body);
    const ptx::Module module = ptx::parseModule(text);
    kernel = ptx::liftKernel(module, module.functions.front(), arch::findArchitecture("sm_90"));
    launch::PartialLaunch launch = makeLaunch(1, 32);
    launch.arguments.resize(kernel.getParameterBytes());
    profile = launch::predictProfile(flow::KernelContext(kernel), launch, arch::findGpu("H200"));
  }

  [[nodiscard]] const profile::InstructionCounts& getCounts(llvm::StringRef text) const {
    return profile.instructions.at(
        static_cast<size_t>(llvm::find_if(kernel.instructions,
                                          [&](const ir::Instruction& instruction) {
                                            return llvm::StringRef(instruction.text).contains(text);
                                          }) -
                            kernel.instructions.begin()));
  }
};

TEST(Ptx, MemoryCountsAreEstimated) {
  const SingleWarpProfile warp(R"(
    mul.wide.u32 %rd1, %r0, 64;
    add.s64 %rd1, %rd0, %rd1;
    st.global.v2.u32 [%rd1+8], {%r0, %r0};
    shl.b32 %r1, %r0, 7;
    mov.u32 %r2, tile;
    add.u32 %r1, %r1, %r2;
    ld.shared.u32 %r3, [%r1];)");
  EXPECT_EQ(warp.getCounts("st.global").memory[memory::MemoryCounter::Sectors],
            (ir::Count{32, {ir::Reason::VirtualCode}}));
  EXPECT_EQ(warp.getCounts("st.global").memory[memory::MemoryCounter::SectorsIdeal].value, 8);
  EXPECT_EQ(warp.getCounts("ld.shared").memory[memory::MemoryCounter::Wavefronts].value, 32);
}

TEST(Ptx, LanesReconvergeAfterBranchAndLoop) {
  const SingleWarpProfile warp(R"(
    mov.u32 %r1, 0;
    setp.lt.u32 %p0, %r0, 8;
    @%p0 bra DONE;
  AGAIN:
    add.u32 %r1, %r1, 1;
    setp.lt.u32 %p1, %r1, %r0;
    @%p1 bra AGAIN;
  DONE:
    st.global.u32 [%rd0], %r1;)");
  EXPECT_EQ(warp.getCounts("add.u32").executed.value, 31);
  EXPECT_EQ(warp.getCounts("add.u32").threads.value, (8 + 31) * 24 / 2);
  EXPECT_EQ(warp.getCounts("st.global").executed.value, 1);
}

TEST(Ptx, UnmodeledOpcodeTaintsLaterCounts) {
  const SingleWarpProfile warp("frobnicate.b32 %r1, %r0;\nst.global.u32 [%rd0], %r1;");
  EXPECT_THAT(warp.profile.unmodeledOpcodes, testing::ElementsAre("frobnicate"));
  EXPECT_FALSE(warp.getCounts("st.global").executed.isKnown());
}

TEST(Ptx, SyntaxErrorReportsLine) {
  for (const char* body : {"add.u32 %r1, %r0, ;", "ld.global.u32 %r1, [%rd0;", "42;"})
    EXPECT_THAT([&] { SingleWarpProfile{body}; },
                testing::ThrowsMessage<ir::Error>(HasSubstr("line 9")))
        << body;
  EXPECT_THAT([] { SingleWarpProfile{"bra NOWHERE;"}; },
              testing::ThrowsMessage<ir::Error>(HasSubstr("no label 'NOWHERE'")));
}

TEST(Ptx, RejectsTruncatedInput) {
  const std::string text = makePtxModule("st.global.u32 [%rd0], %r0;");
  for (size_t size = text.find('{') + 1; size + 2 < text.size(); ++size)
    EXPECT_THROW(ptx::parseModule(llvm::StringRef(text).take_front(size)), ir::Error) << size;
}

TEST(Ptx, ModelsRareInstructions) {
  for (const char* target : {"sm_75", "sm_90a", "sm_100a", "sm_120a"}) {
    const auto kernels =
        loadKernels(getProjectPath("tests/data/features.cu"), target, ir::CodeLevel::Ptx);
    EXPECT_THAT(kernels, testing::Not(testing::IsEmpty())) << target;
    for (const auto& [name, kernel] : kernels) {
      EXPECT_THAT(kernel.instructions, testing::Not(testing::IsEmpty())) << name;
      EXPECT_THAT(ir::validateKernel(kernel), testing::IsEmpty());
      for (const ir::Instruction& instruction : kernel.instructions)
        EXPECT_TRUE(instruction.modeled) << instruction.text;
    }
  }
}

}  // namespace
}  // namespace warplint::test
