#pragma once

#include "core/experiment_builder.hpp"
#include "core/expression_writer.hpp"
#include "pipeline/model_experiment.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <random>

namespace pm::test {

using Function = std::function<double(const Point&)>;

/// Every combination of the values.
inline std::vector<Point> grid(const std::vector<Column>& axes) {
  std::vector<Point> points{{}};
  for (const Column& values : axes) {
    std::vector<Point> longer;
    for (const Point& point : points)
      for (const double value : values) {
        longer.push_back(point);
        longer.back().push_back(value);
      }
    points = longer;
  }
  return points;
}

/// A line for each parameter through the smallest values, and the extra points.
inline std::vector<Point> lines(const std::vector<Column>& axes, std::vector<Point> points = {}) {
  Point base;
  for (const Column& values : axes)
    base.push_back(values.front());
  points.push_back(base);
  for (std::size_t i = 0; i < axes.size(); ++i)
    for (std::size_t level = 1; level < axes[i].size(); ++level) {
      points.push_back(base);
      points.back()[i] = axes[i][level];
    }
  return points;
}

inline const Column ranks{2, 4, 8, 16, 32};
inline const Column sizes{100, 200, 300, 400, 500};

/// Simulated noise that is the same with every standard library.
class Dice {
public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  double between(double low, double high) {
    return low + (high - low) * (static_cast<double>(engine_()) / 4294967296.0);
  }

  Function noisy(const Function& function, double level) {
    return [=](const Point& at) { return function(at) * between(1 - level, 1 + level); };
  }

private:
  std::mt19937 engine_;
};

/// Simulated measurements on a set of points.
class Simulation {
public:
  Simulation(std::vector<std::string> parameters, std::vector<Point> points)
      : builder_(std::move(parameters)), points_(std::move(points)) {}

  /// Points at which the function gives NaN are left out.
  Simulation& add(const std::string& path, const std::string& metric, const Function& function,
                  int repetitions = 1) {
    for (const Point& point : points_)
      for (int run = 0; run < repetitions; ++run)
        if (const double value = function(point); !std::isnan(value))
          builder_.add(path, metric, point, value);
    return *this;
  }

  [[nodiscard]] Experiment experiment() const { return ExperimentBuilder(builder_).finish(); }

  [[nodiscard]] ExperimentModels models(ModelOptions options = {}) const {
    options.for_predictions = true;
    return model_experiment(experiment(), options);
  }

private:
  ExperimentBuilder builder_;
  std::vector<Point> points_;
};

inline Function constant(double value) {
  return [value](const Point&) { return value; };
}

inline const CallPathModels& path_of(const ExperimentModels& models, const std::string& name) {
  for (std::size_t i = 0; i < models.call_paths.size(); ++i)
    if (models.experiment.call_paths[i].name == name)
      return models.call_paths[i];
  throw std::out_of_range("no call path " + name);
}

inline MetricModel model_of(const ExperimentModels& models, const std::string& name,
                            const std::string& metric = "time") {
  if (const MetricModel* model = path_of(models, name).find(metric))
    return *model;
  throw std::out_of_range("no model of " + metric);
}

inline std::vector<std::string> diagnostics_of(const ExperimentModels& models,
                                               const std::string& name) {
  std::vector<std::string> kinds;
  for (const Diagnostic& diagnostic : path_of(models, name).diagnostics)
    kinds.push_back(diagnostic.kind);
  return kinds;
}

inline ExpressionWriter writer(const ExperimentModels& models) {
  return {models.experiment.parameters, Notation::readable};
}

/// Runs on more ranks than `cores` count as oversubscribed; the first parameter is the ranks.
inline Experiment on_cores(Experiment experiment, double cores) {
  for (CallPath& path : experiment.call_paths)
    for (Sample& sample : path.metrics.at("time"))
      sample.oversubscribed = experiment.points[sample.point][0] > cores;
  return experiment;
}

} // namespace pm::test
