#include "runtime/collector/launch_lock.h"

namespace warplint::collector {

LaunchLock::MutexLock LaunchLock::waitForAccess() {
  MutexLock lock(mutex_);
  while (exclusive_ && !timedOut_) {
    const uint64_t awaitedGeneration = generation_;
    if (stateChanged_.wait_for(lock, timeout_, [&] {
          return !exclusive_ || timedOut_ || generation_ != awaitedGeneration;
        }))
      continue;
    timedOut_ = true;
    stateChanged_.notify_all();
  }
  return lock;
}

void LaunchLock::releaseShared() {
  const MutexLock lock(mutex_);
  if (--sharedCount_ == 0) stateChanged_.notify_all();
}

bool LaunchLock::acquireExclusive(MutexLock& lock) {
  exclusive_ = true;
  ++generation_;
  if (stateChanged_.wait_for(lock, timeout_, [&] { return sharedCount_ == 0; })) return true;
  releaseExclusive(lock);
  return false;
}

void LaunchLock::releaseExclusive(const MutexLock& /*lock*/) {
  exclusive_ = timedOut_ = false;
  stateChanged_.notify_all();
}

}  // namespace warplint::collector
