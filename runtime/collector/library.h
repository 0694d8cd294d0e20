// Calls into the CUDA driver and CUPTI. Both are loaded with dlopen, so that a missing library is a
// reportable error and a program that ships its own CUPTI keeps using it.
//
//   DRIVER(cuFuncGetName)(&name, function);                // throws a `CollectorException`
//   DRIVER(cuEventQuery).unchecked(event) == CUDA_SUCCESS  // returns the error code
#pragma once

#include <cuda.h>
#include <cupti_result.h>

#include <stdexcept>

#include "runtime/measurement/protocol.h"

namespace warplint::collector {

static_assert(CUDA_VERSION / 1000 == measurement::protocol::kCudaMajor,
              "the collector needs CUDA 13's headers");

class CollectorException : public std::runtime_error {
 public:
  explicit CollectorException(const std::string& cause, const std::string& detail = "")
      : std::runtime_error(cause + '\t' + detail) {}

  [[nodiscard]] measurement::MeasurementError getError() const;
};

enum class Library : uint8_t { Driver, Cupti };

/// Throws a `CollectorException` if `library` or its function `name` is missing.
void* findFunction(Library library, const char* name);

/// Loads the library `name` from CUPTI's directory. CUPTI opens its dependencies by file name only,
/// and does not find them if its directory is not on the loader's search path.
void loadCuptiDependency(const char* name);

std::string getErrorName(CUresult result);
std::string getErrorName(CUptiResult result);

/// A driver or CUPTI function. `operator()` throws on failure; `unchecked` returns the error code.
template <class Function>
struct CheckedFunction {
  Function* unchecked;
  const char* name;

  template <class... Arguments>
  void operator()(Arguments... arguments) const {
    if (const auto result = unchecked(arguments...); result != 0)
      throw CollectorException(getErrorName(result), name);
  }
};

}  // namespace warplint::collector

// DRIVER and CUPTI expand their argument first, so cuda.h's macros have already replaced `function`
// with its versioned name when it is stringified here.
#define WARPLINT_CALL(library, function)                                                \
  ([] {                                                                                 \
    static void* const address = warplint::collector::findFunction(library, #function); \
    return warplint::collector::CheckedFunction<decltype(function)>{                    \
        reinterpret_cast<decltype(function)*>(address), #function};                     \
  }())
#define DRIVER(function) WARPLINT_CALL(warplint::collector::Library::Driver, function)
#define CUPTI(function) WARPLINT_CALL(warplint::collector::Library::Cupti, function)

/// Creates a CUPTI parameter struct that is zeroed except for `structSize`.
#define CUPTI_PARAMETERS(Type)                  \
  ([] {                                         \
    Type parameters{};                          \
    parameters.structSize = Type##_STRUCT_SIZE; \
    return parameters;                          \
  }())
