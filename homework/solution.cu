// The answer key. On a fast card the product takes a tenth of the time that the copies take, so
// most of this file is about copies.
//
// A copy from ordinary memory is slow because one thread of the driver moves it through a pinned
// buffer. Pinning the arrays themselves costs as much as it saves. So a crew of threads each moves
// pieces through a small pinned buffer of its own. B goes first; then each band of A is multiplied
// as soon as it has arrived, and its band of C sets off home, while later bands are still coming.

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <thread>
#include <vector>

#include "kernels/tensor/tensor.cu"  // NOLINT(bugprone-suspicious-include): a solution is one file
#include "kernels/tuned/tuned.cu"    // NOLINT(bugprone-suspicious-include)
#include "matmul.h"

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error while %s: %s\n", doing, cudaGetErrorString(status));
  std::_Exit(1);
}

void allocateDeviceMemory(void** M, int size) { check(cudaMalloc(M, size), "allocating"); }

void deallocateDeviceMemory(void* M) { check(cudaFree(M), "freeing"); }

namespace {

constexpr std::size_t PIECE_BYTES = 1 << 20;
constexpr unsigned MOST_MOVERS = 12;
constexpr std::size_t HUGE_PAGE = 2 << 20;
constexpr int BAND_ROWS = 1024;

// Below this, starting the crew takes longer than plain copies do.
constexpr int SMALLEST_FOR_A_CREW = 1200;

void wait_until(const std::atomic<int>& count, int value) {
  while (count.load() < value) std::this_thread::yield();
}

// The tensor rung where the card has it, and otherwise `tuned`, a band of rows at a time.
class Multiplier {
 public:
  Multiplier(const int* d_A, const int* d_B, int* d_C, int n, int band_rows)
      : whole_{Type::int32, d_A, d_B, d_C, {n, n, n, n, n, n}}, code_(tensor_gpu(0)) {
    if (!code_.takes(Type::int32)) code_ = tuned_gpu(0);
    const auto bytes_for = [&](int rows) {
      return code_.scratch_bytes(Type::int32, {rows, n, n, n, n, n});
    };
    const int last_rows = (n - 1) % band_rows + 1;
    const std::size_t bytes = std::max(bytes_for(std::min(band_rows, n)), bytes_for(last_rows));
    check(cudaMalloc(&whole_.scratch, bytes), "allocating");
  }
  ~Multiplier() { check(cudaFree(whole_.scratch), "freeing"); }
  Multiplier(const Multiplier&) = delete;
  Multiplier& operator=(const Multiplier&) = delete;

  void multiply(int first_row, int rows) const {
    const std::ptrdiff_t offset = std::ptrdiff_t{first_row} * whole_.shape.n;
    Operands band = whole_;
    band.a = whole_.as<int>().a + offset;
    band.c = whole_.as<int>().c + offset;
    band.shape.m = rows;
    code_.multiply(band);
    check(cudaStreamSynchronize(nullptr), "multiplying");
  }

 private:
  Operands whole_;
  KernelCode code_;
};

struct Piece {
  char* target;
  const char* source;
  std::size_t bytes;
  int band;
  bool homeward;
};

// Threads that take pieces in order. A homeward piece waits until its band has been multiplied.
class Crew {
 public:
  explicit Crew(int bands) : expected_(bands), arrived_(bands) {}
  ~Crew() {
    for (std::thread& mover : movers_) mover.join();
    check(cudaHostUnregister(buffers_), "unpinning memory");
    std::free(buffers_);
  }
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;

  void add(const int* target, const int* source, std::size_t elements, int band, bool homeward) {
    const std::size_t bytes = elements * sizeof(int);
    for (std::size_t at = 0; at < bytes; at += PIECE_BYTES) {
      pieces_.push_back({reinterpret_cast<char*>(const_cast<int*>(target)) + at,
                         reinterpret_cast<const char*>(source) + at,
                         std::min(PIECE_BYTES, bytes - at), band, homeward});
      if (!homeward) ++expected_[band];
    }
  }

