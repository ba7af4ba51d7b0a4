// Thin wrappers for the Hopper instructions that CUDA C++ has no words for. They need sm_90a.
#pragma once

#include <cstdint>

namespace tensor::ptx {

__device__ __forceinline__ unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

// The shuffle shows the compiler that all lanes agree. What follows from it then stays in the
// warp's uniform registers, and leaves the lanes' own for the sums.
__device__ __forceinline__ unsigned warp_of_block() {
  return __shfl_sync(~0U, threadIdx.x / 32, 0);
}

// The copy engine has its own path to shared memory. This orders a thread's accesses before its.
__device__ __forceinline__ void fence_for_copy_engine() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

// A barrier in shared memory that counts arrivals, and bytes that copies have yet to deliver. When
// both counts reach zero its phase flips, and it starts again.
class Barrier {
 public:
  __device__ __forceinline__ void initialise(unsigned arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(this)),
                 "r"(arrivals));
  }

  __device__ __forceinline__ void arrive() {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(shared_address(this)) : "memory");
  }

  __device__ __forceinline__ void arrive_expecting(unsigned bytes) {
    asm volatile(
        "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(this)),
        "r"(bytes)
        : "memory");
  }

  // Arrives once this thread's asynchronous copies (cp.async) have landed.
  __device__ __forceinline__ void arrive_after_copies() {
    asm volatile("cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" ::"r"(shared_address(this))
                 : "memory");
  }

  // Waits for the end of the phase with that parity. A new barrier counts phase 1 as ended.
  __device__ __forceinline__ void wait(unsigned parity) {
    unsigned ended = 0;
    while (ended == 0) {
      asm volatile(
          "{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2;\n"
          "  selp.u32 %0, 1, 0, p; }"
          : "=r"(ended)
          : "r"(shared_address(this)), "r"(parity)
          : "memory");
    }
  }

 private:
  std::uint64_t state_;
};

// For one thread, before a barrier of the whole block. The fence is slow, so all share one.
template <int STAGES>
__device__ __forceinline__ void initialise_ring(Barrier (&full)[STAGES], unsigned producers,
                                                Barrier (&empty)[STAGES], unsigned consumers) {
#pragma unroll
  for (int stage = 0; stage < STAGES; ++stage) {
    full[stage].initialise(producers);
    empty[stage].initialise(consumers);
  }
  fence_for_copy_engine();
}

// A stage in a ring of buffers, and the parity of its barriers' phase on this trip round the ring.
template <int STAGES>
struct RingPosition {
  int stage = 0;
  unsigned phase = 0;

  __device__ __forceinline__ void advance() {
    if (++stage < STAGES) return;
    stage = 0;
    phase ^= 1;
  }
};

// Has the copy engine (TMA) move a stretch of global memory, and count its bytes off the barrier.
__device__ __forceinline__ void bulk_copy(void* target, const void* source, unsigned bytes,
                                          Barrier& barrier) {
  asm volatile(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::
          "r"(shared_address(target)),
      "l"(source), "r"(bytes), "r"(shared_address(&barrier))
      : "memory");
}

// The same for a box of a matrix, whose sides and swizzle a tensor map gives.
__device__ __forceinline__ void copy_box(void* target, const void* map, int row, int col,
                                         Barrier& barrier) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes "
      "[%0], [%1, {%2, %3}], [%4];" ::"r"(shared_address(target)),
      "l"(map), "r"(col), "r"(row), "r"(shared_address(&barrier))
      : "memory");
}

__device__ __forceinline__ void prefetch_map(const void* map) {
  asm volatile("prefetch.tensormap [%0];" ::"l"(map) : "memory");
}

// Like __syncthreads(), for only that many of the block's threads.
template <int THREADS>
__device__ __forceinline__ void sync_first_threads() {
  asm volatile("bar.sync 1, %0;" ::"n"(THREADS) : "memory");
}

// Lets warpgroups 0 and 1 take turns, on barriers 1 and 2; __syncthreads() has number 0.
__device__ __forceinline__ void wait_for_turn(int warpgroup) {
  asm volatile("bar.sync %0, 256;" ::"r"(1 + warpgroup) : "memory");
}

__device__ __forceinline__ void pass_turn(int warpgroup) {
  asm volatile("bar.arrive %0, 256;" ::"r"(2 - warpgroup) : "memory");
}

// Moves registers between the warpgroups of a block.
template <int REGISTERS>
__device__ __forceinline__ void shrink_registers_to() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(REGISTERS));
}

template <int REGISTERS>
__device__ __forceinline__ void grow_registers_to() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(REGISTERS));
}

