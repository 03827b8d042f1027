#include "core/experiment.hpp"

#include <gtest/gtest.h>

namespace pm {
namespace {

TEST(Metrics, KnowTheirTraits) {
  EXPECT_TRUE(Metric::of("blocks:f.L1").is_counter());
  EXPECT_TRUE(Metric::of("blocks:f.L1").is_count());
  EXPECT_TRUE(Metric::of("bytes").adds_up());
  EXPECT_FALSE(Metric::of("visits").adds_up());
  EXPECT_TRUE(Metric::of("overlap_time").is_time());
  EXPECT_FALSE(Metric::of("overlap_time").may_have_prior());
  EXPECT_FALSE(Metric::of("energy").is_count());
}

TEST(Metrics, TheCostIsARunTimeThenAnythingNoisyThenACount) {
  Experiment experiment;
  experiment.count_metrics = {"time", "cells"};
  EXPECT_TRUE(experiment.metric("cells").is_count());
  const std::vector<std::string> order{"time", "walltime", "energy", "blocks", "visits", "cells"};
  for (std::size_t i = 0; i < order.size(); ++i)
    for (std::size_t j = 0; j < order.size(); ++j)
      EXPECT_EQ(experiment.metric(order[i]).is_better_cost_than(experiment.metric(order[j])), i < j)
          << order[i] << " and " << order[j];
}

} // namespace
} // namespace pm
