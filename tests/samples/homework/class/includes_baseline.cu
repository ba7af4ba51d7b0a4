#include "baseline.cu"
