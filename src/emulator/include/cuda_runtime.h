// Stands in for CUDA's header when a kernel file that includes it is compiled for the CPU.
#pragma once

#include "src/emulator/cuda_shim.h"
