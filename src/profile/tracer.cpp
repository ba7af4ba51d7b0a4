#include "src/profile/tracer.h"

#include <algorithm>
#include <utility>

#include "src/emulator/access.h"

namespace profile {
namespace {

constexpr int MOST_REQUESTS_IN_A_PHASE = 600000;  // 160 MB
constexpr int REQUESTS_IN_A_PART = 40000;

constexpr Request NO_LANES = [] {
  Request request{};
  for (std::int64_t& offset : request.offsets) offset = IDLE;
  return request;
}();

// A place in the code, and the array that it touches.
struct Source {
  const void* code;
  const emulator::Array* array;

  bool is_of(const emulator::Access& access) const {
    return code == access.code && array == &access.array;
  }
};

// What the threads have done at one site since the last barrier.
struct Visits {
  Source source;
  int site;
  std::size_t followed_by = 0;  // last time; loops make that a good guess
  std::vector<int> of_thread;
  std::vector<std::vector<int>> requests_of_warp;  // where each lies among the warp's
};

constexpr int NOBODY = -1;

// How far the running thread has followed its warp's requests.
struct Follower {
  int rank = NOBODY;
  const Source *first = nullptr, *next = nullptr, *end = nullptr;
  Request* request = nullptr;
};

}  // namespace

class Tracer::Recorder : public emulator::Observer {
 public:
  Recorder(Tracer& tracer, int threads, const PhaseReport& report)
      : tracer_(tracer), phase_(tracer.phase_), report_(report) {
    phase_.warps.resize((threads + emulator::WARP_SIZE - 1) / emulator::WARP_SIZE);
    sources_.resize(phase_.warps.size());
    followed_.resize(threads);
    start_phase();
  }

  // Most lanes follow the first of their warp, request by request.
  void access(const emulator::Access& access) override {
    if (access.is_store && tracer_.keeps_undo_log_) note_overwritten(access);
    if (emulator::place.rank != lane_.rank || lane_.next == lane_.end ||
        !lane_.next->is_of(access)) {
      return find_request(access);
    }
    follow(access);
  }

  void copies_struct(const void* code) override { struct_code_ = code; }

  // A shuffle moves one word.
  void warp_operation(std::size_t bytes) override {
    if (emulator::place.rank % WARP_SIZE == 0)
      phase_.shuffles += divide_up(static_cast<int>(bytes), 4);
  }

  void barrier() override {
    const emulator::PausedClock paused;
    report_(phase_);
    start_phase();
  }

 private:
  static constexpr std::size_t STRAYED = SIZE_MAX;

  [[gnu::noinline]] void note_overwritten(const emulator::Access& access) {
    const emulator::PausedClock paused;
    std::vector<Overwritten>& log = tracer_.undo_log_;
    char* const address = access.array.start + access.offset;
    const bool is_noted =
        !log.empty() && log.back().address == address && log.back().bytes.size() >= access.width;
    if (access.array.space == Space::global && !is_noted)
      log.push_back({address, {address, access.width}});
  }

  void follow(const emulator::Access& access) {
    ++lane_.next;
    (lane_.request++)->offsets[static_cast<unsigned>(emulator::place.rank) % emulator::WARP_SIZE] =
        static_cast<std::int64_t>(access.offset);
  }

  [[gnu::noinline]] void find_request(const emulator::Access& access) {
    const emulator::PausedClock paused;
    const unsigned warp = emulator::place.rank / emulator::WARP_SIZE;
    if (requests_ > REQUESTS_IN_A_PART && phase_.warps[warp].empty()) {
      phase_.goes_on = true;
      barrier();
    }
    if (lane_.rank != NOBODY) followed_[lane_.rank] = lane_.next - lane_.first;
    lane_ = {};
    const std::vector<Source>& sources = sources_[warp];
    const std::size_t next = followed_[emulator::place.rank];
    if (next >= sources.size() || !sources[next].is_of(access)) return go_own_way(access);
    lane_ = {emulator::place.rank, sources.data(), &sources[next], sources.data() + sources.size(),
             &phase_.warps[warp][next]};
    follow(access);
  }

  void go_own_way(const emulator::Access& access) {
    const unsigned rank = emulator::place.rank;
    std::vector<Request>& requests = phase_.warps[rank / emulator::WARP_SIZE];
    const std::size_t followed = std::exchange(followed_[rank], STRAYED);
    for (std::size_t i = 0; followed != STRAYED && i < followed; ++i) {
      for (Visits& visits : visits_) visits.of_thread[rank] += visits.site == requests[i].site;
    }

    Visits& visits = visits_to(access);
    if (visits.site < 0) return;
    std::vector<int>& places = visits.requests_of_warp[rank / emulator::WARP_SIZE];
    const std::size_t visit = visits.of_thread[rank]++;
    if (visit == places.size()) {
      add_request(visits.site, access, requests, places);
      sources_[rank / emulator::WARP_SIZE].push_back(visits.source);
    }
    requests[places[visit]].offsets[rank % emulator::WARP_SIZE] =
        static_cast<std::int64_t>(access.offset);
  }