  void start() {
    // One core is left for the thread that launches the kernels.
    const unsigned count = std::clamp(std::thread::hardware_concurrency(), 2U, MOST_MOVERS + 1) - 1;
    // Pinning is paid for by the page, so huge pages are asked for. Small ones work too.
    const std::size_t bytes = (count * PIECE_BYTES + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    buffers_ = static_cast<char*>(std::aligned_alloc(HUGE_PAGE, bytes));
    if (buffers_ == nullptr) throw std::bad_alloc();
    madvise(buffers_, bytes, MADV_HUGEPAGE);
    for (unsigned i = 0; i < count; ++i) {
      movers_.emplace_back(&Crew::move_pieces, this, buffers_ + i * PIECE_BYTES);
    }
    check(cudaHostRegister(buffers_, bytes, cudaHostRegisterDefault), "pinning memory");
    pinned_ = 1;
  }

  void wait_for_inputs(int band) const { wait_until(arrived_[band], expected_[band]); }
  void release_next_band() { ++bands_multiplied_; }

 private:
  void move_pieces(char* buffer) {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    const auto copy = [&](void* target, const void* source, std::size_t bytes) {
      wait_until(pinned_, 1);
      check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, stream), "copying");
      check(cudaStreamSynchronize(stream), "copying");
    };
    for (std::size_t i = next_piece_++; i < pieces_.size(); i = next_piece_++) {
      const Piece& piece = pieces_[i];
      if (piece.homeward) {
        wait_until(bands_multiplied_, piece.band + 1);
        copy(buffer, piece.source, piece.bytes);
        std::memcpy(piece.target, buffer, piece.bytes);
      } else {
        std::memcpy(buffer, piece.source, piece.bytes);
        copy(piece.target, buffer, piece.bytes);
        ++arrived_[piece.band];
      }
    }
    check(cudaStreamDestroy(stream), "destroying a stream");
  }

  std::vector<Piece> pieces_;
  std::vector<int> expected_;
  std::vector<std::atomic<int>> arrived_;
  std::atomic<std::size_t> next_piece_{0};
  std::atomic<int> bands_multiplied_{0};
  std::vector<std::thread> movers_;
  char* buffers_ = nullptr;
  std::atomic<int> pinned_{0};
};

}  // namespace

void matmul_optimized(const int* A, const int* B, int* C, const int* d_A, const int* d_B, int* d_C,
                      int n) {
  const std::size_t row = n;
  if (n < SMALLEST_FOR_A_CREW) {
    const std::size_t bytes = row * n * sizeof(int);
    check(cudaMemcpy(const_cast<int*>(d_A), A, bytes, cudaMemcpyHostToDevice), "copying");
    check(cudaMemcpy(const_cast<int*>(d_B), B, bytes, cudaMemcpyHostToDevice), "copying");
    Multiplier(d_A, d_B, d_C, n, n).multiply(0, n);
    check(cudaMemcpy(C, d_C, bytes, cudaMemcpyDeviceToHost), "copying");
    return;
  }

  const int bands = divide_up(n, BAND_ROWS);
  const auto rows_of = [&](int band) { return std::min(BAND_ROWS, n - band * BAND_ROWS); };
  const auto start_of = [&](int band) { return row * band * BAND_ROWS; };
  Crew crew(bands);
  crew.add(d_B, B, row * n, 0, /*homeward=*/false);
  for (int band = 0; band < bands; ++band) {
    crew.add(d_A + start_of(band), A + start_of(band), row * rows_of(band), band, false);
  }
  for (int band = 0; band < bands; ++band) {
    crew.add(C + start_of(band), d_C + start_of(band), row * rows_of(band), band, true);
  }
  crew.start();

  const Multiplier multiplier(d_A, d_B, d_C, n, BAND_ROWS);
  // A first launch has to load the kernels. This one does so while B is on its way; its product
  // is rubbish, and is overwritten.
  multiplier.multiply(0, BAND_ROWS);
  for (int band = 0; band < bands; ++band) {
    crew.wait_for_inputs(band);
    multiplier.multiply(band * BAND_ROWS, rows_of(band));
    crew.release_next_band();
  }
}
