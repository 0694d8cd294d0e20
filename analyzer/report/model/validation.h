// The model of the report of `validate`.
#pragma once

#include "analyzer/report/model/analysis.h"

namespace warplint::report::model {

struct MetricCheck {
  Nullable<Number> predicted{};
  Reliability reliability{};
  Nullable<Number> measured{};
  measurement::CheckStatus status{};
  std::optional<std::string> missingReason{};

  static constexpr RecordType kType{"MetricCheck", "A prediction compared with a measurement."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("predicted", self.predicted, "The prediction, or null if the basis is `unknown`.");
    fields.embed(self.reliability);
    fields.add("measured", self.measured, "The measured value, or null if there is none.");
    fields.add("verdict", self.status,
               "The result. `filled` means that the prediction is unknown and the measurement "
               "replaces it.");
    fields.add("reason", self.missingReason, "Why `measured` is null.");
  }
};

struct CountChecks {
  Map<MetricCheck> counts{};
  std::optional<Map<uint64_t>> samples{};

  static constexpr RecordType kType{
      "CountChecks",
      "The checks of a set of instructions. A count is absent if it is predicted to be exactly "
      "zero and no other value was measured."};
  static void declareFields(auto& self, auto& fields) {
    fields.embed(self.counts, kCountKeys);
    fields.add("samples", self.samples, "Measured PC samples, by stall reason.");
  }
};

struct LineChecks {
  Location location{};
  CountChecks checks{};

  static constexpr RecordType kType{"LineChecks", "The checks of one line of user code."};
  static void declareFields(auto& self, auto& fields) {
    fields.embed(self.location);
    fields.embed(self.checks);
  }
};

struct InstructionChecks {
  uint32_t offset = 0;
  std::string text{};
  std::optional<Location> location{};
  CountChecks checks{};

  static constexpr RecordType kType{"InstructionChecks", "The checks of one instruction."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("offset", self.offset, "The byte offset.");
    fields.add("text", self.text, "The assembly text.");
    fields.embed(self.location);
    fields.embed(self.checks);
  }
};

struct Comparison {
  Map<MetricCheck> metrics{};
  CountChecks totals{};
  std::vector<LineChecks> lines{};
  Sequence<InstructionChecks> instructions{};

  static constexpr RecordType kType{"Comparison", "The checks of one launch."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("metrics", self.metrics, "The checks of the metrics, under Nsight Compute's names.");
    fields.add("totals", self.totals, "The checks of the sums over all instructions.");
    fields.add("lines", self.lines, "The checks by source line.");
    fields.add("instructions", self.instructions, "The checks by instruction.");
  }
};

struct ValidatedLaunch {
  LaunchShape shape{};
  std::string arguments{};
  uint64_t launchCount = 0;
  Nullable<double> nanoseconds{};
  uint64_t pooledLaunchCount = 0;
  Map<std::string> missingReasons{};
  std::optional<Comparison> comparison{};

  static constexpr RecordType kType{
      "ValidatedLaunch",
      "One measured launch configuration. The checks are absent if it could not be predicted."};
  static void declareFields(auto& self, auto& fields) {
    fields.embed(self.shape);
    fields.add("arguments", self.arguments, "The argument bytes, in hexadecimal.");
    fields.add("times", self.launchCount, "How often the program made this launch.");
    fields.add("duration", self.nanoseconds,
               "The measured duration in nanoseconds, or null if there is none.");
    fields.add("counted_with", self.pooledLaunchCount,
               "The number of other launches that were counted together with this one.");
    fields.add("unmeasured", self.missingReasons, "By collector, why it has no data.");
    fields.embed(self.comparison);
  }
};

struct ValidatedKernel {
  std::string symbol{};
  std::string demangledName{};
  std::string gpu{};
  uint64_t launchCount = 0;
  std::optional<std::string> architecture{};
  std::optional<std::string> error{};
  Sequence<ValidatedLaunch> launches{};

  static constexpr RecordType kType{"ValidatedKernel", "One measured kernel."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("name", self.symbol, "The kernel's symbol.");
    fields.add("demangled", self.demangledName, "The demangled symbol.");
    fields.add("gpu", self.gpu, "The GPU that ran it.");
    fields.add("times", self.launchCount, "How often the program launched it.");
    fields.add("arch", self.architecture, "The target, if the kernel's code could be loaded.");
    fields.add("error", self.error, "Why the kernel could not be predicted.");
    fields.add("launches", self.launches, "The distinct launch configurations.");
  }
};

struct CheckSummary {
  uint64_t confirmedCount = 0;
  uint64_t refutedCount = 0;
  uint64_t filledCount = 0;
  uint64_t unmeasuredCount = 0;
  uint64_t exactConfirmedCount = 0;
  uint64_t exactRefutedCount = 0;

  static constexpr RecordType kType{
      "CheckSummary", "The number of instruction and metric checks with each verdict."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("confirmed", self.confirmedCount,
               "Predictions within the tolerance of their basis.");
    fields.add("refuted", self.refutedCount, "Predictions outside the tolerance of their basis.");
    fields.add("filled", self.filledCount, "Unknown predictions that have a measurement.");
    fields.add("unmeasured", self.unmeasuredCount, "Predictions that have no measurement.");
    fields.add("exact_confirmed", self.exactConfirmedCount,
               "Confirmed predictions with the basis `exact`.");
    fields.add("exact_refuted", self.exactRefutedCount,
               "Refuted predictions with the basis `exact`. Each is a bug in warplint.");
  }
};

struct ValidateReport {
  Version version{};
  CheckSummary summary{};
  std::vector<ValidatedKernel> kernels{};
  StringList errors{};

  static constexpr RecordType kType{"ValidateReport",
                                    "The report of `warplint validate --format json`."};
  static void declareFields(auto& self, auto& fields) {
    Version::declareField(self.version, fields);
    fields.add("summary", self.summary, "Totals over all kernels.");
    fields.add("kernels", self.kernels, "The measured kernels.");
    fields.add("errors", self.errors, "Failures that make the validation incomplete.");
  }
};

}  // namespace warplint::report::model
