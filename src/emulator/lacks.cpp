#include "src/emulator/lacks.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "src/common/format.h"
#include "src/common/text.h"

namespace emulator {
namespace {

// In these lists a * stands for any ending.
struct LackRow {
  Lack lack;
  const char* what;
  const char* names;
};

constexpr LackRow LACKS[] = {
    {Lack::tensor_cores, "wmma", "wmma nvcuda __float_to_tf32 __nv_fp8* __nv_fp4*"},
    {Lack::ptx, "inline PTX", ""},
    {Lack::libraries, "NVIDIA's libraries",
     "cub thrust cutlass cute cublas* CUBLAS* curand* CURAND* cufft* CUFFT* cusparse* cusolver* "
     "cudnn* nccl* npp* nvml* nvrtc* cuComplex cuFloatComplex cuDoubleComplex make_cu*"},
    {Lack::driver, "the driver's API",
     "CUresult CUdevice* CUcontext CUmodule CUfunction CUstream CUtensorMap CU_* cuInit cuDevice* "
     "cuCtx* cuMem* cuModule* cuLaunch*"},
    {Lack::textures, "textures and CUDA arrays",
     "texture surface tex1D* tex2D* tex3D* surf1D* surf2D* surf3D* cudaTexture* cudaSurface* "
     "cudaMalloc3DArray cudaArray* cudaMallocArray cudaChannel* cudaResource* cudaBindTexture*"},
    {Lack::graphs, "graphs", "cudaGraph* cudaStreamBeginCapture cudaStreamEndCapture"},
    {Lack::launch_calls, "launches by a call, in place of <<<>>>",
     "cudaLaunchKernel* cudaLaunchCooperative* cudaLaunchConfig*"},
    {Lack::device_launches, "launches and runtime calls inside a kernel", ""},
    {Lack::device_heap, "malloc and new inside a kernel", ""},
    {Lack::grid_barriers, "barriers across a grid, and clusters",
     "__cluster* cluster_group this_cluster"},
    {Lack::wide_tiles, "tiles of more than 32 threads", ""},
    {Lack::split_barriers, "barriers and pipelines that are split, or for part of a block",
     "__mbarrier*"},
    {Lack::cpp_library, "this part of CUDA's C++ library",
     "cuda cooperative_groups cg labeled_partition binary_partition"},
    {Lack::intrinsic, "this intrinsic",
     "__fadd_r* __fsub_r* __fmul_r* __fdiv_r* __fmaf_r* __fsqrt_r* __frcp_r* __dadd_r* __dsub_r* "
     "__dmul_r* __ddiv_r* __fma_r* __dsqrt_r* __drcp_r* __float2* __double2* __int2* __uint2* "
     "__ll2* __ull2* __half2* __bfloat* __short* __ushort* __vadd* __vsub* __vabs* __vmax* __vmin* "
     "__vavg* __vcmp* __vset* __vsad* __viadd* __vimax* __vimin* __dp2a* __cvta_* __isShared "
     "__isGlobal __isLocal __isConstant __match_all_sync __uni_sync __fns erfinv* erfcinv* "
     "erfcx* normcdfinv* cyl_bessel_i* rnorm* rhypot*"},
    // Last, since a slip in a name that the emulator has looks like these too.
    {Lack::other, "this part of CUDA", "cuda* CUDA_* __* nvtx*"},
};

constexpr const char* HEADERS =
    "cuda.h cuda_* cuda/* cudaTypedefs.h cudaProfiler.h mma.h cublas* curand* cufft* cusparse* "
    "cusolver* cudnn* cuComplex.h nccl.h npp* nvml.h nvrtc.h cub/* thrust/* cute/* cutlass/* nvtx* "
    "nvToolsExt* cooperative_groups* device_launch_parameters.h device_functions.h "
    "device_atomic_functions.h device_types.h driver_types.h driver_functions.h builtin_types.h "
    "host_defines.h common_functions.h vector_types.h vector_functions.h math_constants.h "
    "math_functions.h texture_fetch_functions.h texture_types.h channel_descriptor.h sm_2* sm_3* "
    "sm_6* crt/*";

constexpr const char* DROPPED = "CUDA 13 has dropped it, so it needs CUDA 12 or older";

struct RequirementRow {
  Requirement requirement;
  const char* names;  // a member's begins with a dot
};

constexpr RequirementRow REQUIREMENTS[] = {
    {{53, ""}, "__hadd2 __hsub* __hmul* __hfma* __hdiv"},
    {{61, ""}, "__dp4a"},
    {{70, ""}, "__match_any_sync __nanosleep"},
    {{80, ""}, "__reduce_*"},
    {{0, DROPPED},
     "cudaThreadSynchronize cudaThreadExit .clockRate .memoryClockRate .deviceOverlap "
     ".kernelExecTimeoutEnabled .computeMode"},
    {{0, "CUDA 13 gives it a cudaMemLocation where CUDA 12 takes a device's number"},
     "cudaMemPrefetchAsync cudaMemAdvise"},
};

bool is_among(std::string_view name, std::string_view patterns) {
  for (std::size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
    end = patterns.find(' ', start);
    const std::string_view pattern = patterns.substr(start, end - start);
    if (ends_with(pattern, "*") ? starts_with(name, pattern.substr(0, pattern.size() - 1))
                                : name == pattern) {
      return true;
    }
  }
  return false;
}

std::size_t edit_distance(const std::string& one, const std::string& other) {
  std::vector<std::size_t> row(other.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : one) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t changed = diagonal + (letter == other[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({changed, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

bool is_a_slip(const std::string& name, const std::string& suggestion) {
  // No toolkit has had these, which take no mask, for cards since capability 7.0.
  return is_among(name, "__shfl __shfl_up __shfl_down __shfl_xor __ballot __any __all") ||
         edit_distance(lower_case(name), lower_case(suggestion)) <= 2;
}

}  // namespace

std::optional<Lack> lack_named(const std::string& name, const std::string& suggestion) {
  for (const LackRow& row : LACKS) {
    if (name.empty() || !is_among(name, row.names)) continue;
    if (row.lack != Lack::other || !is_a_slip(name, suggestion)) return row.lack;
  }
  return std::nullopt;
}

bool is_cuda_header(const std::string& name) {
  return !contains(name, "..") && is_among(name, HEADERS);
}

Finding lack_at(const std::string& file, int line, Lack lack, const std::string& name) {
  const auto* const row = std::find_if(std::begin(LACKS), std::end(LACKS),
                                       [&](const LackRow& each) { return each.lack == lack; });
  return finding_at(Finding::Kind::not_emulated, file, line,
                    format("the emulator lacks %s%s, so this runs only on a GPU.", row->what,
                           name.empty() ? "" : (" (" + name + ")").c_str()));
}

std::optional<Requirement> requirement_of(const std::string& name, bool is_member) {
  for (const RequirementRow& row : REQUIREMENTS) {
    if (is_among(is_member ? "." + name : name, row.names)) return row.requirement;
  }
  return std::nullopt;
}

void lacks(Lack lack, SourceLine where) {
  throw NotEmulated(lack_at(where.file, where.line, lack));
}

}  // namespace emulator
