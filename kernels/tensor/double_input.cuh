// How windows of A and B reach shared memory in a double product, with zeros past their edges.
#pragma once

#include <cuda.h>

#include "kernels/common/async_copy.cuh"
#include "kernels/tensor/double_tile.cuh"

namespace tensor {

template <int ROWS, int COLS>
__device__ __forceinline__ void copy_by_engine(Window<ROWS, COLS>& window, const CUtensorMap& map,
                                               int top, int left, ptx::Barrier& full) {
#pragma unroll
  for (int panel = 0; panel < COLS / PANEL; ++panel) {
    ptx::copy_box(window.panels[panel], &map, top, left + panel * PANEL, full);
  }
}

// The copy engine (TMA) needs rows that start on 16 bytes. Any others are copied by the threads.
struct DoubleInput {
  const double* elements;
  int rows, cols, stride;
  bool has_map = false;

  template <int ROWS, int COLS>
  __device__ __forceinline__ void copy_by_threads(Window<ROWS, COLS>& window, int top,
                                                  int left) const {
    constexpr int ACROSS = COLS % 32 == 0 ? 32 : PANEL;  // threads along a row
    constexpr int DOWN = PRODUCER_THREADS / ACROSS;
    const unsigned row = threadIdx.x % PRODUCER_THREADS / ACROSS;
    const unsigned col = threadIdx.x % ACROSS;
    const int rows_left = rows - top - static_cast<int>(row);
    const int cols_left = cols - left - static_cast<int>(col);
    const double* source = elements + (std::int64_t{top + row} * stride + left + col);
#pragma unroll
    for (int i = 0; i < ROWS; i += DOWN, source += std::int64_t{DOWN} * stride) {
      double2& pair = window.panels[col / PANEL][row + i][swizzled(row + i % 8, col % PANEL / 2)];
      double* target = reinterpret_cast<double*>(&pair) + col % 2;
#pragma unroll
      for (int j = 0; j < COLS; j += ACROSS) {
        start_copy(target + j * ROWS, source + j, i < rows_left && j < cols_left);
      }
    }
  }
};

// The driver's function is looked up, so that the lab starts on a machine with no driver.
inline auto tensor_map_encoder() {
  constexpr const char* NAME = "cuTensorMapEncodeTiled";
  void* function = nullptr;
#if CUDART_VERSION >= 12050
  const cudaError_t status = cudaGetDriverEntryPointByVersion(NAME, &function, 12000, 0);
#else
  const cudaError_t status = cudaGetDriverEntryPoint(NAME, &function, 0);
#endif
  check(status, "looking for the driver's tensor maps");
  return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(function);
}

// False if the copy engine cannot read this input.
inline bool make_map(const DoubleInput& input, int window_rows, CUtensorMap& map) {
  static const auto encode = tensor_map_encoder();
  if (input.stride % 2 != 0 || reinterpret_cast<std::uintptr_t>(input.elements) % 16 != 0)
    return false;
  const cuuint64_t sides[] = {static_cast<cuuint64_t>(input.cols),
                              static_cast<cuuint64_t>(input.rows)};
  const cuuint64_t row_bytes = sizeof(double) * input.stride;
  const cuuint32_t box[] = {PANEL, static_cast<cuuint32_t>(window_rows)};
  const cuuint32_t every_element[] = {1, 1};
  return encode(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT64, 2, const_cast<double*>(input.elements),
                sides, &row_bytes, box, every_element, CU_TENSOR_MAP_INTERLEAVE_NONE,
                CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
                CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) == CUDA_SUCCESS;
}

}  // namespace tensor
