#pragma once

#include "pipeline/experiment_models.hpp"
#include "report/html/recording.hpp"

#include <nlohmann/json_fwd.hpp>

namespace pm {

/// Models and their intervals as one straight-line program, which page/evaluator.js runs at any
/// point. Its first steps are the parameters.
class ModelProgram {
public:
  /// The steps that give a value and its bounds.
  using Fit = std::array<std::uint32_t, 3>;

  explicit ModelProgram(const ExperimentModels& models);

  std::uint32_t record(const Expression& expression);
  /// The fits that add up to what `predict` gives: one, unless the model is a sum.
  std::vector<Fit> record(const MetricModel& model);

  /// Each step is a number, or an operation's index followed by how far back its operands lie.
  [[nodiscard]] nlohmann::json steps() const;
  /// JavaScript that defines `recorded`: the `operations` by their index, and the functions
  /// `added` and `isTooWide` of intervals.
  [[nodiscard]] std::string script() const;

private:
  using Number = recording::Number;
  struct Bounds {
    Number value;
    Number low;
    Number high;
  };

  static std::array<Number, 3> added(const std::array<Number, 6>& inputs);
  Number value_of(const Expression& expression);
  Number value_of(const Expression::Atom& atom);
  [[nodiscard]] std::map<std::string, std::size_t> operations() const;

  const ExperimentModels& models_;
  recording::Routines routines_;
  recording::Tape tape_{routines_};
  recording::Numbers at_;
  std::string added_;
  std::string is_too_wide_;
  std::unordered_map<std::uint64_t, Number> atoms_;
  std::unordered_map<const FittedModel*, Bounds> counts_;
  std::map<std::string, bool> is_signed_;
};

} // namespace pm