  void start_phase() {
    lane_ = {};
    for (auto& sources : sources_) sources.clear();
    std::fill(followed_.begin(), followed_.end(), 0);
    for (auto& requests : phase_.warps) requests.clear();
    phase_.shuffles = 0;
    phase_.goes_on = false;
    requests_ = 0;
    for (Visits& visits : visits_) {
      std::fill(visits.of_thread.begin(), visits.of_thread.end(), 0);
      for (auto& places : visits.requests_of_warp) places.clear();
    }
  }

  void add_request(int site, const emulator::Access& access, std::vector<Request>& requests,
                   std::vector<int>& places) {
    if (++requests_ > MOST_REQUESTS_IN_A_PHASE) {
      emulator::stop_kernel("does not finish, or runs too long between barriers to be traced");
    }
    Request& request = requests.emplace_back(NO_LANES);
    request.site = site;
    request.visit = static_cast<int>(places.size());
    request.width = static_cast<int>(access.width);
    places.push_back(static_cast<int>(requests.size()) - 1);
  }

  bool is_at(std::size_t index, const emulator::Access& access) const {
    return visits_[index].source.is_of(access);
  }

  Visits& visits_to(const emulator::Access& access) {
    if (visits_.empty() || !is_at(visits_[last_].followed_by, access)) search_for(access);
    last_ = visits_[last_].followed_by;
    return visits_[last_];
  }

  [[gnu::noinline]] void search_for(const emulator::Access& access) {
    std::size_t found = 0;
    while (found < visits_.size() && !is_at(found, access)) ++found;
    if (found == visits_.size()) {
      const std::size_t warps = phase_.warps.size();
      visits_.push_back({{access.code, &access.array},
                         site_of(access),
                         0,
                         std::vector<int>(warps * emulator::WARP_SIZE),
                         std::vector<std::vector<int>>(warps)});
    }
    visits_[last_].followed_by = found;
  }

  // Negative for __constant__ memory, which has a cache of its own and is not counted.
  int site_of(const emulator::Access& access) {
    if (access.array.is_constant) return -1;
    const int array = index_of(access.array);
    std::vector<AccessSite>& sites = tracer_.sites_;
    for (std::size_t i = 0; i < sites.size(); ++i) {
      if (sites[i].code == access.code && sites[i].array == array) return static_cast<int>(i);
    }
    sites.push_back({access.code, array, access.array.space == Space::shared,
                     static_cast<int>(access.width), access.is_store,
                     access.kind == emulator::AccessKind::plain,
                     access.kind == emulator::AccessKind::async, access.code == struct_code_});
    return static_cast<int>(sites.size()) - 1;
  }

  int index_of(const emulator::Array& array) {
    std::vector<TracedArray>& arrays = tracer_.arrays_;
    for (std::size_t i = 0; i < arrays.size(); ++i) {
      const TracedArray& known = arrays[i];
      const bool lies_there = known.start == nullptr || known.start == array.start;
      if (known.name == array.name && known.space == array.space && lies_there)
        return static_cast<int>(i);
    }
    const bool has_rows = array.space == Space::shared && array.extents.size() > 1;
    arrays.push_back({array.name, array.space, static_cast<int>(array.element_bytes),
                      static_cast<std::int64_t>(array.bytes),
                      has_rows ? static_cast<int>(array.extents.back() * array.element_bytes) : 0,
                      array.is_dynamic, array.space == Space::global ? array.start : nullptr});
    return static_cast<int>(arrays.size()) - 1;
  }

  Tracer& tracer_;
  Phase& phase_;
  const PhaseReport& report_;
  const void* struct_code_ = nullptr;
  std::vector<std::vector<Source>> sources_;  // of each warp's requests
  std::vector<std::size_t> followed_;         // how many of those each thread has joined in order
  Follower lane_;
  std::vector<Visits> visits_;
  std::size_t last_ = 0;
  int requests_ = 0;
};

Tracer::Tracer(const std::vector<std::string>& names) {
  for (const std::string& name : names) arrays_.push_back({name});
}

int Tracer::shared_bytes() const {
  std::int64_t bytes = 0;
  for (const TracedArray& array : arrays_) bytes += array.space == Space::shared ? array.bytes : 0;
  return static_cast<int>(bytes);
}

void Tracer::trace(emulator::LaunchPlan plan, emulator::Index block,
                   const emulator::ThreadBody& body, const PhaseReport& report) {
  Recorder recorder(*this, static_cast<int>(emulator::block_count(plan.block)), report);
  plan.only_block = block;
  plan.bounds_only = true;
  plan.observer = &recorder;
  emulator::emulate(plan, body);
  report(phase_);
}

void Tracer::undo_stores() {
  for (; !undo_log_.empty(); undo_log_.pop_back()) {
    const Overwritten& last = undo_log_.back();
    std::copy(last.bytes.begin(), last.bytes.end(), last.address);
  }
}

}  // namespace profile
