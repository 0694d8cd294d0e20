#pragma once

#include "runtime/collector/journal.h"
#include "runtime/collector/library.h"

namespace warplint::collector {

/// Returns the journal record that describes `device`.
inline RecordBuffer makeDeviceRecord(CUdevice device) {
  const auto getAttribute = [&](CUdevice_attribute attribute) {
    int value = 0;
    DRIVER(cuDeviceGetAttribute)(&value, attribute, device);
    return value;
  };
  std::array<char, 256> name{};
  DRIVER(cuDeviceGetName)(name.data(), static_cast<int>(name.size() - 1), device);
  return RecordBuffer().addRecord(measurement::protocol::kDevice, device, name.data(),
                                  10 * getAttribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                                      getAttribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
                                  getAttribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT));
}

}  // namespace warplint::collector
