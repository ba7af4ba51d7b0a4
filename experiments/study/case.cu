// One kernel of the study. make sets CASE_NAME, CASE_FILE, CASE_BLOCK and the knobs.
#include <cuda_runtime.h>

#include <type_traits>

#include "experiments/study/cases.h"

#ifndef ELEMENT
#define ELEMENT float
#endif

namespace {

#include CASE_FILE

KernelCode case_code(int /*block*/) {
  KernelCode code;
  std::get<KernelFunction<ELEMENT>>(code.functions) = multiply_yours<ELEMENT, CASE_BLOCK>;
  code.tiling = tiling_yours(CASE_BLOCK);
  code.source = study_cases().at(CASE_NAME).source.c_str();
  return code;
}

constexpr Type CASE_TYPE = std::is_same_v<ELEMENT, float>    ? Type::float32
                           : std::is_same_v<ELEMENT, double> ? Type::float64
                                                             : Type::int32;
const bool IS_LISTED =
    study_cases().insert({CASE_NAME, {CASE_TYPE, case_code, CASE_FILE, ""}}).second;

}  // namespace
