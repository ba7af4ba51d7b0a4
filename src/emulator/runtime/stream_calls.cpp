// CUDA's calls for streams and events.

#include <algorithm>

#include "src/emulator/runtime/calls.h"
#include "src/emulator/runtime/streams.h"

using namespace emulator::runtime;

namespace {

// A question does not wait. But a host that asks again and again is waiting, and the GPU would get
// there in the end.
constexpr int POLLS_THAT_WAIT = 8;

struct Event {
  bool is_timed;
  std::shared_ptr<Queued> mark{};  // if it has been recorded
};

struct Events {
  std::map<cudaEvent_t, Event> by_handle;
  std::uintptr_t last_handle = 0x100;
};

Event& event_of(cudaEvent_t handle) {
  const auto found = lasting<Events>().by_handle.find(handle);
  if (found != lasting<Events>().by_handle.end()) return found->second;
  throw Refusal{cudaErrorInvalidResourceHandle, "the event was never created, or is destroyed."};
}

std::vector<std::shared_ptr<Queued>> unfinished_before(cudaEvent_t handle) {
  const std::shared_ptr<Queued>& mark = event_of(handle).mark;
  if (!mark || mark->is_done) return {};
  return {mark};
}

cudaError_t answer_poll(const void* code,
                        const std::function<std::vector<std::shared_ptr<Queued>>()>& unfinished) {
  bool is_ready = false;
  const cudaError_t error = answer(code, [&] {
    const auto works = unfinished();
    is_ready = works.empty() || ++works.front()->polls >= POLLS_THAT_WAIT;
    if (is_ready) finish(works);
  });
  return error != cudaSuccess || is_ready ? error : cudaErrorNotReady;
}

cudaError_t create_event(cudaEvent_t* event, unsigned flags, const void* code) {
  return answer(code, [&] {
    *event = reinterpret_cast<cudaEvent_t>(++lasting<Events>().last_handle);
    lasting<Events>().by_handle[*event].is_timed = (flags & cudaEventDisableTiming) == 0;
  });
}

cudaError_t queue_host_function(cudaStream_t stream, const std::function<void()>& function,
                                const void* code) {
  return answer(code, [&] {
    enqueue(stream, {code, "host function", [function](Footprint*) { function(); }});
  });
}

}  // namespace

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return answer(CALLER, [&] { *stream = create_stream(flags != cudaStreamNonBlocking); });
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, 0); }

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
  return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return answer(CALLER, [&] { destroy_stream(stream); });
}
cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return answer(CALLER, [&] { finish(stream); });
}
cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return answer_poll(CALLER, [&] { return unfinished_in(stream); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  const void* const code = CALLER;
  return answer(code, [&] { enqueue(stream, {code, "wait"}, event_of(event).mark); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned /*flags*/) {
  return queue_host_function(
      stream, [=] { callback(stream, cudaSuccess, data); }, CALLER);
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return queue_host_function(
      stream, [=] { function(data); }, CALLER);
}

cudaError_t cudaDeviceSynchronize() { return answer(CALLER, finish_all); }
cudaError_t cudaThreadSynchronize() { return answer(CALLER, finish_all); }

cudaError_t cudaEventCreate(cudaEvent_t* event) { return create_event(event, 0, CALLER); }
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return create_event(event, flags, CALLER);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return answer(CALLER, [&] {
    event_of(event);
    lasting<Events>().by_handle.erase(event);
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  const void* const code = CALLER;
  return answer(code, [&] {
    Event& recorded = event_of(event);
    recorded.mark = enqueue(stream, {code, "event"});
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return answer(CALLER, [&] { finish(unfinished_before(event)); });
}
cudaError_t cudaEventQuery(cudaEvent_t event) {
  return answer_poll(CALLER, [&] { return unfinished_before(event); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  const auto time_of = [](const Event& event) {
    if (!event.is_timed || !event.mark) {
      throw Refusal{cudaErrorInvalidResourceHandle,
                    "an event was never recorded, or has no timing."};
    }
    if (event.mark->is_done) return event.mark->ends;
    throw Refusal{cudaErrorNotReady, "nothing has waited for the event that " +
                                         emulator::place_of(event.mark->code) +
                                         " records, so a card answers cudaErrorNotReady.\nCall "
                                         "cudaEventSynchronize on it first."};
  };
  return answer(CALLER, [&] {
    const Instant ended = time_of(event_of(stop));
    // A start on another stream was surely passed long ago.
    const auto marks = unfinished_before(start);
    if (!marks.empty() && marks.front()->after.empty()) finish(marks);
    *milliseconds =
        std::chrono::duration<float, std::milli>(ended - time_of(event_of(start))).count();
  });
}
