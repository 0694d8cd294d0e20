// A shared/exclusive lock with a timeout. It gives a measured launch exclusive use of the GPU
// without deadlocking the program.
//
// A measured launch holds the lock exclusively, and launches on other threads wait. The measured
// kernel may itself be waiting for one of those launches, so no thread waits longer than the
// timeout. After a timeout, all launches proceed without waiting until the measurement ends.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>

namespace warplint::collector {

class LaunchLock {
 public:
  using MutexLock = std::unique_lock<std::mutex>;

  explicit LaunchLock(std::chrono::milliseconds timeout) : timeout_(timeout) {}

  [[nodiscard]] std::chrono::milliseconds getTimeout() const { return timeout_; }

  /// Blocks until there is no exclusive holder or the wait has timed out. The returned mutex lock
  /// also guards all other state that launches share.
  MutexLock waitForAccess();
  MutexLock lockMutex() { return MutexLock(mutex_); }
  [[nodiscard]] bool isExclusive(const MutexLock& /*lock*/) const { return exclusive_; }
  [[nodiscard]] bool hasTimedOut(const MutexLock& /*lock*/) const { return timedOut_; }

  /// A launch call that is not measured holds the lock in shared mode.
  void acquireShared(const MutexLock& /*lock*/) { ++sharedCount_; }
  void releaseShared();

  /// Waits for all shared holders to release the lock. On timeout, returns false without holding
  /// it.
  bool acquireExclusive(MutexLock& lock);
  void releaseExclusive(const MutexLock& lock);

 private:
  std::chrono::milliseconds timeout_;
  std::mutex mutex_;
  std::condition_variable stateChanged_;
  unsigned sharedCount_ = 0;
  bool exclusive_ = false;
  bool timedOut_ = false;
  /// Incremented by each `acquireExclusive`, so that waiters can distinguish consecutive
  /// measurements.
  uint64_t generation_ = 0;
};

}  // namespace warplint::collector
