#include "runtime/collector/library.h"

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>

namespace warplint::collector {
namespace {

void* openLibrary(const char* path, const char* cause) {
  void* handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) throw CollectorException(cause, dlerror());
  return handle;
}

void* getDriverHandle() {
  static void* const handle = openLibrary("libcuda.so.1", measurement::cause::kNoDriver);
  return handle;
}

/// Reuses an already loaded CUPTI, because two copies in one process would conflict in the driver.
void* getCuptiHandle() {
  static void* const handle = [] {
    if (void* loadedHandle = dlopen(measurement::protocol::kCuptiLibrary, RTLD_NOW | RTLD_NOLOAD))
      return loadedHandle;
    const char* path = std::getenv(measurement::protocol::kCuptiVariable);
    return openLibrary(path != nullptr ? path : measurement::protocol::kCuptiLibrary,
                       measurement::cause::kNoCupti);
  }();
  return handle;
}

}  // namespace

void loadCuptiDependency(const char* name) {
  Dl_info cuptiInfo{};
  if (dladdr(findFunction(Library::Cupti, "cuptiGetVersion"), &cuptiInfo) != 0)
    dlopen(std::filesystem::path(cuptiInfo.dli_fname).replace_filename(name).c_str(), RTLD_NOW);
}

measurement::MeasurementError CollectorException::getError() const {
  const std::string text = what();
  return {text.substr(0, text.find('\t')), text.substr(text.find('\t') + 1)};
}

void* findFunction(Library library, const char* name) {
  void* address = dlsym(library == Library::Driver ? getDriverHandle() : getCuptiHandle(), name);
  if (address == nullptr) throw CollectorException(measurement::cause::kMissingFunction, name);
  return address;
}

std::string getErrorName(CUresult result) {
  // The toolkit's driver stub does not implement `cuGetErrorName`.
  if (result == CUDA_ERROR_STUB_LIBRARY) return "CUDA_ERROR_STUB_LIBRARY";
  const char* text = nullptr;
  DRIVER(cuGetErrorName).unchecked(result, &text);
  return text != nullptr ? text : "CUDA error " + std::to_string(result);
}

std::string getErrorName(CUptiResult result) {
  const char* text = nullptr;
  CUPTI(cuptiGetResultString).unchecked(result, &text);
  return text != nullptr ? text : "CUPTI error " + std::to_string(result);
}

}  // namespace warplint::collector
