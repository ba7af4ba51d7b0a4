// The GPU's queues. Nothing runs until the host waits for it, and a wait runs only what CUDA says
// that it waits for. So a missing wait shows, and work that nothing orders is found side by side.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "src/emulator/include/emulator/runtime_types.h"
#include "src/emulator/runtime/footprint.h"
#include "src/emulator/runtime/host_watch.h"

namespace emulator::runtime {

struct Work {
  const void* code;
  const char* what;  // "launch"
  // Adds what it uses to the footprint, if it is given one. Empty for an event's mark.
  std::function<void(Footprint*)> run{};
  std::vector<Watch> watches{};  // what the host must leave alone meanwhile
  const void* fills = nullptr;   // the start of the array that a copy writes to
  bool is_kernel = false;
};

using Instant = std::chrono::steady_clock::time_point;

struct Queued : Work {
  int stream = 0;
  std::uint64_t number = 0;  // among all work, from 1
  std::vector<std::shared_ptr<Queued>> after{};
  std::map<int, std::uint64_t> follows{};  // for each stream, the last work that comes before it
  bool is_done = false;
  int polls = 0;
  Instant ends{};  // had it begun as soon as it could
};

// Each throws Refusal for a stream that does not exist.
std::shared_ptr<Queued> enqueue(cudaStream_t stream, const Work& work,
                                const std::shared_ptr<Queued>& awaited = nullptr);
// The last work that a wait for the stream would wait for.
std::vector<std::shared_ptr<Queued>> unfinished_in(cudaStream_t stream);
void finish(cudaStream_t stream);

void finish(const std::vector<std::shared_ptr<Queued>>& wanted);
void finish_all();

cudaStream_t create_stream(bool waits_for_default);
void destroy_stream(cudaStream_t stream);

// The host has used this byte, at these calls, while work that may use it too is unfinished.
void note_host_access(const void* address, Use use, const std::vector<const void*>& calls);

// The last that runs something and has not been waited for; or null.
const Queued* last_unfinished(bool kernels_only);
std::uint64_t works_issued();

// For the work that is running: a sentence on unfinished work on another stream that may fill this
// array; or empty.
std::string describe_unordered_work(const void* array);

// Whether the program is ending with work that nothing has waited for. A card would drop it.
bool is_abandoning_work();

}  // namespace emulator::runtime
