#include "laws/communication/protocol_ranges.hpp"

#include "numerics/least_squares.hpp"

#include <cmath>

namespace pm {
namespace {

/// A further range has to remove this much squared relative error: one size off by 15 %, or by
/// four times the noise.
constexpr double least_error = 0.15;
constexpr double least_deviations = 4;

using Sizes = std::vector<MessageTimes>;

struct Line {
  double start = 0;
  double slope = 0;
  double squares = 0;
};

/// A range of small messages says little about G, and one of large messages little about L.
/// Neither is taken as less than half the least that any size shows.
Line floor_of(const Sizes& sizes) {
  Line floor{HUGE_VAL, HUGE_VAL};
  for (const MessageTimes& size : sizes) {
    floor.start = std::min(floor.start, size.one_way / 2);
    floor.slope = std::min(floor.slope, size.one_way / size.bytes / 2);
  }
  return floor;
}

Line fit_line(const Sizes& sizes, const Line& floor) {
  Columns columns(2);
  Column times;
  Column weights;
  for (const MessageTimes& size : sizes) {
    columns[0].push_back(1);
    columns[1].push_back(size.bytes);
    times.push_back(size.one_way - floor.start - floor.slope * size.bytes);
    weights.push_back(1 / size.one_way);
  }
  const Column costs = solve_non_negative({columns, times, weights}).coefficients;
  Line line{floor.start + costs[0], floor.slope + costs[1]};
  for (const MessageTimes& size : sizes)
    line.squares += std::pow((line.start + line.slope * size.bytes) / size.one_way - 1, 2);
  return line;
}

/// The typical relative distance of a size's time from the line through its neighbours'.
double noise_of(const Sizes& sizes) {
  Column distances;
  for (std::size_t i = 1; i + 1 < sizes.size(); ++i) {
    const MessageTimes& below = sizes[i - 1];
    const MessageTimes& above = sizes[i + 1];
    const double share = (sizes[i].bytes - below.bytes) / (above.bytes - below.bytes);
    distances.push_back(
        std::abs((below.one_way + share * (above.one_way - below.one_way)) / sizes[i].one_way - 1));
  }
  return median(distances);
}

template <typename Function>
double median_of(const Sizes& sizes, const Function& function) {
  Column values;
  for (const MessageTimes& size : sizes)
    values.push_back(function(size));
  return median(values);
}

ProtocolRange parameters_of(const Sizes& sizes, const Line& floor, double from_bytes) {
  const Line line = fit_line(sizes, floor);
  // What grows with the size belongs to G, so o and g are read off the range's smallest sizes.
  const Sizes smallest(sizes.begin(), sizes.begin() + least_message_sizes);
  const double overhead =
      std::clamp(median_of(smallest, [](const MessageTimes& size) { return size.overhead; }), 0.0,
                 line.start / 2);
  const double gap = median_of(
      smallest, [&](const MessageTimes& size) { return size.gap - line.slope * size.bytes; });
  const double hidden = median_of(sizes, [](const MessageTimes& size) {
    return size.exposed_wait > 0 ? 1 - size.overlapped_wait / size.exposed_wait : 0;
  });
  return {from_bytes, line.start - 2 * overhead,   overhead, std::max(gap, 0.0),
          line.slope, std::clamp(hidden, 0.0, 1.0)};
}

} // namespace

std::vector<ProtocolRange> fit_protocol_ranges(const Sizes& sizes) {
  const auto slice = [&](std::size_t begin, std::size_t end) {
    return Sizes(sizes.data() + begin, sizes.data() + end);
  };
  const Line floor = floor_of(sizes);
  const double range_penalty =
      std::pow(std::max(least_error, least_deviations * noise_of(sizes)), 2);
  // The best split of the first `end` sizes, and where its last range begins.
  Column costs(sizes.size() + 1, HUGE_VAL);
  std::vector<std::size_t> begins(costs.size());
  costs[0] = 0;
  for (std::size_t end = least_message_sizes; end <= sizes.size(); ++end)
    for (std::size_t begin = 0; begin + least_message_sizes <= end; ++begin)
      if (const double cost =
              costs[begin] + range_penalty + fit_line(slice(begin, end), floor).squares;
          cost < costs[end]) {
        costs[end] = cost;
        begins[end] = begin;
      }

  std::vector<ProtocolRange> ranges;
  for (std::size_t end = sizes.size(); end > 0; end = begins[end]) {
    const std::size_t begin = begins[end];
    const double from =
        begin == 0 ? 0 : std::ceil((sizes[begin - 1].bytes + sizes[begin].bytes) / 2);
    ranges.insert(ranges.begin(), parameters_of(slice(begin, end), floor, from));
  }
  return ranges;
}

} // namespace pm
