// The tiles that `tuned` chooses among. share.cuh runs any of them, and choice.h says which.

#include "kernels/tuned/tuned.h"

#include <cstring>
#include <optional>

#include "kernels/common/largest_tiles.h"
#include "kernels/tuned/share.cuh"
#include "kernels/tuned/tile.cuh"
#include "kernels/tuned/vector.cuh"

namespace tuned {
inline namespace ON_THIS_DEVICE {

// clang-format off
const std::vector<Option>& options_for(Type type) {
  //                             rows cols depth  owned teams blocks copying
  //                                                                    cycles: step  piece wait
  static const std::vector<Option> for_float = {
      option<RegisterTile<float,   LARGEST_ROWS, LARGEST_COLS,
                                            16,  12, 8,  1,   3,   8>>({1820, 3650,  80}),
      option<RegisterTile<float,   64,  64, 32,   8, 8,  4,   2,   3>>({1350, 2020, 100}),
      option<RegisterTile<float,   32,  64, 32,   8, 8,  4,   4,   3>>({ 710, 1050, 280}),
      option<RegisterTile<float,   64,  32, 32,   8, 4,  2,   5,   6>>({ 870,  800, 210}),
      option<RegisterTile<float,   16,  32, 64,   4, 4,  4,   6,   2>>({ 650,  480, 140}),
      // For a short k, where storing C is most of the work.
      option<RegisterTile<float,   64, 128,  8,   8, 8,  1,   4,   3>>({ 650, 1780, 130}),
      option<RegisterTile<float,   32,  64,  8,   4, 4,  1,  10,   2>>({ 240,  450, 360}),
      option<MatrixByVectors<float, 1>>                               ({ 320,  370, 170}),
      option<MatrixByVectors<float, 4>>                               ({ 710,  930, 390}),
      option<MatrixByLongVector<float, 2, 8, 5>>                      ({ 230,  280, 400}),
      option<VectorsByMatrix<float, 1, 256, 32>>                      ({ 230,  300, 740}),
      option<VectorsByMatrix<float, 1, 32>>                           ({ 120,  290, 810}),
      option<VectorsByMatrix<float, 1, 32, 32, 16>>                   ({ 700,  320, 450}),
      option<VectorsByMatrix<float, 4, 64>>                           ({ 600,  360, 280}),
      option<VectorsByMatrix<float, 8, 128>>                          ({ 710,  660, 350}),
  };
  // Every tile adds to the time of a build, so the other types have fewer.
  static const std::vector<Option> for_double = {
      option<RegisterTile<double,  64, 128,  8,   8, 8,  1,   2,   4>>({1300, 3400, 130}),
      option<RegisterTile<double,  16,  32, 32,   4, 4,  4,   4,   2>>({ 560,  500, 250}),
      option<MatrixByVectors<double, 1>>                              ({1040,  400, 150}),
      option<VectorsByMatrix<double, 1, 128>>                         ({ 760,  400, 280}),
  };
  static const std::vector<Option> for_int = {
      option<RegisterTile<unsigned, 96, 128, 16, 12, 8,  1,   3,   8>>({3130, 3650,  80}),
      option<RegisterTile<unsigned, 16, 32, 32,   4, 4,  4,   6,   2>>({ 370,  360, 250}),
      option<MatrixByVectors<unsigned, 1>>                            ({ 520,  250, 150}),
      option<VectorsByMatrix<unsigned, 1, 128>>                       ({ 380,  280, 280}),
  };
  return type == Type::float32 ? for_float : type == Type::float64 ? for_double : for_int;
}
// clang-format on

Choice choose_among(const std::vector<Option>& options, const Shape& shape) {
  // Choosing takes longer than a small product, and the same one usually comes again.
  struct Asked {
    const std::vector<Option>* options;
    Shape shape;
    Choice choice;
  };
  static thread_local std::optional<Asked> last;
  if (last && last->options == &options && std::memcmp(&last->shape, &shape, sizeof shape) == 0) {
    return last->choice;
  }

  static const int multiprocessors = multiprocessor_count();
  Choice best{&options.front(), {}, INFINITY};
  for (const Option& option : options) {
    if (!suits(option.tile, shape)) continue;
    for (const Schedule& schedule : schedules_for(option.tile, shape, multiprocessors)) {
      const double cycles = option.cost_rule(option.tile, schedule, shape, multiprocessors);
      if (cycles < best.cycles) best = {&option, schedule, cycles};
    }
  }
  last = Asked{&options, shape, best};
  return best;
}

}  // namespace ON_THIS_DEVICE
}  // namespace tuned

#ifdef __CUDACC__
KernelCode tuned_gpu(int /*block*/) {
#else
KernelCode tuned_emulated(int /*block*/) {
#endif
  KernelCode code;
  code.multiply = [](const Operands& operands) {
    tuned::choose(operands.type, operands.shape).queue(operands);
  };
  code.scratch_bytes = [](Type type, const Shape& shape) {
    return tuned::choose(type, shape).scratch_bytes();
  };
  return code;
}
