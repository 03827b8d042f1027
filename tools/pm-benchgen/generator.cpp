#include "generator.hpp"

#include "core/input_error.hpp"
#include "nest_generator.hpp"

#include <algorithm>

namespace pm::benchgen {
namespace {

/// What one function may do on one rank, one step beyond the grid.
struct Budget {
  double trips;
  double bytes;
  double calls;
};
constexpr Budget runnable_budget{2e6, 5e5, 70};
/// Counts stay exact in a double.
constexpr Budget simulated_budget{1e14, 1e14, 1e9};
constexpr int max_attempts = 2000;

class FunctionDrawer {
public:
  FunctionDrawer(const Grid& grid, const GeneratorOptions& options, std::uint32_t index)
      : grid_(grid), options_(options), index_(index), random_{options.seed, index},
        budget_(options.runnable ? runnable_budget : simulated_budget) {}

  Function draw() {
    for (int attempt = 0; attempt < max_attempts; ++attempt) {
      Function function;
      function.name = "F" + std::to_string(index_);
      function.entry_blocks = random_.pick({1, 2, 3, 5, 9});
      function.entry_seconds = random_.log_uniform(2e-8, 2e-6);
      function.calls = draw_calls();
      if (function.calls.trips(grid_.next_point()) <= budget_.calls &&
          (!options_.computation || add_computation(function)) &&
          (!options_.communication || add_message(function)))
        return options_.runnable ? function : with_wide_costs(std::move(function));
    }
    throw InputError("the parameters' values are too large for functions of a usable size");
  }

private:
  /// Real blocks cost from a tenth of a nanosecond to a second: some call a library or wait for a
  /// file, often in an outer loop, and some messages cross a slow network. Counts stay as drawn.
  [[nodiscard]] Function with_wide_costs(Function function) const {
    Random random{options_.seed, index_, 1};
    const double scale = random.chance(0.5) ? 1 : random.log_uniform(0.3, 1e8);
    function.entry_seconds *= scale;
    const Point corner = grid_.corner();
    for (Nest& nest : function.nests) {
      for (Loop& loop : nest.loops)
        loop.seconds_per_trip *= scale;
      if (nest.loops.size() > 1 && random.chance(0.25))
        nest.loops[0].seconds_per_trip += random.log_uniform(0.2, 5) * nest.seconds(corner) /
                                          std::max(nest.trips(corner, 1), 1.0);
    }
    if (function.message && random.chance(0.25))
      function.message->alpha *= random.log_uniform(1, 1e3);
    return function;
  }

  Nest draw_calls() {
    if (options_.many_visits) {
      Nest calls = draw_nest(grid_, {18, 0.75, false}, random_);
      resize(calls, random_.log_uniform(1e3, 1e7) / calls.trips(grid_.corner()), grid_);
      return calls;
    }
    if (options_.strong_scaling || random_.chance(0.6))
      return {};
    Loop loop;
    if (random_.chance(0.3)) {
      loop.extent.multiplier = random_.pick({2, 5, 10, 20});
      return {{loop}};
    }
    loop.extent.factors = {{random_.below(grid_.parameters.size()), linear}};
    Nest calls{{loop}};
    resize(calls, 40 / calls.trips(grid_.corner()), grid_);
    return calls;
  }

  Nest draw_work() {
    const NestChoices choices{options_.many_visits ? 18 : 36, options_.many_visits ? 0.75 : 0.6};
    Nest nest = draw_nest(grid_, choices, random_);
    const auto ranks = grid_.ranks();
    if (!options_.strong_scaling || !ranks)
      return nest;
    while (nest.growth().count(*ranks) > 0 || nest.loops[0].shape != LoopShape::counted ||
           (nest.loops.size() > 1 && nest.loops[1].shape == LoopShape::triangular))
      nest = draw_nest(grid_, choices, random_);
    Extent& shared = nest.loops[0].extent;
    shared.factors[*ranks] = {-12, 0};
    shared.multiplier *= std::ceil(grid_.corner()[*ranks] / 10) * 10;
    return nest;
  }

  /// Nests take between about 5 % and 100 % of the dearest one's time at the grid's corner.
  bool add_computation(Function& function) {
    const Point corner = grid_.corner();
    const double wanted =
        options_.runnable ? random_.log_uniform(5e-5, 2e-3) : random_.log_uniform(1e-4, 10);
    const std::size_t count =
        options_.many_visits ? random_.pick({1, 1, 2}) : random_.pick({1, 2, 2, 3, 3});
    double dearest = wanted / function.calls.trips(corner);
    for (std::size_t index = 0; index < count; ++index) {
      Nest nest = draw_work();
      resize(nest, std::min(1.0, 0.1 * dearest / nest.seconds(corner)), grid_);
      dearest = std::max(dearest, nest.seconds(corner));
      function.nests.push_back(std::move(nest));
    }
    double trips = 0;
    for (Nest& nest : function.nests) {
      const double ratio = random_.log_uniform(0.05, 1) * dearest / nest.seconds(corner);
      resize(nest, std::max(1.0, ratio), grid_);
      trips += std::max(nest.trips(grid_.next_point()), nest.trips(corner));
    }
    return trips * function.calls.trips(grid_.next_point()) <= budget_.trips;
  }

  bool add_message(Function& function) {
    Message message;
    message.operation = static_cast<Operation>(index_ % operation_count);
    message.ranks = grid_.ranks().value_or(0);
    message.element_size = random_.pick({4, 8});
    message.overhead = random_.log_uniform(5e-8, 1e-6);
    message.alpha = random_.log_uniform(5e-7, 2e-5);
    message.beta = random_.log_uniform(4e-11, 1e-9);
    message.gamma = random_.log_uniform(5e-11, 5e-10);
    if (random_.chance(0.9)) {
      message.elements = draw_nest(grid_, {24, 0.5, true}, random_);
      // From messages that cost only latency to those that cost only bandwidth.
      const double bytes = random_.log_uniform(1e3, options_.runnable ? 1e5 : 1e8);
      resize(message.elements, bytes / message_bytes(message, {}, grid_.corner()), grid_);
    }
    function.message = message;
    return message_bytes(message, function.calls, grid_.next_point()) <= budget_.bytes &&
           message_bytes(message, {}, grid_.corner()) <= 1e9;
  }

  const Grid& grid_;
  const GeneratorOptions& options_;
  std::uint32_t index_;
  Random random_;
  Budget budget_;
};

} // namespace

Workload generate(const Grid& grid, const GeneratorOptions& options) {
  std::set<std::string> names;
  for (const Parameter& parameter : grid.parameters)
    if (!names.insert(parameter.name).second)
      throw InputError("the parameter " + parameter.name + " is given twice");
  if (options.communication && !grid.ranks())
    throw InputError("communication needs the parameter p; add it, or use --kind computation");
  if (options.strong_scaling && (!grid.ranks() || grid.parameters.size() < 2))
    throw InputError("strong scaling needs the parameter p and one more");

  Workload workload{options.seed, grid, {}};
  for (std::uint32_t index = 0; index < options.functions; ++index)
    workload.functions.push_back(FunctionDrawer(grid, options, index).draw());
  return workload;
}

} // namespace pm::benchgen
