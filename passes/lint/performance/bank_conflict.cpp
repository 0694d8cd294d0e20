// Rule bank-conflict. Shared memory serves one word per cycle from each of its 32 banks, so lanes
// that access different words of one bank are serialized. Data-dependent conflicts, as in a lookup
// table or a shared histogram, are not reported unless each lane stays within a private address
// range, in which case the layout is the cause.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "passes/lint/access_patterns.h"
#include "passes/lint/rules.h"
#include "passes/lint/shared_banks.h"

namespace warplint::lint {

using memory::MemoryCounter;

namespace {

bool hasDisjointLaneRanges(const LintContext& context, const InstructionList& statement) {
  std::array<std::pair<uint64_t, uint64_t>, memory::kWarpSize> ranges;
  ranges.fill({~uint64_t{0}, 0});
  size_t requestCount = 0;
  for (const uint32_t index : statement)
    for (const SampledRequest& request : context.samples.getInstructionSamples(index).requests) {
      if (request.warpIndex != 0 || request.addresses.size() != memory::kWarpSize) continue;
      ++requestCount;
      for (auto [range, address] : llvm::zip(ranges, request.addresses))
        range = {std::min(range.first, address), std::max(range.second, address)};
    }
  return requestCount > 0 && std::ranges::adjacent_find(ranges, [](const auto& a, const auto& b) {
                               return a.second >= b.first;
                             }) == ranges.end();
}

void addBankDiagram(const LintContext& context, Finding& finding) {
  const uint32_t firstIndex = finding.instructions.front();
  const ir::MemoryAccess& access = context.getAccess(firstIndex);
  const SampledRequest* worstRequest = nullptr;
  unsigned maxConflictCount = 0;
  for (const SampledRequest& request : context.samples.getInstructionSamples(firstIndex).requests)
    if (const unsigned conflictCount = memory::computeRequestCost(
            access, ir::MemorySpace::Shared, request.getLanePattern(),
            request.addresses.front() % memory::kCostPeriod)[MemoryCounter::BankConflicts];
        request.space == ir::MemorySpace::Shared && conflictCount > maxConflictCount)
      std::tie(worstRequest, maxConflictCount) = std::pair(&request, conflictCount);
  if (worstRequest != nullptr)
    llvm::append_range(finding.evidence, formatBankDiagram(*worstRequest, access));
}

/// Groups the statements that have the same lane pattern and overlapping address ranges, because
/// they share a root cause.
std::vector<InstructionList> groupByCause(const LintContext& context,
                                          const InstructionList& accesses) {
  struct Cause {
    std::string pattern;
    uint64_t minAddress = ~uint64_t{0};
    uint64_t maxAddress = 0;
  };
  std::vector<Cause> causes;
  std::vector<InstructionList> groups;
  for (const InstructionList& statement : context.groupByStatement(accesses)) {
    Cause cause{formatLanePattern(context, statement.front(), ir::MemorySpace::Shared)};
    for (const uint32_t index : statement)
      for (const SampledRequest& request : context.samples.getInstructionSamples(index).requests) {
        cause.minAddress = std::min(cause.minAddress, std::ranges::min(request.addresses));
        cause.maxAddress = std::max(cause.maxAddress, std::ranges::max(request.addresses));
      }
    const auto matchingCause = llvm::find_if(causes, [&](const Cause& other) {
      return other.pattern == cause.pattern && other.minAddress <= cause.maxAddress &&
             cause.minAddress <= other.maxAddress;
    });
    if (matchingCause != causes.end() &&
        !isPatternDataDependent(context.profile.instructions[statement.front()])) {
      llvm::append_range(groups[static_cast<size_t>(matchingCause - causes.begin())], statement);
      continue;
    }
    causes.push_back(std::move(cause));
    groups.push_back(statement);
  }
  return groups;
}

void checkBankConflict(const LintContext& context, std::vector<Finding>& findings) {
  // Atomics whose lanes share an address belong to atomic-contention. The cost of an asynchronous
  // copy is unverified.
  const InstructionList accesses =
      context.selectAccesses([&](uint32_t index, const ir::MemoryAccess& access) {
        return context.sumCounter({index}, MemoryCounter::BankConflicts) > 0 &&
               !ir::copiesToShared(access) &&
               (!ir::isAtomic(access) ||
                context.samples.getInstructionSamples(index).getMeanMultiplicity() < 2);
      });
  for (const InstructionList& statement : groupByCause(context, accesses)) {
    Finding finding = context.makeFinding(statement, MemoryCounter::HardwareWavefronts);
    const uint32_t firstIndex = finding.instructions.front();
    const bool isDataDependent = isPatternDataDependent(context.profile.instructions[firstIndex]);
    if (isDataDependent && !hasDisjointLaneRanges(context, statement)) continue;
    finding.costChange = makeConflictFreeChange(context, statement);
    finding.idealCost = finding.cost - context.sumCounter(statement, MemoryCounter::BankConflicts);
    const double requestCount = context.sumCounter(statement, MemoryCounter::SharedRequests);
    const ir::MemoryAccess& access = context.getAccess(firstIndex);
    finding.message = llvm::formatv(
        "this shared {0} of {1} B takes {2} wavefronts per request, where {3} would suffice",
        formatAccessKind(access), access.bytes, formatRounded(finding.cost / requestCount),
        formatRounded(finding.idealCost / requestCount));
    finding.evidence = {isDataDependent
                            ? "lanes: each in a private range, at a data-dependent index"
                            : "lanes: " +
                                  formatLanePattern(context, firstIndex, ir::MemorySpace::Shared)};
    addBankDiagram(context, finding);
    if (isDataDependent)
      finding.suggestion =
          "interleave the per-thread arrays, so that each lane uses one bank: array[index][thread]";
    if (context.isInLibrary(firstIndex) && !ir::isAtomic(access))
      finding.downgradeReason = "a library defines the layout";
    findings.push_back(std::move(finding));
  }
}

}  // namespace

constexpr Rule kBankConflictRule{
    .name = "bank-conflict",
    .runCheck = checkBankConflict,
    .suggestion = "pad the array's rows, or let adjacent lanes access adjacent words",
};

}  // namespace warplint::lint
