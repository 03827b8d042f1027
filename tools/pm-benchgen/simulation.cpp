#include "simulation.hpp"

#include "core/metrics.hpp"
#include "random.hpp"

#include <fmt/format.h>

#include <ostream>

namespace pm::benchgen {
namespace {

double noise_factor(const SimulationOptions& options, Random& random) {
  if (options.noise == NoiseKind::uniform)
    return random.uniform(1 - options.level, 1 + options.level);
  if (options.noise == NoiseKind::lognormal)
    return std::exp(options.level * random.normal());
  const double jitter = random.uniform(0.98, 1.02);
  return random.chance(options.level) ? jitter * random.uniform(1, 3) : jitter;
}

class Writer {
public:
  Writer(std::ostream& out, const Workload& workload, const std::vector<Point>& points,
         const SimulationOptions& options)
      : out_(out), seed_(workload.seed), points_(points), options_(options) {
    for (const Point& point : points) {
      std::vector<std::string> members;
      for (std::size_t index = 0; index < point.size(); ++index)
        members.push_back(
            fmt::format(R"("{}":{})", workload.grid.parameters[index].name, point[index]));
      labels_.push_back(fmt::format("{}", fmt::join(members, ",")));
    }
  }

  void write(const Function& function) {
    const std::string path = "main->" + function.name;
    const auto visits = [&](const Point& at) { return function.calls.trips(at); };
    count(path, metric::visits, visits);
    if (!function.nests.empty()) {
      time(path, [&](const Point& at) { return computation_seconds(function, at); });
      if (options_.counts == Counts::loops || options_.counts == Counts::blocks)
        blocks(path, function);
    }
    if (!function.message)
      return;
    const Message& message = *function.message;
    for (const std::string& region : regions_of(message.operation)) {
      const std::string call = fmt::format("{}->{}", path, region);
      time(call, [&](const Point& at) { return message_seconds(message, function.calls, at); });
      count(call, metric::visits, visits);
      count(call, metric::bytes,
            [&](const Point& at) { return message_bytes(message, function.calls, at); });
    }
  }

private:
  void line(std::size_t point, const std::string& path, const std::string& name,
            const std::string& value) {
    out_ << fmt::format(R"({{"params":{{{}}},"callpath":"{}","metric":"{}","value":{}}})",
                        labels_[point], path, name, value)
         << '\n';
  }

  template <typename Formula>
  void count(const std::string& path, const std::string& name, const Formula& formula) {
    if (options_.counts != Counts::none)
      for (std::size_t point = 0; point < points_.size(); ++point)
        line(point, path, name, fmt::format("{:.0f}", formula(points_[point])));
  }

  template <typename Formula>
  void time(const std::string& path, const Formula& formula) {
    ++series_;
    for (std::uint32_t repetition = 0; repetition < options_.repetitions; ++repetition) {
      Random random{seed_, series_, repetition};
      for (std::size_t point = 0; point < points_.size(); ++point)
        line(point, path, metric::time,
             fmt::format("{:.9g}", formula(points_[point]) * noise_factor(options_, random)));
    }
  }

  void blocks(const std::string& path, const Function& function) {
    std::map<Point, double> total;
    int id = 0;
    const auto counter = [&](int weight, const Nest& nest, std::size_t depth) {
      const auto share = [&](const Point& at) {
        return weight * function.calls.trips(at) * nest.trips(at, depth);
      };
      for (const Point& at : points_)
        total[at] += share(at);
      if (options_.counts == Counts::loops)
        count(path, fmt::format("{}{}", metric::counter_prefix, id++), share);
    };
    counter(function.entry_blocks, {}, 0);
    for (const Nest& nest : function.nests)
      for (std::size_t level = 0; level < nest.loops.size(); ++level)
        counter(nest.loops[level].blocks_per_trip, nest, level + 1);
    count(path, metric::blocks, [&](const Point& at) { return total[at]; });
  }

  std::ostream& out_;
  std::uint32_t seed_;
  const std::vector<Point>& points_;
  const SimulationOptions& options_;
  std::vector<std::string> labels_;
  std::uint32_t series_ = 0;
};

} // namespace

void write_measurements(std::ostream& out, const Workload& workload,
                        const std::vector<Point>& points, const SimulationOptions& options) {
  Writer writer(out, workload, points, options);
  for (const Function& function : workload.functions)
    writer.write(function);
}

} // namespace pm::benchgen
