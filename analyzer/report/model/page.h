// The model of the data that is embedded in the HTML report. The page's script is embedded with it,
// so these records can change in any release.
#pragma once

#include "analyzer/report/model/findings.h"
#include "analyzer/report/model/validation.h"

namespace warplint::report::model {

struct PageRow {
  std::string name{};
  std::string label{};
  Nullable<double> nanoseconds{};
  std::string bound{};
  bool isLaunchInferred = false;
  Nullable<double> sectorRatio{};
  Nullable<double> wavefrontRatio{};
  Nullable<double> registerCount{};
  double occupancyPercent = 0;
  uint64_t warningCount = 0;

  static constexpr RecordType kType{
      "PageRow", "Internal to the HTML page: one row of the kernel table. Null means unknown."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("name", self.name, "The demangled symbol.");
    fields.add("label", self.label, "Distinguishes kernels that have the same name.");
    fields.add("nanoseconds", self.nanoseconds, "The predicted time.");
    fields.add("bound", self.bound, "The kind of limit, or empty if the time is unknown.");
    fields.add("guessed", self.isLaunchInferred,
               "Whether the grid, the block or an argument was inferred.");
    fields.add("sectors", self.sectorRatio,
               "Global sectors divided by the ideal; 0 without such traffic.");
    fields.add("wavefronts", self.wavefrontRatio,
               "Shared wavefronts divided by the ideal; 0 without such traffic.");
    fields.add("registers", self.registerCount, "Registers per thread.");
    fields.add("occupancy", self.occupancyPercent, "Theoretical occupancy in percent.");
    fields.add("warnings", self.warningCount, "The number of warnings.");
  }
};

using OccupancyCurve = std::vector<std::array<double, 2>>;

struct PageCurves {
  OccupancyCurve registers{};
  OccupancyCurve threads{};
  OccupancyCurve shared{};

  static constexpr RecordType kType{
      "PageCurves", "Internal to the HTML page: curves of [value, occupancy percent] points."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("registers", self.registers, "Varies the registers per thread.");
    fields.add("threads", self.threads, "Varies the threads per block.");
    fields.add("shared", self.shared, "Varies the shared memory bytes per block.");
  }
};

struct PageKernel {
  Analysis analysis{};
  std::vector<std::array<std::string, 2>> sourceKeys{};
  std::vector<Finding> findings{};
  std::optional<PageCurves> curves{};
  std::optional<ValidatedLaunch> measured{};

  static constexpr RecordType kType{"PageKernel",
                                    "Internal to the HTML page: the data of one kernel."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("analysis", self.analysis, "The predictions.");
    fields.add("sources", self.sourceKeys,
               "Pairs of a file's path and the `key` of its PageSource.");
    fields.add("findings", self.findings, "The kernel's findings.");
    fields.add("curves", self.curves, "Absent for PTX and for a kernel of a saved report.");
    fields.add("measured", self.measured, "The measurements, in the report of `validate`.");
  }
};

struct PageFunction {
  std::string name{};
  uint32_t firstLine = 0;
  uint32_t lastLine = 0;

  static constexpr RecordType kType{"PageFunction",
                                    "Internal to the HTML page: a function definition."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("name", self.name, "The function's name.");
    fields.add("first", self.firstLine, "Its first line.");
    fields.add("last", self.lastLine, "Its last line.");
  }
};

struct PageSource {
  std::string key{};
  Nullable<std::string> text{};
  bool isStale = false;
  std::vector<PageFunction> functions{};

  static constexpr RecordType kType{"PageSource", "Internal to the HTML page: one source file."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("key", self.key, "A hash of the path and the text.");
    fields.add("text", self.text, "The text, or null if the file was not found.");
    fields.add("changed", self.isStale, "Whether the file changed after it was compiled.");
    fields.add("functions", self.functions, "The functions that it defines.");
  }
};

struct PageErrors {
  StringList errors{};

  static constexpr RecordType kType{"PageErrors",
                                    "Internal to the HTML page: the errors of the run."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("errors", self.errors, "Failures that make the report incomplete.");
  }
};

}  // namespace warplint::report::model
