// The fixture of every GPU test: skipped where there is no GPU.
#pragma once

#include <memory>

#include "src/harness/gpu.h"
#include "src/product/blocks.h"
#include "src/product/kernel_table.h"
#include "tests/support/products.h"

class OnGpu : public testing::Test {
 protected:
  void SetUp() override {
    const std::optional<Card> card = gpu::select_card({});
    if (!card) GTEST_SKIP() << "there is no GPU";
    device = gpu::open_device(*card);
  }

  static KernelCode code_of(const char* name, int block = 16) {
    return find_kernel(name)->gpu(block);
  }

  // Every kernel that this card can run, with every block size that makes a difference.
  static std::vector<KernelCode> every_kernel(Type type) {
    std::vector<KernelCode> kernels;
    for (const Kernel& kernel : kernel_table()) {
      for (const int block : block_sizes()) {
        const KernelCode code = kernel.gpu(block);
        if (code.obstacle == nullptr || code.obstacle(type).empty()) kernels.push_back(code);
        if (code.own_tiles) break;
      }
    }
    return kernels;
  }

  // How many of that many further launches differ from the first in any bit.
  int launches_that_differ(const KernelCode& code, const Shape& shape, int launches) {
    checking::Matrices matrices(*device, Type::float32, /*margins=*/true);
    matrices.load(shape, checking::Fill::random);
    matrices.run(code);
    const std::vector<unsigned> first = matrices.download<unsigned>(checking::Operand::c);
    int different = 0;
    for (int i = 0; i < launches; ++i) {
      matrices.run(code);
      different += matrices.download<unsigned>(checking::Operand::c) == first ? 0 : 1;
    }
    return different;
  }

  std::unique_ptr<checking::Device> device;
};
