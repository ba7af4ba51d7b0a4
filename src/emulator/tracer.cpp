// g++ -fsanitize=thread calls a hook before every load and store. This file supplies the hooks in
// place of the sanitizer's library, which lets plain pointers in unchanged source be traced.
#include "src/emulator/tracer.h"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>
#include <vector>

#include "src/emulator/shared_memory.h"

namespace cpu {
namespace {

// One place in the kernel's code, and what the current warp has done there since the last barrier.
// The i-th visits of all lanes make one request.
struct Site {
  const void* code;
  Memory memory;
  bool is_store;
  int width;
  std::array<std::size_t, WARP_SIZE> visits{};
  std::vector<std::array<std::int32_t, WARP_SIZE>> requests;

  [[gnu::noinline]] void add_request() { requests.emplace_back().fill(Request::IDLE); }
};

// A, B and C, each in the middle of a slot of its own, so that a stray access is recognised.
class Matrices {
 public:
  static constexpr int COUNT = 3;

  Matrices(const Shape& shape, std::size_t element)
      : bytes_{(std::size_t{1} * (shape.m - 1) * shape.lda + shape.k) * element,
               (std::size_t{1} * (shape.k - 1) * shape.ldb + shape.n) * element,
               (std::size_t{1} * (shape.m - 1) * shape.ldc + shape.n) * element} {
    const std::size_t largest = *std::max_element(bytes_.begin(), bytes_.end());
    while (margin() < largest) ++slot_bits_;
    // Only the pages that are touched take memory.
    memory_.reset(static_cast<char*>(std::calloc(COUNT, std::size_t{1} << slot_bits_)));
    if (!memory_) throw std::bad_alloc();
  }

  char* start(std::size_t matrix) const {
    return memory_.get() + (matrix << slot_bits_) + margin();
  }
  std::size_t bytes(std::size_t matrix) const { return bytes_[matrix]; }

  // COUNT or more for an address in no slot.
  std::size_t slot_of(std::uintptr_t address) const {
    return (address - reinterpret_cast<std::uintptr_t>(memory_.get())) >> slot_bits_;
  }

 private:
  std::size_t margin() const { return std::size_t{1} << (slot_bits_ - 2); }

  std::array<std::size_t, COUNT> bytes_;
  int slot_bits_ = 24;
  std::unique_ptr<char, void (*)(void*)> memory_{nullptr, std::free};
};

constexpr const char* OUTSIDE[] = {"reaches outside A; check the tests for its edges",
                                   "reaches outside B; check the tests for its edges",
                                   "reaches outside C; check the tests for its edges"};

class Recorder;
Recorder* recorder = nullptr;

class Recorder {
 public:
  Recorder(const Matrices& matrices, const std::function<void(const Request&)>& report)
      : matrices_(matrices), shared_(shared_memory()), report_(report) {
    recorder = this;
  }
  ~Recorder() { recorder = nullptr; }
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  void access(const void* code, const void* pointer, std::size_t width, bool is_store) {
    const auto address = reinterpret_cast<std::uintptr_t>(pointer);
    const std::size_t slot = matrices_.slot_of(address);
    if (slot < Matrices::COUNT) {
      const std::size_t offset = address - reinterpret_cast<std::uintptr_t>(matrices_.start(slot));
      if (offset >= matrices_.bytes(slot) || offset + width > matrices_.bytes(slot)) {
        stop_kernel(OUTSIDE[slot]);
      }
      record(code, static_cast<Memory>(slot), is_store, width, offset);
      return;
    }
    const std::size_t offset = address - reinterpret_cast<std::uintptr_t>(shared_.start);
    if (offset < shared_.bytes) record(code, Memory::shared, is_store, width, offset);
    // Anything else is a thread's own variable, or threadIdx and its kin.
  }

  [[gnu::noinline]] void flush() {
    for (Site& site : sites_) {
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
    Site& site = site_at(code, memory, is_store, static_cast<int>(width));
    const int lane = place.rank % WARP_SIZE;
    const std::size_t visit = site.visits[lane]++;
    if (visit == site.requests.size()) site.add_request();
    site.requests[visit][lane] = static_cast<std::int32_t>(offset);
  }

  Site& site_at(const void* code, Memory memory, bool is_store, int width) {
    // The inner loop's sites are usually met last, so the search runs backwards.
    for (auto site = sites_.rbegin(); site != sites_.rend(); ++site) {
      if (site->code == code && site->memory == memory) return *site;
    }
    return add_site(code, memory, is_store, width);
  }

  [[gnu::cold, gnu::noinline]] Site& add_site(const void* code, Memory memory, bool is_store,
                                              int width) {
    return sites_.emplace_back(Site{code, memory, is_store, width, {}, {}});
  }

  const Matrices& matrices_;
  Span shared_;
  const std::function<void(const Request&)>& report_;
  std::vector<Site> sites_;
  int warp_ = 0;
  int barriers_passed_ = 0;
};

}  // namespace

void trace_block(const KernelCode& traced, Type type, const Shape& shape, Extent grid, unsigned x,
                 unsigned y, const std::function<void(const Request&)>& report) {
  const Matrices matrices(shape, size_of(type));
  const Operands operands{type, matrices.start(0), matrices.start(1), matrices.start(2), shape};
  const Extent block{static_cast<unsigned>(traced.tiling.threads_x),
                     static_cast<unsigned>(traced.tiling.threads_y)};
  Recorder recording(matrices, report);
  with_type(type, [&](auto zero) {
    using T = decltype(zero);
    const Product<T> product = operands.as<T>();
    emulate_block(grid, block, x, y, [&] {
      traced.function<T>()(product.a, product.b, product.c, shape.m, shape.n, shape.k, shape.lda,
                           shape.ldb, shape.ldc);
    });
  });
  recording.flush();
}

}  // namespace cpu

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the names are g++'s.
#define DEFINE_HOOK(name, parameters, width, is_store)                                \
  extern "C" void name parameters {                                                   \
    if (cpu::recorder == nullptr) return;                                             \
    cpu::recorder->access(__builtin_return_address(0), address, (width), (is_store)); \
  }
#define DEFINE_HOOKS(width)                                      \
  DEFINE_HOOK(__tsan_read##width, (void* address), width, false) \
  DEFINE_HOOK(__tsan_write##width, (void* address), width, true)

DEFINE_HOOKS(1)
DEFINE_HOOKS(2)
DEFINE_HOOKS(4)
DEFINE_HOOKS(8)
DEFINE_HOOKS(16)
DEFINE_HOOK(__tsan_read_range, (void* address, std::size_t width), width, false)
DEFINE_HOOK(__tsan_write_range, (void* address, std::size_t width), width, true)

extern "C" void __tsan_init() {}
extern "C" void __tsan_func_entry(void* /*caller*/) {}
extern "C" void __tsan_func_exit() {}
extern "C" void __tsan_vptr_update(void** /*pointer*/, void* /*value*/) {}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
