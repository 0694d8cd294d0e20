// Thread-safe lazy initialization.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>

namespace warplint::flow {

/// A value that is computed on first use. Reading a computed value takes no lock.
template <class T>
class Lazy {
 public:
  /// Returns the value, calling `computeValue` if this is the first use. Concurrent callers wait
  /// for that call. If it throws, the next caller retries.
  template <class Function>
  const T& getOrCompute(const Function& computeValue) const {
    if (const T* value = published_.load(std::memory_order_acquire)) return *value;
    const std::lock_guard lock(mutex_);
    if (!value_) {
      value_ = std::make_unique<const T>(computeValue());
      published_.store(value_.get(), std::memory_order_release);
    }
    return *value_;
  }

 private:
  /// Guards `value_`.
  mutable std::mutex mutex_;
  mutable std::unique_ptr<const T> value_;
  mutable std::atomic<const T*> published_ = nullptr;
};

}  // namespace warplint::flow
