// Rule uncoalesced-global. When lane addresses are far apart, L1 looks up one cache line per lane
// and fetches sectors that are mostly unused. Data-dependent gathers are not reported: their cost
// comes from the data, and no change of indexing fixes it.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "passes/lint/access_patterns.h"
#include "passes/lint/rules.h"

namespace warplint::lint {

using memory::MemoryCounter;

namespace {

/// Whether `b` equals `a` with every lane advanced by the same step, where the step is smaller than
/// a cache line and than the distance between some adjacent lanes.
bool isShiftedRequest(const SampledRequest& a, const SampledRequest& b) {
  if (a.lanes != b.lanes || a.space != b.space || a.addresses.size() < 2) return false;
  const uint64_t step = b.addresses.front() - a.addresses.front();
  const auto isGapLargerThanStep = [&](uint64_t address, uint64_t nextAddress) {
    return std::max(address, nextAddress) - std::min(address, nextAddress) > step;
  };
  return step != 0 && step < memory::kCostPeriod &&
         std::ranges::adjacent_find(a.addresses, isGapLargerThanStep) != a.addresses.end() &&
         llvm::all_of(
             llvm::zip(a.addresses, b.addresses),
             [&](const auto& pair) { return std::get<1>(pair) - std::get<0>(pair) == step; });
}

/// The axis along which addresses are contiguous, given that they are not contiguous across lanes.
/// `RowUniformIteration` is `Iteration` in a block with several rows (threadIdx.y) that all access
/// the same addresses.
enum class ContiguousAxis : uint8_t { None, Block, Warp, Iteration, RowUniformIteration };

bool isUniformAcrossRows(const LintContext& context, uint32_t index) {
  const ir::Dim3& block = context.profile.launch.block;
  const std::vector<SampledRequest>& requests =
      context.samples.getInstructionSamples(index).requests;
  const auto otherWarpRequest = llvm::find_if(requests, [&](const SampledRequest& request) {
    return request.warpIndex != requests.front().warpIndex &&
           request.blockIndex == requests.front().blockIndex;
  });
  return block[0] <= memory::kWarpSize && block[1] > 1 && otherWarpRequest != requests.end() &&
         otherWarpRequest->addresses == requests.front().addresses;
}

/// Returns the innermost contiguous axis, up to `maxAxis`.
ContiguousAxis findContiguousAxis(const LintContext& context, const InstructionList& statement,
                                  ContiguousAxis maxAxis = ContiguousAxis::Iteration) {
  constexpr size_t kMaxUnrolledCopies = 8;
  ContiguousAxis result = ContiguousAxis::None;
  const auto copies = llvm::ArrayRef(statement).take_front(kMaxUnrolledCopies);
  for (const uint32_t firstIndex : copies)
    for (const SampledRequest& a :
         llvm::ArrayRef(context.samples.getInstructionSamples(firstIndex).requests).take_front(2))
      for (const uint32_t secondIndex : copies)
        for (const SampledRequest& b : context.samples.getInstructionSamples(secondIndex).requests)
          if ((maxAxis == ContiguousAxis::Iteration || a.warpIndex != b.warpIndex) &&
              (isShiftedRequest(a, b) || isShiftedRequest(b, a)))
            result = std::max(result, a.warpIndex == b.warpIndex     ? ContiguousAxis::Iteration
                                      : a.blockIndex == b.blockIndex ? ContiguousAxis::Warp
                                                                     : ContiguousAxis::Block);
  return result == ContiguousAxis::Iteration && isUniformAcrossRows(context, statement.front())
             ? ContiguousAxis::RowUniformIteration
             : result;
}

/// Returns "" if the suggestion of the rule applies.
const char* getSuggestion(ContiguousAxis axis) {
  switch (axis) {
    case ContiguousAxis::RowUniformIteration:
      return "threadIdx.x selects the address range, and threadIdx.y does not change it; swap the "
             "two, so that "
             "a warp's lanes share one address, or stage the ranges through shared memory";
    case ContiguousAxis::Iteration:
      return "each thread iterates over its own contiguous range; let the lanes of a warp access "
             "adjacent "
             "elements and stride by the warp or block size, or stage the range through shared "
             "memory";
    case ContiguousAxis::Warp:
      return "adjacent addresses belong to different warps; swap the indices so that threadIdx.x "
             "moves along them, or transpose through shared memory";
    case ContiguousAxis::Block:
      return "adjacent addresses belong to different blocks; swap the indices so that threadIdx.x "
             "moves along them, or transpose through shared memory";
    case ContiguousAxis::None: break;
  }
  return "";
}

/// Whether the stride could come from an inferred argument. The real value of such an argument may
/// be 1, unless another index already has unit stride.
bool isStridePossiblyInferred(const LintContext& context, uint32_t index) {
  const memory::LanePattern& pattern = context.profile.instructions[index].shapes.front().pattern;
  return llvm::any_of(context.profile.launch.inferredArguments,
                      [&](const ir::InferredArgument& argument) {
                        int64_t value = 0;
                        return !llvm::StringRef(argument.value).getAsInteger(10, value) &&
                               value > 1 && getByteSpan(pattern) >= value;
                      });
}

/// Whether most of the memory between the lanes' addresses appears never to be accessed.
bool hasUnusedGaps(const LintContext& context, const InstructionList& group) {
  constexpr double kMinSparsity = 8;
  const auto spanBytes = static_cast<double>(
      getByteSpan(context.profile.instructions[group.front()].shapes.front().pattern));
  const double bytesPerThread = context.countExecutions(group) / context.countExecutions({0}) *
                                context.getAccess(group.front()).bytes;
  return kMinSparsity * bytesPerThread * (memory::kWarpSize - 1) < spanBytes &&
         findContiguousAxis(context, group, ContiguousAxis::Warp) == ContiguousAxis::None;
}

/// Whether each thread accesses at most 16 bytes, once, such as a table entry that is read byte by
/// byte.
bool isSingleShortRange(const LintContext& context, const InstructionList& group) {
  unsigned bytes = 0;
  for (const uint32_t index : group) bytes += context.getAccess(index).bytes;
  return bytes <= kMaxAccessBytes &&
         context.countExecutions({group.front()}) <= context.countExecutions({0});
}

Finding makeUncoalescedFinding(const LintContext& context, const InstructionList& group,
                               ContiguousAxis axis) {
  Finding finding = context.makeFinding(group, MemoryCounter::Sectors);
  finding.idealCost = context.sumCounter(group, MemoryCounter::SectorsIdeal);
  timing::CostChange& change = finding.costChange.emplace();
  for (const uint32_t index : group) {
    const auto getCount = [&](MemoryCounter counter) {
      return context.sumCounter({index}, counter);
    };
    const double idealLineCount = std::max(getCount(MemoryCounter::SectorsIdeal) / 4,
                                           getCount(MemoryCounter::GlobalRequests));
    change.costScales[index] = {
        .l1 = static_cast<float>(idealLineCount /
                                 std::max(getCount(MemoryCounter::TagRequests), idealLineCount)),
        .sectors = static_cast<float>(getCount(MemoryCounter::SectorsIdeal) /
                                      getCount(MemoryCounter::Sectors))};
  }
  const uint32_t firstIndex = finding.instructions.front();
  const ir::MemoryAccess& access = context.getAccess(firstIndex);
  const double requestCount = context.sumCounter(group, MemoryCounter::GlobalRequests);
  const bool isDataDependent = isPatternDataDependent(context.profile.instructions[firstIndex]);
  finding.message = llvm::formatv(
      "this {0} of {1} B touches {2} sectors per request, where {3} would suffice",
      formatAccessKind(access), access.bytes, formatRounded(finding.cost / requestCount),
      formatRounded(finding.idealCost / requestCount));
  finding.evidence = {isDataDependent
                          ? "lanes: each starts at a data-dependent index and advances by one"
                          : "lanes: " +
                                formatLanePattern(context, firstIndex, ir::MemorySpace::Global)};
  finding.suggestion =
      isDataDependent && isSingleShortRange(context, group)
          ? "each thread's range is short; transfer it with one wider access, through an "
            "aligned pointer, and extract its elements from registers"
          : getSuggestion(axis);
  if (isDataDependent || !isStridePossiblyInferred(context, firstIndex)) return finding;
  if (axis == ContiguousAxis::None)
    finding.downgradeReason = "the stride may be an argument that is really 1";
  else if (axis == ContiguousAxis::Iteration && hasUnusedGaps(context, finding.instructions))
    finding.downgradeReason =
        "the stride may be an argument that is really as short as a thread's range";
  return finding;
}

void checkUncoalescedGlobal(const LintContext& context, std::vector<Finding>& findings) {
  const InstructionList stridedAccesses =
      context.selectAccesses([&](uint32_t index, const ir::MemoryAccess&) {
        const double sectorCount = context.sumCounter({index}, MemoryCounter::Sectors);
        // If vector accesses would remove the waste, narrow-access reports it instead.
        return sectorCount > 0 &&
               sectorCount >= kWastefulStrideFactor *
                                  context.sumCounter({index}, MemoryCounter::SectorsIdeal) &&
               computeStrideFactor(context, index) >= kWastefulStrideFactor &&
               !isSplitVector(context, index);
      });
  // Statements with the same lane pattern share a root cause: the mapping of threads to data.
  std::map<std::pair<std::string, ContiguousAxis>, InstructionList> causes;
  for (const InstructionList& statement : context.groupByStatement(stridedAccesses)) {
    const ContiguousAxis axis = findContiguousAxis(context, statement);
    const uint32_t firstIndex =
        context.makeFinding(statement, MemoryCounter::Sectors).instructions.front();
    const bool isDataDependent = isPatternDataDependent(context.profile.instructions[firstIndex]);
    if (isDataDependent && axis < ContiguousAxis::Iteration) continue;
    llvm::append_range(
        causes[{
            isDataDependent ? "" : formatLanePattern(context, firstIndex, ir::MemorySpace::Global),
            axis}],
        statement);
  }
  for (const auto& [cause, group] : causes)
    findings.push_back(makeUncoalescedFinding(context, group, cause.second));
}

}  // namespace

constexpr Rule kUncoalescedGlobalRule{
    .name = "uncoalesced-global",
    .runCheck = checkUncoalescedGlobal,
    .suggestion =
        "lay the data out so that adjacent threads access adjacent elements, as a struct of arrays "
        "does",
};

}  // namespace warplint::lint
