#include "src/explain/tracer.h"

#include <algorithm>
#include <utility>

#include "src/checking/product_arrays.h"
#include "src/emulator/access.h"

namespace explain {
namespace {

constexpr int MOST_REQUESTS_IN_A_PHASE = 600000;  // 160 MB
constexpr std::size_t SPARE_ROWS = 64;
constexpr double TRIAL_SHARE_OF_TIME_LIMIT = 0.25;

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
  Recorder(Tracer& tracer, const checking::ProductArrays& matrices,
           const std::function<void(Phase&)>& report)
      : tracer_(tracer), phase_(tracer.phase_), matrices_(matrices), report_(report) {
    const int threads = tracer.code_.tiling.threads_x * tracer.code_.tiling.threads_y;
    phase_.warps.resize((threads + emulator::WARP_SIZE - 1) / emulator::WARP_SIZE);
    sources_.resize(phase_.warps.size());
    followed_.resize(threads);
    start_phase();
  }

  // Most lanes follow the first of their warp, request by request.
  void access(const emulator::Access& access) override {
    if (emulator::place.rank != lane_.rank || lane_.next == lane_.end ||
        !lane_.next->is_of(access)) {
      return find_request(access);
    }
    follow(access);
  }

  void warp_operation(bool is_shuffle) override {
    if (is_shuffle && emulator::place.rank % emulator::WARP_SIZE == 0) ++phase_.shuffles;
  }

  void barrier() override {
    report_(phase_);
    start_phase();
  }

 private:
  static constexpr std::size_t STRAYED = SIZE_MAX;

  void follow(const emulator::Access& access) {
    ++lane_.next;
    (lane_.request++)->offsets[static_cast<unsigned>(emulator::place.rank) % emulator::WARP_SIZE] =
        static_cast<std::int64_t>(access.offset);
  }

  [[gnu::noinline]] void find_request(const emulator::Access& access) {
    const unsigned warp = emulator::place.rank / emulator::WARP_SIZE;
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

  // Negative for a __device__ variable, which is not counted.
  int site_of(const emulator::Access& access) {
    const int array = index_of(access.array);
    if (array < 0) return -1;
    std::vector<AccessSite>& sites = tracer_.sites_;
    for (std::size_t i = 0; i < sites.size(); ++i) {
      if (sites[i].code == access.code && sites[i].array == array) return static_cast<int>(i);
    }
    sites.push_back({access.code, array, tracer_.arrays_[array].memory,
                     static_cast<int>(access.width), access.is_store,
                     access.kind == emulator::AccessKind::plain,
                     access.kind == emulator::AccessKind::async});
    return static_cast<int>(sites.size()) - 1;
  }

  int index_of(const emulator::Array& array) {
    TracedArray traced{array.name, Memory::shared, static_cast<int>(array.element_bytes), 0, 0};
    if (array.space == emulator::Space::shared) {
      traced.bytes = static_cast<int>(array.bytes);
      if (array.extents.size() > 1) {
        traced.row_bytes = static_cast<int>(array.extents.back() * array.element_bytes);
      }
    } else if (&array == &matrices_.a) {
      traced.memory = Memory::a;
    } else if (&array == &matrices_.b) {
      traced.memory = Memory::b;
    } else if (&array == &matrices_.c) {
      traced.memory = Memory::c;
    } else {
      return -1;
    }
    std::vector<TracedArray>& arrays = tracer_.arrays_;
    for (std::size_t i = 0; i < arrays.size(); ++i) {
      if (arrays[i].name == traced.name && arrays[i].memory == traced.memory) {
        return static_cast<int>(i);
      }
    }
    arrays.push_back(traced);
    return static_cast<int>(arrays.size()) - 1;
  }

  Tracer& tracer_;
  Phase& phase_;
  const checking::ProductArrays& matrices_;
  const std::function<void(Phase&)>& report_;
  std::vector<std::vector<Source>> sources_;  // of each warp's requests
  std::vector<std::size_t> followed_;         // how many of those each thread has joined in order
  Follower lane_;
  std::vector<Visits> visits_;
  std::size_t last_ = 0;
  int requests_ = 0;
};

int Tracer::shared_bytes() const {
  int bytes = 0;
  for (const TracedArray& array : arrays_) bytes += array.bytes;
  return bytes;
}

void* Tracer::room_in(Matrix& matrix, int rows, int stride) const {
  if (matrix.stride != stride || matrix.rows < static_cast<std::size_t>(rows)) {
    const std::size_t room = rows + (matrix.stride == stride ? SPARE_ROWS : 0);
    matrix = {};
    matrix = {emulator::allocate_guarded(size_of(type_) * room * stride), room, stride};
  }
  return matrix.memory.get();
}

void Tracer::trace(const Shape& shape, int tile_row, int tile_col, Run run,
                   const std::function<void(Phase&)>& report) {
  const Operands operands{type_, room_in(a_, shape.m, shape.lda), room_in(b_, shape.k, shape.ldb),
                          room_in(c_, shape.m, shape.ldc), shape};
  const checking::ProductArrays matrices(operands);
  Recorder recorder(*this, matrices, report);

  emulator::LaunchPlan plan = checking::plan_for(code_.tiling, shape);
  const auto row = static_cast<unsigned>(tile_row);
  const auto col = static_cast<unsigned>(tile_col);
  plan.only_block =
      code_.tiling.x_along_rows ? emulator::Index{row, col, 0} : emulator::Index{col, row, 0};
  plan.bounds_only = true;
  plan.observer = &recorder;
  if (run == Run::trial) plan.time_limit *= TRIAL_SHARE_OF_TIME_LIMIT;
  with_type(type_, [&](auto zero) {
    using T = decltype(zero);
    const Product<T> product = operands.as<T>();
    emulator::emulate(plan, [&] {
      code_.function<T>()(product.a, product.b, product.c, shape.m, shape.n, shape.k, shape.lda,
                          shape.ldb, shape.ldc);
    });
  });
  report(phase_);
}

}  // namespace explain
