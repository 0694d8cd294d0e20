#include "tests/passes/lint/ptx_kernel.h"

#include "passes/launch/prediction.h"
#include "passes/ptx/module.h"
#include "tests/support/assemble.h"

namespace warplint::test {
namespace {

std::string makeElementAddress(const std::string& array, unsigned stride, unsigned offset) {
  return "mul.wide.u32 %rd0, %index, " + std::to_string(4 * stride) + "; add.s64 %rd0, %rd0, " +
         array + "; add.s64 %rd0, %rd0, " + std::to_string(4 * offset) + ";\n";
}

}  // namespace

ir::Kernel liftPtxBody(const std::string& body) {
  const std::string text = R"(.version 8.0
.target sm_90
.address_size 64
.file 1 "kernel.cu"
.extern .func (.param .b32 status) vprintf(.param .b64 format, .param .b64 arguments);
.const .align 4 .b8 table[1024];
.visible .entry k(.param .u64 in, .param .u64 out, .param .u64 n, .param .u64 unused) {
  .reg .b32 %thread, %index, %n, %r<8>;
  .reg .b64 %in, %out, %rd<4>;
  .reg .f32 %f<4>;
  .reg .f64 %fd<2>;
  .reg .pred %p;
  .shared .align 16 .b8 tile[8192];
  .local .align 4 .b8 stack[64];
  .loc 1 1 0
  mov.u32 %thread, %tid.x;
  mov.u32 %r0, %ctaid.x;
  mov.u32 %r1, %ntid.x;
  mad.lo.u32 %index, %r0, %r1, %thread;
  ld.param.u64 %in, [in];
  ld.param.u64 %out, [out];
  ld.param.u32 %n, [n];
)" + body + "\n  ret;\n}\n";
  const ptx::Module module = ptx::parseModule(text);
  ir::Kernel kernel =
      ptx::liftKernel(module, module.functions.back(), arch::findArchitecture("sm_90"));
  kernel.files.assign(module.files.size(), "kernel.cu");
  return kernel;
}

launch::PartialLaunch makeFullLaunch(uint32_t threadCount) {
  return makeLaunch(16'384, threadCount, 1000);
}

std::vector<lint::Finding> lintLaunch(const ir::Kernel& kernel, const launch::PartialLaunch& launch,
                                      const lint::LintOptions& options) {
  const profile::Profile profile =
      launch::predictProfile(flow::KernelContext(kernel), launch, arch::findGpu("H200"));
  EXPECT_FALSE(profile.status.isAborted());
  EXPECT_THAT(profile.unmodeledOpcodes, testing::IsEmpty());
  return lint::lintKernel(kernel, launch, profile,
                          {.hasDivision = [](ir::SourceLine) { return true; }}, options);
}

std::vector<std::string> formatFindings(const std::vector<lint::Finding>& findings) {
  std::vector<std::string> lines;
  lines.reserve(findings.size());
  for (const lint::Finding& finding : findings)
    lines.push_back(std::string(lint::getName(finding.severity)) + " " + std::string(finding.rule));
  return lines;
}

std::string makeLoad(unsigned stride, unsigned offset) {
  return makeElementAddress("%in", stride, offset) + "ld.global.f32 %f0, [%rd0];\n";
}

std::string makeStore(unsigned stride, unsigned offset) {
  return makeElementAddress("%out", stride, offset) + "st.global.f32 [%rd0], %f0;\n";
}

std::string repeatText(const std::string& text, unsigned count) {
  std::string result;
  for (unsigned i = 0; i < count; ++i) result += text;
  return result;
}

}  // namespace warplint::test
