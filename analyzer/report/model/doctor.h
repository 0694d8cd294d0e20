// The model of the report of `doctor`.
#pragma once

#include "analyzer/report/model/enums.h"
#include "analyzer/report/model/fields.h"

namespace warplint::report::model {

struct HealthCheck {
  std::string component{};
  measure::HealthCheck::State state{};
  std::string cause{};
  std::string suggestion{};

  static constexpr RecordType kType{"HealthCheck", "The check of one component."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("subject", self.component, "The component, such as `nvcc`.");
    fields.add("state", self.state, "The result.");
    fields.add("finding", self.cause,
               "What was detected, what is wrong, or why the check could not run.");
    fields.add("cure", self.suggestion, "How to fix a problem; otherwise empty.");
  }
};

struct DoctorReport {
  Version version{};
  bool canPredict = false;
  bool canMeasure = false;
  std::vector<HealthCheck> checks{};

  static constexpr RecordType kType{"DoctorReport",
                                    "The report of `warplint doctor --format json`."};
  static void declareFields(auto& self, auto& fields) {
    Version::declareField(self.version, fields);
    fields.add("can_predict", self.canPredict,
               "Whether everything that prediction needs is working.");
    fields.add("can_measure", self.canMeasure,
               "Whether everything that measuring on a GPU needs is working.");
    fields.add("checks", self.checks, "One entry per component.");
  }
};

}  // namespace warplint::report::model
