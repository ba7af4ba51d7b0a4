#include "src/profile/profile.h"

#include <algorithm>

namespace profile {

void Profile::complete(const SampledBlock& sample, const Traffic& first_block, Detail detail) {
  std::vector<Phase> compiled = sample.phases;
  for (Phase& phase : compiled) sample.compiler.compile(phase);
  const PlacedLoads placed(sample.tracer, compiled);
  for (std::size_t array = 0; array < sample.tracer.arrays().size(); ++array)
    sample_loads.push_back(placed.sample(static_cast<int>(array)));
  const TagsByArray tags_by_array =
      detail == Detail::counts ? TagsByArray{} : placed.tag_averages(sample.placing);
  tags = overall(tags_by_array, traffic);
  lines = lines_of_launch(sample.tracer, sample.compiler, traffic, compiled);
  weigh_lines(lines, traffic, tags_by_array, target.capability);
  if (detail == Detail::counts) return;

  work.shared_bytes = sample.tracer.shared_bytes();
  work.registers =
      residency.footprint ? residency.footprint->registers_per_thread : usual_registers(work);
  work.block.add(traffic, 1 / static_cast<double>(work.blocks));
  work.whole_block_ratio =
      std::max(1.0, first_block.requests() / std::max(1.0, work.block.requests()));
  work.passes_for_a_load = tags.passes_on(target.capability.value_or(USUAL_CAPABILITY));
  work.lines_in_flight = lines_in_flight(sample.tracer, compiled, work.block.waits);
  if (work.product) prediction = predict_time(work, target);
  if (detail == Detail::advice) advice = advice_for(work, sample, lines, target);
}

}  // namespace profile
