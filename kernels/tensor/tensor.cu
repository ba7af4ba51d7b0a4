// Chooses how the tensor rung takes a product, and queues its kernels.

#include "kernels/tensor/tensor.h"

#include "kernels/tensor/plan.cuh"
#include "kernels/tuned/tuned.h"

#ifdef WITH_SM_90A
#include "kernels/tensor/double_direct.cuh"
#include "kernels/tensor/double_kernel.cuh"
#include "kernels/tensor/double_outer.cuh"
#include "kernels/tensor/pipeline.cuh"
#include "kernels/tuned/vector.cuh"
#endif

namespace tensor {
namespace {

const char* obstacle(Type /*type*/) {
  if (gpu::attribute(cudaDevAttrComputeCapabilityMajor) != 9) {
    return "it needs instructions that only capability 9.0 has (H100, H200).";
  }
#ifdef WITH_SM_90A
  return "";
#else
  return "this build has no code for sm_90a. Rebuild with CUDA 12 or later, and 90 in any ARCH.";
#endif
}

// A product is packed and multiplied in tiles of this width, or else multiplied as it is.
struct Route {
  int tile_cols = 0;
  tuned::Choice unpacked;
};

Route route_for(Type type, const Shape& shape) {
  if (type == Type::float64) return {0, tuned::choose_among(double_options(), shape)};
  Route route{0, tuned::choose(type, shape)};
  static const int multiprocessors = multiprocessor_count();
  const Packing packing = cheapest_packing(type, shape, multiprocessors);
  if (packing.cycles < route.unpacked.cycles) route.tile_cols = packing.tile_cols;
  return route;
}

std::size_t scratch_bytes(Type type, const Shape& shape) {
  const Route route = route_for(type, shape);
  Scratch scratch(nullptr);
  if (route.tile_cols != 0 && type == Type::int32) {
    lay_out(Product<unsigned>{nullptr, nullptr, nullptr, shape}, route.tile_cols, scratch);
  } else if (route.tile_cols != 0) {
    lay_out(Product<float>{nullptr, nullptr, nullptr, shape}, route.tile_cols, scratch);
  }
  return scratch.used() + route.unpacked.scratch_bytes();
}

tuned::Request last_request;

#ifdef WITH_SM_90A

template <typename T, int COLS>
void multiply_packed(const Operands& operands, const tuned::Choice& if_unsafe) {
  const Product<T> product = operands.as<T>();
  Scratch scratch(operands.scratch);
  const Inputs<T> inputs = lay_out(product, COLS, scratch);
  queue_packing(inputs);

  constexpr int SHARED_BYTES = sizeof(Ring<T, COLS>);
  static const int resident =
      resident_blocks(multiply_tensor<T, COLS>, PIPELINE_THREADS, SHARED_BYTES);
  const TileGrid grid = grid_of(product.shape, COLS);
  queue_kernel(multiply_tensor<T, COLS>,
               {std::min(grid.tiles(), resident), PIPELINE_THREADS, SHARED_BYTES, /*early=*/true},
               inputs, grid, product.c, product.shape.ldc);

  // The host never learns the guard's verdict: both kernels are queued, and one returns at once.
  if constexpr (std::is_same_v<T, float>) {
    Operands rest = operands;
    rest.scratch = scratch.take<unsigned char>(0);
    if_unsafe.queue(rest, last_request = inputs.unsafe);
  }
}

#endif

void multiply(const Operands& operands) {
  const Route route = route_for(operands.type, operands.shape);
#ifdef WITH_SM_90A
  if (route.tile_cols == 96) return multiply_packed<unsigned, 96>(operands, route.unpacked);
  if (route.tile_cols == 160) return multiply_packed<float, 160>(operands, route.unpacked);
  if (route.tile_cols == 168) return multiply_packed<float, 168>(operands, route.unpacked);
  if (route.tile_cols == 176) return multiply_packed<float, 176>(operands, route.unpacked);
#endif
  route.unpacked.queue(operands);
}

}  // namespace

// clang-format off
const std::vector<tuned::Option>& double_options() {
  static const std::vector<tuned::Option> options = {
#ifdef WITH_SM_90A
      // Warps down and across, a warp's rows and columns, and teams;
      //                                    then depth, stages  cycles: step piece  wait
      ring_option<DoubleTile<2, 4, 64, 32, 1,     16, 6>>             ({2096, 7767, 2289}),
      ring_option<DoubleTile<2, 4, 48, 32, 1,     32, 3>>             ({3087, 5173, 3151}),
      ring_option<DoubleTile<2, 4, 40, 32, 1,     32, 4>>             ({2657, 4464, 2947}),
      ring_option<DoubleTile<4, 2, 32, 32, 1,     32, 4>>             ({2285, 4144, 2652}),
      ring_option<DoubleTile<4, 2, 24, 32, 1,     32, 5>>             ({1645, 2854, 2380}),
      ring_option<DoubleTile<2, 2, 32, 32, 2,     32, 4>>             ({1118, 4739, 1123}),
      ring_option<DoubleTile<2, 2, 32, 16, 2,     32, 6>>             ({ 760, 2366,  660}),
      ring_option<DoubleTile<2, 2, 24, 16, 2,     32, 6>>             ({ 666, 1836,  473}),
      ring_option<DoubleTile<1, 2, 32, 16, 4,     64, 4>>             ({ 924, 2193,  310}),
      ring_option<DoubleTile<4, 1, 16, 16, 2,     64, 4>>             ({1155, 2272, 1163}),
      ring_option<DoubleTile<1, 8, 32, 16, 1,     32, 4>>             ({1407, 1635, 1339}),
      ring_option<DoubleTile<1, 8, 16, 16, 1,     32, 4>>             ({1098, 1918,  236}),
      //                                    then steps, blocks
      direct_option<DirectTile<1, 1, 16, 16, 8,    2, 2>>             ({ 369, 1278,  405}),
      direct_option<DirectTile<1, 1,  8, 16, 4,    4, 6>>             ({ 572,   43,  466}),
      direct_option<DirectTile<1, 1, 32, 16, 4,    2, 4>>             ({ 147,  749, 1958}),
      direct_option<DirectTile<1, 4, 16, 32, 1,    1, 4>>             ({ 156,  751,  855}),
      direct_option<DirectTile<2, 2, 16, 16, 1,    2, 6>>             ({ 283,  216, 1199}),
      direct_option<DirectTile<1, 4,  8, 32, 2,    2, 2>>             ({ 397, 1076,  992}),
      direct_option<tuned::MatrixByVectors<double, 1>>                ({ 189,  846, 1011}),
      direct_option<tuned::MatrixByLongVector<double, 1, 8, 5>>       ({ 318,  209,  454}),
      direct_option<tuned::VectorsByMatrix<double, 1, 64>>            ({ 179,  553,  838}),
      outer_option(),
#endif
  };
  return options;
}
// clang-format on

bool went_to_tuned(const Operands& operands) {
  if (route_for(operands.type, operands.shape).tile_cols == 0) return true;
  if (operands.type == Type::int32) return false;
  std::uint64_t flag = 0;
  check(cudaMemcpy(&flag, last_request.flag, sizeof flag, cudaMemcpyDeviceToHost),
        "reading the guard's verdict");
  return flag == last_request.number;
}

}  // namespace tensor

KernelCode tensor_gpu(int /*block*/) {
  KernelCode code;
  code.multiply = tensor::multiply;
  code.scratch_bytes = tensor::scratch_bytes;
  code.obstacle = tensor::obstacle;
  return code;
}
