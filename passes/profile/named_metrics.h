// The metrics that reports show, each with the name under which it is reported.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "passes/profile/counts.h"

namespace warplint::profile {

struct NamedMetric {
  using Number = std::variant<uint64_t, double>;

  std::string name;
  Number value;
  ir::Uncertainty uncertainty;

  NamedMetric(std::string name, ir::Count count)
      : name(std::move(name)), value(count.value), uncertainty(count.uncertainty) {}
  NamedMetric(std::string name, ir::Ratio ratio)
      : name(std::move(name)), value(ratio.value), uncertainty(ratio.uncertainty) {}

  [[nodiscard]] bool isExactlyZero() const {
    return !uncertainty && std::visit([](auto number) { return number == 0; }, value);
  }
};

/// Returns the counts of an instruction, a line or a kernel, and the metrics derived from them. The
/// names and their order are always the same.
std::vector<NamedMetric> getNamedMetrics(const Counts& counts);

/// Returns the average cost of one request, which can be known even if the number of requests is
/// unknown.
std::vector<NamedMetric> getCostsPerRequest(const InstructionCounts& counts);
ir::Ratio computeCostPerRequest(const InstructionCounts& counts, memory::MemoryCounter counter);

}  // namespace warplint::profile
