// Streams and events. Of the orders that CUDA allows, this takes an unkind one. Nothing runs until
// the host waits. Then every kernel does, the latest first, but only the copies that must.

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <utility>

#include "homework/emulated/runtime.h"
#include "src/common/statistics.h"

namespace cuda_emulation {
namespace {

struct Work {
  Site at;
  std::function<void()> run;  // empty for a mere marker
  std::vector<std::size_t> after;
  std::optional<std::chrono::steady_clock::time_point> done;
};

struct Stream {
  bool joins_default = true;
  bool destroyed = false;
  std::vector<std::size_t> last;  // of its work, if it has had any
};

struct Event {
  bool timed = true;
  std::vector<std::size_t> marker;  // if it has been recorded
};

std::deque<Work> issued;
std::vector<std::size_t> waiting_kernels;
std::map<cudaStream_t, Stream> streams = {{nullptr, {}}};
std::map<cudaEvent_t, Event> events;

template <typename Handle>
Handle new_handle() {
  static std::deque<char> tokens;
  return reinterpret_cast<Handle>(&tokens.emplace_back());
}

Stream& stream_of(cudaStream_t handle) {
  if (streams.count(handle) != 0 && !streams[handle].destroyed) return streams[handle];
  throw Refusal{cudaErrorInvalidResourceHandle, "the stream was never created, or is destroyed."};
}

Event& event_of(cudaEvent_t handle) {
  if (events.count(handle) != 0) return events[handle];
  throw Refusal{cudaErrorInvalidResourceHandle, "the event was never created, or is destroyed."};
}

// The default stream and the ordinary ones wait for each other.
std::vector<std::size_t> ahead_of(cudaStream_t handle) {
  const Stream& own = stream_of(handle);
  std::vector<std::size_t> ahead;
  for (const auto& [other_handle, other] : streams) {
    const bool tied = own.joins_default && other.joins_default && (!handle || !other_handle);
    if (tied || other_handle == handle)
      ahead.insert(ahead.end(), other.last.begin(), other.last.end());
  }
  return ahead;
}

// Not recursive, since a stream may hold a launch for every element.
void complete(std::vector<std::size_t> wanted) {
  wanted.insert(wanted.end(), waiting_kernels.begin(), waiting_kernels.end());
  waiting_kernels.clear();
  std::sort(wanted.begin(), wanted.end());
  while (!wanted.empty()) {
    Work& work = issued[wanted.back()];
    if (!work.after.empty()) {
      std::sort(work.after.begin(), work.after.end());
      wanted.insert(wanted.end(), work.after.begin(), work.after.end());
      work.after.clear();
      continue;
    }
    wanted.pop_back();
    if (work.run) std::exchange(work.run, nullptr)();
    if (!work.done) work.done = std::chrono::steady_clock::now();
  }
}

}  // namespace

void enqueue(cudaStream_t stream, Site at, std::function<void()> work, bool is_kernel) {
  issued.push_back({at, std::move(work), ahead_of(stream), {}});
  if (is_kernel) waiting_kernels.push_back(issued.size() - 1);
  stream_of(stream).last = {issued.size() - 1};
}

void finish(cudaStream_t stream) { complete(ahead_of(stream)); }

void finish_all() {
  std::vector<std::size_t> all;
  for (const auto& [handle, stream] : streams)
    all.insert(all.end(), stream.last.begin(), stream.last.end());
  complete(all);
}

std::string unfinished_work() {
  const auto found =
      std::find_if(issued.rbegin(), issued.rend(), [](const Work& work) { return work.run; });
  return found == issued.rend() ? "" : place(found->at);
}

}  // namespace cuda_emulation

using namespace cuda_emulation;

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return answer(here(), [&] {
    *stream = new_handle<cudaStream_t>();
    streams[*stream].joins_default = flags != cudaStreamNonBlocking;
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream, Site at) {
  return answer(at, [&] {
    if (stream == nullptr)
      throw Refusal{cudaErrorInvalidResourceHandle, "the default stream cannot be destroyed."};
    stream_of(stream).destroyed = true;
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream, Site at) {
  return answer(at, [&] { finish(stream); });
}

cudaError_t cudaDeviceSynchronize(Site at) { return answer(at, finish_all); }

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/,
                                Site at) {
  return answer(at, [&] {
    for (const std::size_t marker : event_of(event).marker) {
      enqueue(stream, at, nullptr);
      issued.back().after.push_back(marker);
    }
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) {
  return answer(here(), [&] {
    *event = new_handle<cudaEvent_t>();
    events[*event].timed = (flags & cudaEventDisableTiming) == 0;
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event, Site at) {
  return answer(at, [&] {
    event_of(event);
    events.erase(event);
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream, Site at) {
  return answer(at, [&] {
    Event& recorded = event_of(event);
    enqueue(stream, at, nullptr);
    recorded.marker = {issued.size() - 1};
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event, Site at) {
  return answer(at, [&] { complete(event_of(event).marker); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop,
                                 Site at) {
  const auto time_of = [](const Event& event) {
    if (!event.timed || event.marker.empty()) {
      throw Refusal{cudaErrorInvalidResourceHandle,
                    "an event was never recorded, or has no timing."};
    }
    complete(event.marker);
    return *issued[event.marker[0]].done;
  };
  return answer(at, [&] {
    const auto began = time_of(event_of(start));
    *milliseconds =
        std::chrono::duration<float, std::milli>(time_of(event_of(stop)) - began).count();
  });
}
