// Converts the results of `check` and `diff` to the report model. saved_report.cpp converts back.
#pragma once

#include "analyzer/report/model/findings.h"

namespace warplint::report {

std::vector<model::Finding> makeFindingModels(const std::vector<diagnostics::Diagnostic>& findings);
model::DiffReport makeDiffModel(const check::DiffResult& diffResult);

}  // namespace warplint::report
