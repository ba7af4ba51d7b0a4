// Shuts a process in, with what Linux offers any user: Landlock for files, and a seccomp filter
// for the network and for other processes. Both pass to all that it starts, and cannot be undone.
#pragma once

#include <string>
#include <vector>

namespace homework {

struct Confinement {
  // Files or whole folders.
  std::vector<std::string> writable, readable;
  // These can be read too, but for what is hidden among them: /usr/local may hold the lab itself.
  std::vector<std::string> system, hidden;
  // For a solution's own process. It gets the GPU, and cannot change a file's mode or owner.
  bool runs_solution = false;
};

// Why this kernel cannot confine a process, or nothing.
std::string obstacle_to_confinement();

// For the calling process, which must have one thread. Throws RunError.
void confine(const Confinement& confinement);

}  // namespace homework
