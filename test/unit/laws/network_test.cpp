#include "laws/communication/protocol_ranges.hpp"
#include "laws/communication/traffic.hpp"

#include <gtest/gtest.h>

#include <random>

namespace pm {
namespace {

Machine two_protocols() {
  Machine machine;
  machine.network = {{0, 1e-6, 2e-7, 5e-7, 4e-10, 0.8}, {12288, 8e-6, 5e-7, 6e-6, 1e-10, 0.1}};
  return machine;
}

std::vector<MessageTimes> simulate(const Machine& machine, double noise) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> factor(1 - noise, 1 + noise);
  std::vector<MessageTimes> sizes;
  for (int power = 0; power <= 23; ++power) {
    const double bytes = 1 << power;
    const ProtocolRange& range = machine.range_of(bytes);
    const double wire = range.latency + bytes * range.gap_per_byte;
    sizes.push_back({bytes, range.one_way(bytes) * factor(random), range.overhead,
                     range.gap + bytes * range.gap_per_byte, wire, wire * (1 - range.overlap)});
  }
  return sizes;
}

TEST(ProtocolRanges, PlantedParametersComeBack) {
  const Machine machine = two_protocols();
  const std::vector<ProtocolRange> ranges = fit_protocol_ranges(simulate(machine, 0));
  ASSERT_EQ(ranges.size(), 2U);
  for (std::size_t i = 0; i < ranges.size(); ++i)
    for (const auto member :
         {&ProtocolRange::from_bytes, &ProtocolRange::latency, &ProtocolRange::overhead,
          &ProtocolRange::gap, &ProtocolRange::gap_per_byte, &ProtocolRange::overlap})
      EXPECT_NEAR(ranges[i].*member, machine.network[i].*member, 1e-6 * machine.network[i].*member);
}

TEST(ProtocolRanges, NoiseMakesNoProtocol) {
  Machine machine = two_protocols();
  EXPECT_EQ(fit_protocol_ranges(simulate(machine, 0.05)).size(), 2U);
  machine.network.pop_back();
  EXPECT_EQ(fit_protocol_ranges(simulate(machine, 0.05)).size(), 1U);
}

TEST(Traffic, AnExchangeTakesOneMessagesTime) {
  const Machine machine = two_protocols();
  for (const double bytes : {8.0, 1e6}) {
    const double exchange = Traffic::of_exchanges(1, 2, 2 * bytes).time(machine);
    EXPECT_DOUBLE_EQ(exchange, machine.range_of(bytes).one_way(bytes));
    EXPECT_DOUBLE_EQ(exchange, Traffic::of_posts(2, 2 * bytes).time(machine) +
                                   Traffic::of_completions(1, 2, 2 * bytes).time(machine));
  }
}

TEST(Traffic, PollingCostsNoLatency) {
  EXPECT_EQ(Traffic::of_completions(1e6, 4, 400).latencies, 2);
}

TEST(Traffic, ACollectiveOfOneRankIsFree) {
  EXPECT_EQ(Traffic::of_rounds(0, 1e6, 1e6).time(two_protocols()), 0);
}

} // namespace
} // namespace pm