// Names slices in shared memory to wgmma: 128-byte swizzle, and 1024 bytes from one group of eight
// lines to the next. Adding 1 moves 16 bytes along the slices.
__device__ __forceinline__ std::uint64_t describe(const void* slices) {
  constexpr std::uint64_t SWIZZLE_128 = std::uint64_t{1} << 62;
  constexpr std::uint64_t GROUP_STRIDE = std::uint64_t{1024 / 16} << 32;
  return SWIZZLE_128 | GROUP_STRIDE | (shared_address(slices) & 0x3FFFF) / 16;
}

// wgmma runs behind the threads that start it. A batch stands between these two calls.
__device__ __forceinline__ void begin_products() {
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

__device__ __forceinline__ void finish_products() {
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
  asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
}

// Keeps the compiler from moving a use of these sums across the calls above.
template <int COUNT>
__device__ __forceinline__ void pin(float (&sums)[COUNT]) {
#pragma unroll
  for (float& sum : sums) asm volatile("" : "+f"(sum)::"memory");
}

template <int COUNT>
__device__ __forceinline__ void pin(unsigned (&sums)[COUNT]) {
#pragma unroll
  for (unsigned& sum : sums) asm volatile("" : "+r"(sum)::"memory");
}

// d (16 x 8, over a warp) += a (16 x 8) x b (8 x 8), rounded as ordinary multiply-adds are.
__device__ __forceinline__ void multiply_doubles(double (&d)[4], const double2 (&a)[2], double2 b) {
  asm volatile(
      "mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
      : "d"(a[0].x), "d"(a[0].y), "d"(a[1].x), "d"(a[1].y), "d"(b.x), "d"(b.y));
}

// clang-format off
#define EIGHT_SUMS(kind, i) \
  kind(d[i]), kind(d[(i) + 1]), kind(d[(i) + 2]), kind(d[(i) + 3]), \
  kind(d[(i) + 4]), kind(d[(i) + 5]), kind(d[(i) + 6]), kind(d[(i) + 7])

#define EIGHTY_SUMS \
  EIGHT_SUMS("+f", 0), EIGHT_SUMS("+f", 8), EIGHT_SUMS("+f", 16), EIGHT_SUMS("+f", 24), \
  EIGHT_SUMS("+f", 32), EIGHT_SUMS("+f", 40), EIGHT_SUMS("+f", 48), EIGHT_SUMS("+f", 56), \
  EIGHT_SUMS("+f", 64), EIGHT_SUMS("+f", 72)
#define HALVES(width) \
  "wgmma.mma_async.sync.aligned.m64n" #width "k16.f32.f16.f16 {" \
  "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, " \
  "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, " \
  "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, " \
  "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63, " \
  "%64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79"

// d (64 x 160, over a warpgroup) = a (64 x 16) x b (16 x 160) in FP16, plus d itself if KEEP.
template <int KEEP>
__device__ __forceinline__ void multiply_halves(float (&d)[80], std::uint64_t a, std::uint64_t b) {
  asm volatile(HALVES(160) "}, %80, %81, %82, 1, 1, 0, 0;"
               : EIGHTY_SUMS
               : "l"(a), "l"(b), "n"(KEEP));
}

// The same, 168 and 176 wide.
template <int KEEP>
__device__ __forceinline__ void multiply_halves(float (&d)[84], std::uint64_t a, std::uint64_t b) {
  asm volatile(HALVES(168) ", %80, %81, %82, %83}, %84, %85, %86, 1, 1, 0, 0;"
               : EIGHTY_SUMS, "+f"(d[80]), "+f"(d[81]), "+f"(d[82]), "+f"(d[83])
               : "l"(a), "l"(b), "n"(KEEP));
}

template <int KEEP>
__device__ __forceinline__ void multiply_halves(float (&d)[88], std::uint64_t a, std::uint64_t b) {
  asm volatile(HALVES(176) ", %80, %81, %82, %83, %84, %85, %86, %87}, %88, %89, %90, 1, 1, 0, 0;"
               : EIGHTY_SUMS, EIGHT_SUMS("+f", 80)
               : "l"(a), "l"(b), "n"(KEEP));
}

// d (64 x 96, over a warpgroup) += a (64 x 32) x b (32 x 96) in unsigned bytes, modulo 2^32.
__device__ __forceinline__ void multiply_bytes(unsigned (&d)[48], std::uint64_t a, std::uint64_t b) {
  asm volatile(
      "wgmma.mma_async.sync.aligned.m64n96k32.s32.u8.u8 {"
      "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
      "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "
      "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47"
      "}, %48, %49, 1;"
      : EIGHT_SUMS("+r", 0), EIGHT_SUMS("+r", 8), EIGHT_SUMS("+r", 16), EIGHT_SUMS("+r", 24),
        EIGHT_SUMS("+r", 32), EIGHT_SUMS("+r", 40)
      : "l"(a), "l"(b));
}

#undef HALVES
#undef EIGHTY_SUMS
#undef EIGHT_SUMS
// clang-format on

}  // namespace tensor::ptx
