// Stands in for CUDA's header.
#pragma once

#include <cuda_pipeline.h>
