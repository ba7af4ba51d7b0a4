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
        if (code.takes(type)) kernels.push_back(code);
        if (code.own_tiles) break;
      }
    }
    return kernels;
  }

  // How many of that many further launches differ from the first in any bit.
  int launches_that_differ(const KernelCode& code, const Shape& shape, int launches,
                           Type type = Type::float32) {
    checking::Matrices matrices(*device, type, /*margins=*/true);
    matrices.load(shape, checking::Fill::random);
    matrices.run(code);
    const std::size_t bytes = size_of(type) * shape.m * shape.ldc;
    const auto bits = [&] { return matrices.download<char>(matrices.operands().c, bytes); };
    const std::vector<char> first = bits();
    int different = 0;
    for (int i = 0; i < launches; ++i) {
      matrices.run(code);
      different += bits() == first ? 0 : 1;
    }
    return different;
  }

  std::unique_ptr<checking::Device> device;
};
