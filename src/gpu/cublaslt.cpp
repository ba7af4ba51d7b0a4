// The second yardstick. cuBLASLt offers several kernels for a shape, and its first choice is often
// not its quickest. Each is timed once for each shape, outside the reported time.

#include <library_types.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>

#include "src/common/format.h"
#include "src/common/statistics.h"
#include "src/gpu/cublas.h"
#include "src/gpu/harness_kernels.h"
#include "src/gpu/stopwatch.h"

namespace {

// From cublasLt.h. These two ways of computing keep full precision: no TF32, and no emulation.
constexpr int COMPUTE_32F = 68;
constexpr int COMPUTE_64F = 70;
constexpr int DESC_SM_COUNT_TARGET = 15;
constexpr int PREF_MAX_WORKSPACE_BYTES = 1;

// cublasLtMatmulHeuristicResult_t
struct Candidate {
  std::uint64_t algorithm[8];
  std::size_t workspace_bytes;
  int status;
  float waves;
  int reserved[4];
};

constexpr int MOST_CANDIDATES = 16;
constexpr std::size_t WORKSPACE_BYTES = 32 << 20;  // what NVIDIA advises for its largest cards

struct CublasLt {
  SharedLibrary library = gpu::open_cublas("cublasLt");
  void* handle = nullptr;
  int status = library.call("cublasLtCreate", &handle);
};

const CublasLt& cublaslt() {
  static const CublasLt instance;
  return instance;
}

template <typename... Arguments>
void call(const char* function, Arguments... arguments) {
  gpu::check_cublas(cublaslt().library.call(function, arguments...), function);
}

// One of the library's objects, which are made by KINDCreate and freed by KINDDestroy.
using Descriptor = std::shared_ptr<void>;

template <typename... Arguments>
Descriptor create(const std::string& kind, Arguments... arguments) {
  void* made = nullptr;
  call((kind + "Create").c_str(), &made, arguments...);
  return {made, [kind](void* it) { cublaslt().library.call((kind + "Destroy").c_str(), it); }};
}

// As with cuBLAS, matrices are stored by columns, so the library is asked for B' x A' = C'.
class Plan {
 public:
  explicit Plan(const Operands& operands) {
    const auto [m, n, k, lda, ldb, ldc] = operands.shape;
    const bool is_float = operands.type == Type::float32;
    const cudaDataType type = is_float ? CUDA_R_32F : CUDA_R_64F;
    const auto layout = [&](std::uint64_t rows, std::uint64_t cols, std::int64_t stride) {
      return create("cublasLtMatrixLayout", type, cols, rows, stride);
    };
    a_ = layout(m, k, lda);
    b_ = layout(k, n, ldb);
    c_ = layout(m, n, ldc);
    product_ = create("cublasLtMatmulDesc", is_float ? COMPUTE_32F : COMPUTE_64F, type);
    if (gpu::multiprocessors_in_slice > 0) {
      call("cublasLtMatmulDescSetAttribute", product_.get(), DESC_SM_COUNT_TARGET,
           &gpu::multiprocessors_in_slice, sizeof(int));
    }

    double least = INFINITY;
    for (const Candidate& candidate : candidates()) {
      const double seconds = time(candidate, operands);
      if (seconds < least) quickest_ = candidate;
      least = std::min(least, seconds);
    }
  }

  // For a shape with no candidate, the library's best is its default.
  void queue(const Operands& operands) const {
    if (!quickest_) return cublas_gpu(0).multiply(operands);
    gpu::check_cublas(try_to_queue(*quickest_, operands), "cublasLtMatmul");
  }

 private:
  std::vector<Candidate> candidates() const {
    const Descriptor wishes = create("cublasLtMatmulPreference");
    call("cublasLtMatmulPreferenceSetAttribute", wishes.get(), PREF_MAX_WORKSPACE_BYTES,
         &WORKSPACE_BYTES, sizeof WORKSPACE_BYTES);
    std::vector<Candidate> found(MOST_CANDIDATES);
    int count = 0;
    cublaslt().library.call("cublasLtMatmulAlgoGetHeuristic", cublaslt().handle, product_.get(),
                            b_.get(), a_.get(), c_.get(), c_.get(), wishes.get(), MOST_CANDIDATES,
                            found.data(), &count);
    found.resize(count);
    return found;
  }

  // Gives the library's status.
  int try_to_queue(const Candidate& candidate, const Operands& operands) const {
    return with_type(operands.type, [&](auto zero) {
      const decltype(zero) one = 1;
      return cublaslt().library.call("cublasLtMatmul", cublaslt().handle, product_.get(), &one,
                                     operands.b, b_.get(), operands.a, a_.get(), &zero, operands.c,
                                     c_.get(), operands.c, c_.get(), +candidate.algorithm,
                                     operands.scratch, WORKSPACE_BYTES, cudaStream_t{});
    });
  }

  // Infinite for a candidate that will not run. The first launch loads its code, and the probe
  // keeps the GPU busy while the host queues the others.
  double time(const Candidate& candidate, const Operands& operands) const {
    constexpr int SAMPLES = 3;
    if (try_to_queue(candidate, operands) != 0) return INFINITY;
    gpu::queue_probe();
    gpu::Stopwatch stopwatch;
    for (int i = 0; i < SAMPLES; ++i) stopwatch.time([&] { try_to_queue(candidate, operands); });
    return median(stopwatch.finish());
  }

  Descriptor product_, a_, b_, c_;
  std::optional<Candidate> quickest_;
};

const Plan& plan_for(const Operands& operands) {
  static std::map<std::pair<Type, std::array<int, 6>>, Plan> plans;
  const auto [m, n, k, lda, ldb, ldc] = operands.shape;
  return plans.try_emplace({operands.type, {m, n, k, lda, ldb, ldc}}, operands).first->second;
}

// The two libraries come together: the first cannot be opened without the second.
const char* lt_obstacle(Type type) {
  const char* const reason = cublas_gpu(0).obstacle(type);
  if (*reason != '\0' || cublaslt().status == 0) return reason;
  static const std::string failure = format("it did not start (status %d).", cublaslt().status);
  return failure.c_str();
}

}  // namespace

KernelCode cublaslt_gpu(int /*block*/) {
  KernelCode code;
  code.multiply = [](const Operands& operands) { plan_for(operands).queue(operands); };
  code.prepare = [](const Operands& operands) { plan_for(operands); };
  code.scratch_bytes = [](Type /*type*/, const Shape& /*shape*/) { return WORKSPACE_BYTES; };
  code.obstacle = lt_obstacle;
  return code;
}
