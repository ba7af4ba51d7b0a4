#include "homework/grader/machine.h"

#include "homework/grader/confinement.h"

namespace homework {

Sandbox own_sandbox(const Options& options) {
  Sandbox sandbox = sandbox_around(options.readable, {options.submissions, options.output});
  sandbox.confined = !options.unconfined && obstacle_to_confinement().empty();
  return sandbox;
}

Sandbox class_sandbox(const Options& options) {
  Sandbox sandbox = own_sandbox(options);
  sandbox.hides_environment = true;
  sandbox.user = options.user;
  if (sandbox.confined || options.unconfined || !sandbox.user.empty()) return sandbox;
  throw RunError("this machine cannot confine the submissions: " + obstacle_to_confinement() +
                 ".\nThey could read the key, change your files and use the network. To grade them "
                 "all the same,\nfrom an account that holds nothing else, add UNCONFINED=1.");
}

Gpu find_gpu(const Sandbox& sandbox) {
  if (!can_build(STARTER, Target::gpu)) return {false, "there is no nvcc"};
  const Built probe = build("homework/driver/no_solution.cpp", Target::gpu);
  if (probe.program.empty()) throw RunError("the driver cannot be built: " + probe.reason);
  Gpu gpu = Runner(sandbox, 0, false).find_gpu(probe);
  if (gpu.usable || !sandbox.confined || !Runner(Sandbox(), 0, false).find_gpu(probe).usable)
    return gpu;
  throw RunError("a confined program cannot use this machine's GPU: " + gpu.description + ".\n" +
                 CONFINEMENT_ADVICE);
}

void Control::require_sound_machine(int n) {
  constexpr double SECONDS = 300;
  const std::lock_guard lock(mutex_);
  require_room_in();
  if (starter_.program.empty()) starter_ = build(STARTER, target_);
  if (starter_.program.empty())
    throw RunError("this machine cannot build even the starter: " + starter_.reason);
  const Run run = runner_.run(starter_, n, SECONDS);
  if (!run.gpu.usable) throw RunError("the GPU is no longer usable: " + run.gpu.description + ".");
  if (run.right()) return;
  throw RunError("even the starter fails on this machine: " + run.reason +
                 (sandbox_.confined ? "\n" + std::string(CONFINEMENT_ADVICE) : ""));
}

}  // namespace homework
