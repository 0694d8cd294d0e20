// Derives the JSON Schema of all reports from the report model.
#pragma once

#include <string>

namespace warplint::report::model {

/// Returns the text of docs/report.schema.json.
std::string generateJsonSchema();

}  // namespace warplint::report::model
