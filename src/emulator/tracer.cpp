#include "src/emulator/tracer.h"

#include <vector>

#include "src/emulator/product_arrays.h"

namespace cpu {
namespace {

constexpr std::size_t MOST_VISITS = 1 << 18;

// One place in the kernel's code, and what the current warp has done there since the last barrier.
// The i-th visits of all lanes make one request.
struct TracedSite {
  const void* code;
  Memory memory;
  bool is_store;
  int width;
  std::array<std::size_t, WARP_SIZE> visits{};
  std::vector<std::array<std::int32_t, WARP_SIZE>> requests;

  [[gnu::noinline]] void add_request() { requests.emplace_back().fill(Request::IDLE); }
};

class Recorder : public Observer {
 public:
  Recorder(const ProductArrays& arrays, const std::function<void(const Request&)>& report)
      : arrays_(arrays), report_(report) {}

  void access(const Access& access) override {
    const Memory memory = &access.array == &arrays_.a   ? Memory::a
                          : &access.array == &arrays_.b ? Memory::b
                          : &access.array == &arrays_.c ? Memory::c
                                                        : Memory::shared;
    record(access.code, memory, access.is_store, access.width, access.offset);
  }

  [[gnu::noinline]] void flush() {
    for (TracedSite& site : sites_) {
      for (const auto& offsets : site.requests) {
        report_({site.memory, site.is_store, site.width, warp_, offsets});
      }
      site.requests.clear();
      site.visits = {};
    }
  }

 private:
  void record(const void* code, Memory memory, bool is_store, std::size_t width,
              std::size_t offset) {
    // The emulator runs a warp all the way to a barrier before it turns to the next.
    if (place.rank / WARP_SIZE != warp_ || place.barriers_passed != barriers_passed_) {
      flush();
      warp_ = place.rank / WARP_SIZE;
      barriers_passed_ = place.barriers_passed;
    }
    TracedSite& site = site_at(code, memory, is_store, static_cast<int>(width));
    const int lane = place.rank % WARP_SIZE;
    const std::size_t visit = site.visits[lane]++;
    if (visit == MOST_VISITS) stop_kernel("does not finish. Check the loops around this line.");
    if (visit == site.requests.size()) site.add_request();
    site.requests[visit][lane] = static_cast<std::int32_t>(offset);
  }

  TracedSite& site_at(const void* code, Memory memory, bool is_store, int width) {
    // The inner loop's sites are usually met last, so the search runs backwards.
    for (auto site = sites_.rbegin(); site != sites_.rend(); ++site) {
      if (site->code == code && site->memory == memory) return *site;
    }
    return add_site(code, memory, is_store, width);
  }

  [[gnu::cold, gnu::noinline]] TracedSite& add_site(const void* code, Memory memory, bool is_store,
                                                    int width) {
    return sites_.emplace_back(TracedSite{code, memory, is_store, width, {}, {}});
  }

  const ProductArrays& arrays_;
  const std::function<void(const Request&)>& report_;
  std::vector<TracedSite> sites_;
  int warp_ = 0;
  int barriers_passed_ = 0;
};

}  // namespace

void trace_block(const KernelCode& traced, Type type, const Shape& shape, Extent grid, unsigned x,
                 unsigned y, const std::function<void(const Request&)>& report) {
  const auto a = allocate_guarded(size_of(type) * shape.m * shape.lda);
  const auto b = allocate_guarded(size_of(type) * shape.k * shape.ldb);
  const auto c = allocate_guarded(size_of(type) * shape.m * shape.ldc);
  const Operands operands{type, a.get(), b.get(), c.get(), shape};
  ProductArrays arrays(operands);
  // A shape cut short keeps its strides, so its padding may be part of the real matrix.
  for (Array* matrix : {&arrays.a, &arrays.b, &arrays.c}) matrix->row_bytes = matrix->stride_bytes;
  Recorder recording(arrays, report);
  LaunchPlan plan = plan_for(traced.tiling, shape);
  plan.grid = grid;
  plan.only_block = {x, y, 0};
  plan.bounds_only = true;
  plan.observer = &recording;
  with_type(type, [&](auto zero) {
    using T = decltype(zero);
    const Product<T> product = operands.as<T>();
    emulate(plan, [&] {
      traced.function<T>()(product.a, product.b, product.c, shape.m, shape.n, shape.k, shape.lda,
                           shape.ldb, shape.ldc);
    });
  });
  recording.flush();
}

}  // namespace cpu
