#include "kernels/tensor/tensor.h"
#include "tests/gpu/gpu_test.h"
#include "tests/support/tiles.h"

using namespace checking;

namespace {

class EveryTile : public OnGpu {
 protected:
  void expect_all_right(const std::vector<tuned::Option>& options, Type type, int pad = 3,
                        int cols_beyond = 1) {
    for (const tuned::Option& option : options) {
      const int past_one_round = option.tile.resident / 2 + 3;
      for (const auto& [down, steps] : {std::pair{1, 1}, {2, 37}, {past_one_round, 3}}) {
        expect_every_schedule_right(*device, option, type, down, steps, multiprocessor_count(), pad,
                                    cols_beyond);
      }
    }
  }
};

TEST_F(EveryTile, IsRightWithEverySchedule) {
  for (const Type type : ALL_TYPES) expect_all_right(tuned::options_for(type), type);
}

TEST_F(EveryTile, OfTheTensorCoresIsRightWithEverySchedule) {
  const std::string obstacle = code_of("tensor").obstacle(Type::float64);
  if (!obstacle.empty()) GTEST_SKIP() << obstacle;
  // Rows of odd length are copied by threads, and padded ones by the copy engine.
  for (const int pad : {1, 2}) expect_all_right(tensor::double_options(), Type::float64, pad);
  // Rows that hold whole pairs are stored straight from the lanes.
  expect_all_right(tensor::double_options(), Type::float64, 2, /*cols_beyond=*/2);
}

}  // namespace
