#include "passes/launch/prediction.h"

namespace warplint::launch {

profile::Profile predictProfile(const flow::KernelContext& context,
                                const PartialLaunch& partialLaunch, const arch::Gpu& gpu,
                                const interpreter::ExecutionOptions& options) {
  profile::Profile profile =
      profile::computeProfile(context, inferLaunch(context, partialLaunch), gpu, options);
  if (profile.launch.inferredArguments.empty() ||
      profile.status.outcome <= interpreter::RunOutcome::Trapped)
    return profile;
  // The inferred sizes make the kernel run too long, so retry with the smallest ones.
  profile::Profile minimalProfile = profile::computeProfile(
      context, inferMinimalLaunch(context, partialLaunch, profile.launch), gpu, options);
  return minimalProfile.status.isAborted() ? std::move(profile) : std::move(minimalProfile);
}

}  // namespace warplint::launch
