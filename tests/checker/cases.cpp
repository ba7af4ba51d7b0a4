#include "tests/checker/cases.h"

#include <cooperative_groups.h>
#include <cuda_pipeline.h>
#include <cuda_runtime.h>

#include <cuda/pipeline>

#define CASE(name, blocks, threads, expected)                                      \
  void name(const float* in, float* out, int* flags);                              \
  const bool has_##name =                                                          \
      (checker_cases().push_back({#name, blocks, threads, expected, name}), true); \
  void name([[maybe_unused]] const float* in, [[maybe_unused]] float* out,         \
            [[maybe_unused]] int* flags)

namespace cases {

namespace cg = cooperative_groups;

__device__ int me() { return static_cast<int>(threadIdx.x); }

// --- Races in shared memory

CASE(AMissingBarrierBeforeAReadIsARace, 1, 64, "staged[|race in shared|no __syncthreads()") {
  __shared__ float staged[64];
  blame_next_line();
  staged[me()] = in[me()];
  blame_next_line();
  out[me()] = staged[63 - me()];
}

CASE(AMissingBarrierAfterAReadIsARaceThoughTheValuesAreRight, 1, 64, "writes staged[32]|reads") {
  __shared__ float staged[64];
  staged[me()] = in[me()];
  __syncthreads();
  blame_next_line();
  out[me()] = staged[min(me() + 32, 63) / 32 * 32];
  blame_next_line();
  staged[me()] = me() < 32 ? 0 : 1;
}

CASE(LanesNeedAWarpBarrierEvenThroughVolatile, 1, 32, "race|no __syncwarp()") {
  __shared__ volatile float part[32];
  part[me()] = in[me()];
  __syncwarp();
  blame_next_line();
  if (me() < 16) part[me()] = part[me()] + part[me() + 1];
}

CASE(AShuffleIsNoBarrier, 1, 32, "race") {
  __shared__ float part[32];
  part[me()] = in[me()];
  out[me()] = __shfl_xor_sync(~0U, in[me()], 1);
  out[me()] = part[me() ^ 1];
}

CASE(ARaceWithinEachWarpAsksForAWarpBarrier, 1, 64, "race|no __syncwarp()") {
  __shared__ float part[64];
  part[me()] = in[me()];
  out[me()] = part[me() ^ 1];
}

CASE(AWarpBarrierDoesNotOrderOtherWarps, 1, 64, "race|no __syncthreads()") {
  __shared__ float part[64];
  part[me()] = in[me()];
  __syncwarp();
  out[me()] = part[me() % 32];
}

CASE(AWarpBarrierOrdersOnlyItsMask, 1, 32, "race") {
  __shared__ float part[32];
  part[me()] = in[me()];
  __syncwarp(me() < 16 ? 0xffff : 0xffff0000);
  out[me()] = part[me() ^ 16];
}

CASE(OrderPassesFromOneMaskToAnother, 1, 3, "") {
  __shared__ float word;
  if (me() == 0) word = in[5];
  if (me() < 2) __syncwarp(3);
  if (me() > 0) __syncwarp(6);
  if (me() == 2) out[0] = word;
}

CASE(AddingToOneWordNeedsAnAtomic, 1, 64, "total|atomicAdd") {
  __shared__ float total;
  if (me() == 0) total = 0;
  __syncthreads();
  blame_next_line();
  total += in[me()];
  out[me()] = total;
}

CASE(AnAtomicTotalNeedsABarrierBeforeItIsRead, 1, 64, "reads total|atomically updates") {
  __shared__ float total;
  if (me() == 0) total = 0;
  __syncthreads();
  atomicAdd(&total, in[me()]);
  if (me() == 63) out[0] = total;
}

CASE(NeighbouringBytesDoNotRace, 1, 64, "") {
  extern __shared__ int words[];
  reinterpret_cast<char*>(words)[me()] = static_cast<char>(me());
  __syncthreads();
  out[me()] = __int_as_float(words[me() / 4]);
}

// --- Races in global memory

CASE(TwoBlocksStoringDifferentValuesRace, 2, 1, "block (1, 0)|block (0, 0)|any order") {
  blame_next_line();
  out[0] = in[blockIdx.x];
}

CASE(StoresOfOneValueDoNotRace, 2, 64, "") { out[0] = in[3]; }

CASE(OneBlockCannotClearWhatOthersAddTo, 2, 1, "race in global") {
  blame_next_line();
  if (blockIdx.x == 0) out[0] = 0;
  blame_next_line();
  atomicAdd(out, in[1]);
}

__device__ void sum_in_last_block(const float* in, float* out, int* count, bool fences,
                                  bool waits) {
  __shared__ bool is_last;
  out[blockIdx.x * 16 + me() / 4] = in[me() / 4];
  if (waits) __syncthreads();
  if (me() == 0) {
    if (fences) __threadfence();
    is_last = atomicAdd(count, 1) == 2;
  }
  __syncthreads();
  if (is_last && me() < 16) out[48 + me()] = out[me()] + out[16 + me()];
}

CASE(AFenceAndACounterHandPartsToTheLastBlock, 3, 64, "") {
  sum_in_last_block(in, out, flags, true, true);
}

CASE(AHandOverNeedsItsFence, 3, 64, "race in global|__threadfence()") {
  sum_in_last_block(in, out, flags, false, true);
}

#if __GNUC__ >= 11
CASE(AHandOverNeedsItsBarrier, 3, 64, "race in global") {
  sum_in_last_block(in, out, flags, true, false);
}

CASE(AWarpMayWaitForALaterOneAtAVolatileFlag, 1, 64, "") {
  volatile int* const ready = flags;
  if (me() == 63) {
    out[0] = in[1];
    __threadfence();
    *ready = 1;
  }
  while (me() == 0 && *ready == 0) {
  }
  if (me() == 0) out[1] = out[0];
}
#endif

CASE(ALockWithFencesGuardsAWord, 3, 8, "") {
  while (atomicCAS(flags, 0, 1) != 0) {
  }
  __threadfence();
  flags[1] += 1;
  __threadfence();
  atomicExch(flags, 0);
}

__device__ int visits;

CASE(ADeviceVariableIsRacedForToo, 2, 1, "__device__ variable, which|race") { visits += 1; }

CASE(AnAtomicIsNotForALocalVariable, 1, 1, "atomically updates a local") {
  int count = 0;
  atomicAdd(&count, 1);
}

// --- Bounds and alignment

CASE(AReadOutsideIsAFaultThoughItsValueIsNotUsed, 1, 64, "thread (63, 0)|reads outside in|in[64]") {
  blame_next_line();
  const float next = in[me() + 1];
  out[me()] = me() < 63 ? next : 0;
}

CASE(EachStrayAccessIsReportedOnceAndInOrder, 2, 64,
     "in[64].\nCheck the index, its guard and the array's size.\ntests|out[64]") {
  const float next = in[me() + 1] + in[me() + 2];
  out[blockIdx.x * 64 + me()] = next;
}

CASE(AWriteBeforeTheStartIsAFault, 1, 1, "writes outside out|out[-1]") { out[me() - 1] = 0; }

int* const host_word = new int;

CASE(AWildStoreIsStoppedBeforeItIsMade, 1, 1, "no array on the GPU") {
  blame_next_line();
  *host_word = me();
}

CASE(VariablesDeclaredTogetherAreApart, 1, 1, "") {
  __shared__ int first[2], second[2];
  first[0] = 1;
  second[0] = 2;
  assert(first[0] == 1);
}

CASE(AnOverrunDoesNotLandInTheNextSharedArray, 1, 1, "outside first|4 x 8|first[4][1]") {
  __shared__ float first[4][8], second[4][8];
  second[0][1] = 0;
  float* const flat = &first[0][0];
  blame_next_line();
  flat[33 + me()] = 0;
}

CASE(AnOverrunOfARowIsBlamedForTheRaceThatItCauses, 1, 16, "index 4|beyond a 4 x 4 shared") {
  __shared__ float tile[4][4];
  blame_next_line();
  tile[me() / 8][me() % 8] = in[me()];
}

CASE(ALocalArrayHasBoundsToo, 1, 8, "thread (4, 0)|index 4|float [4]") {
  float sums[4] = {};
  blame_next_line();
  sums[me()] = 1;
  out[me()] = sums[0];
}

CASE(DynamicSharedMemoryEndsWhereTheLaunchSays, 1, 64, "pool[32]|128 bytes") {
  extern __shared__ float pool[];
  pool[me()] = 0;
}

CASE(MemcpyIsChecked, 1, 1, "reads outside in") {
  float some[8];
  blame_next_line();
  std::memcpy(some, in + 60, sizeof some);
}

__device__ float first_of(float4 four) { return four.x; }

CASE(AStructPassedByValueIsChecked, 1, 1, "reads outside in") {
  out[0] = first_of(reinterpret_cast<const float4*>(in)[16 + me()]);
}

CASE(AMisalignedVectorLoadIsAFault, 1, 4, "thread (1, 0)|misaligned 16-byte load of in, at in[2]") {
  blame_next_line();
  const float4 four = __ldg(reinterpret_cast<const float4*>(in + 2 * me()));
  out[me()] = four.x;
}

CASE(AMisalignedVectorStoreToSharedIsAFault, 1, 2, "misaligned 8-byte store|rows[1][0]") {
  __shared__ float rows[2][3];
  *reinterpret_cast<float2*>(rows[me()]) = make_float2(0, 0);
}

CASE(ASharedArrayReadAsVectorsMustNotFollowAnOddOne, 1, 1,
     "nothing aligns rows|4 bytes of flag|__align__(16)") {
  __shared__ int flag;  // NOLINT(clang-diagnostic-unused-but-set-variable)
  blame_next_line();
  __shared__ float rows[4];
  flag = 0;
  *reinterpret_cast<float4*>(rows) = {};
}

CASE(ItMayIfItSaysHowItIsAligned, 1, 1, "") {
  __shared__ int flag;  // NOLINT(clang-diagnostic-unused-but-set-variable)
  __shared__ __align__(16) float rows[4];
  flag = 0;
  *reinterpret_cast<float4*>(rows) = {};
}

CASE(TwoNamesForDynamicMemoryMayShareItOut, 1, 16, "") {
  extern __shared__ float values[];
  extern __shared__ int places[];
  values[me()] = 0;
  if (me() < 9) values[me()] = in[me()];
  places[16 + me()] = me();
}

// --- Reads that come too early

CASE(ABlockNeverSeesTheSharedMemoryOfTheOneBefore, 2, 1, "block (1, 0) reads word before") {
  __shared__ float word;
  if (blockIdx.x == 0) word = in[0];
  blame_next_line();
  out[blockIdx.x] = word;
}

CASE(AThreadThatReturnsBeforeFillingItsElementIsNamed, 1, 64,
     "staged[40] before|thread (40, 0) returned before") {
  __shared__ float staged[64];
  if (me() >= 40) return;
  staged[me()] = in[me()];
  __syncthreads();
  out[me()] = staged[me() + 1];
}

CASE(AddingToUnwrittenGlobalMemoryIsAFault, 1, 4, "out[0] before it is written") {
  blame_next_line();
  atomicAdd(&out[me()], in[me()]);
}

CASE(ACopyThatIsNotWaitedForIsAFault, 1, 32, "reads staged[0] before the asynchronous copy") {
  __shared__ float staged[32];
  blame_next_line();
  __pipeline_memcpy_async(&staged[me()], &in[me()], sizeof(float));
  __pipeline_commit();
  __syncthreads();
  blame_next_line();
  out[me()] = staged[me()];
}

CASE(AWaitLeavesTheNewestCopiesUnfinished, 1, 1, "reads staged[1] before") {
  __shared__ float staged[2];
  auto pipe = ::cuda::make_pipeline();
  for (int i = 0; i < 2; ++i) {
    ::cuda::memcpy_async(&staged[i], &in[i], sizeof(float), pipe);
    pipe.producer_commit();
  }
  pipe.consumer_wait();
  out[0] = staged[0];
  out[1] = staged[1];
}

CASE(AnotherThreadsCopyNeedsABarrierAfterTheWait, 1, 64, "race in shared") {
  __shared__ float staged[64];
  __pipeline_memcpy_async(&staged[me()], &in[me()], sizeof(float));
  __pipeline_commit();
  __syncthreads();
  __pipeline_wait_prior(0);
  out[me()] = staged[me() % 32];
}

CASE(AnAsynchronousCopyHasOneOfThreeSizes, 1, 1, "of 12 bytes|4, 8 or 16") {
  __shared__ float staged[4];
  blame_next_line();
  __pipeline_memcpy_async(staged, in, 12);
}

CASE(ItGoesFromGlobalToSharedMemory, 1, 1, "from global to shared") {
  __pipeline_memcpy_async(out, in, 4);
}

// --- Warps

CASE(AShuffleFromALaneThatHasLeftIsAFault, 1, 32, "thread (4, 0)|lane 20, which has returned") {
  if (me() >= 20) return;
  blame_next_line();
  out[me()] = __shfl_down_sync(~0U, in[me()], 16);
}

CASE(ALaneMustBeInItsOwnMask, 1, 32, "lane 16|0x0000ffff") { __syncwarp(0xffff); }

CASE(VotesAndTilesGiveCudasAnswers, 1, 64, "") {
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  assert(__ballot_sync(~0U, me() % 32 < 3) == 7);
  assert(__all_sync(~0U, me() < 40) == (me() < 32));
  assert(__any_sync(~0U, me() == 40) == (me() >= 32));
  assert(__match_any_sync(~0U, me() % 2) == 0x55555555U << me() % 2);
  assert(__reduce_add_sync(~0U, me() % 32) == 496);
  assert(__syncthreads_count(me() % 4 == 0) == 16);
  assert(!__syncthreads_and(me() != 9) && __syncthreads_or(me() == 9));
  assert(tile.ballot(me() % 8 == 1) == 2);
  assert(cg::reduce(tile, me(), cg::greater<int>()) == (me() | 7));
  assert(cg::exclusive_scan(tile, 1) == me() % 8);
  if (me() % 32 < 4) assert(__activemask() == 15);
}

// --- Launches that a card refuses, and threads that end badly

CASE(StaticSharedMemoryStopsAt48Kilobytes, 1, 1, "48.25 KB|(first, second)|48 KB") {
  __shared__ float first[12288];
  __shared__ float second[64];
  first[me()] = second[me()] = 0;
}

CASE(ExactlyThatMuchIsAllowed, 1, 1, "") {
  __shared__ float all[12288];
  all[me()] = 0;
}

template <int MOST>
__global__ void __launch_bounds__(MOST << 1, 2) bounded() {}

CASE(LaunchBoundsAllowThatManyThreads, 1, 64, "") { bounded<32>(); }
CASE(LaunchBoundsRefuseMore, 1, 65, "65 threads exceed __launch_bounds__(64)") { bounded<32>(); }

CASE(AnEndlessLoopOfLoadsIsStopped, 1, 1, "does not finish") {
  blame_next_line();
  for (int i = 0; i < 64; i += me()) out[i] = in[i];
}

CASE(AnEndlessLoopWithNoAccessIsStopped, 1, 1, "does not finish") {
  const int step = me();
  blame_next_line();
  for (int i = 0; i < 64;) i += step;
}

__device__ int depth_of(int level) { return level < 0 ? 0 : 1 + depth_of(level + 1); }

CASE(ARecursionWithNoEndIsAStackOverflow, 1, 1, "cases.cpp:|stack overflow") {
  flags[0] = depth_of(me());
}

__device__ int sum_to(int last) { return last == 0 ? 0 : last + sum_to(last - 1); }

CASE(AShallowRecursionFitsACardsStack, 1, 2, "") { assert(sum_to(20) == 210); }
CASE(ADeepOneIsLeftToACard, 1, 1, "1024 bytes of stack|Only a GPU") { flags[0] = sum_to(200); }

CASE(AHugeLocalArrayIsAStackOverflow, 1, 1, "stack overflow") {
  float huge[1 << 20];
  huge[me()] = 1;
  out[0] = huge[0];
}

CASE(ADivisionByZeroNamesItsLine, 1, 1, "divides an integer by zero") {
  blame_next_line();
  flags[1] = flags[2] / flags[0];
}

CASE(AFailedAssertionIsQuoted, 1, 4, "fails the assertion me() != 2") {
  blame_next_line();
  assert(me() != 2);
}

CASE(InlinePtxIsNotEmulated, 1, 1, "emulator lacks inline PTX") {
  asm volatile("" ::: "memory");
  blame_next_line();
  asm volatile("bar.sync 0;");
}

}  // namespace cases
