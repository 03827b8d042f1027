#pragma once

#include "queries/advice.hpp"
#include "queries/comparison.hpp"
#include "queries/expectations.hpp"

#include <iosfwd>

namespace pm {

void write_verdicts_text(std::ostream& out, const ExperimentModels& models,
                         const std::vector<Verdict>& verdicts, bool is_strict);
void write_verdicts_json(std::ostream& out, const ExperimentModels& models,
                         const std::vector<Verdict>& verdicts, bool is_strict);

struct ComparedInput {
  const ExperimentModels& models;
  std::string name; ///< As the user gave it; suggested commands repeat it.
};
using ComparedInputs = std::array<ComparedInput, 2>;

/// At most `top` call paths, unless that is 0.
void write_comparison_text(std::ostream& out, const Comparison& comparison,
                           const ComparedInputs& inputs, std::size_t top);
void write_comparison_json(std::ostream& out, const Comparison& comparison,
                           const ComparedInputs& inputs, std::size_t top);

/// A plan for pm-run. `input` is the name that suggested commands repeat.
void write_advice_plan(std::ostream& out, const ExperimentModels& models,
                       const AdviceOptions& options, const Advice& advice,
                       const std::string& input);
void write_advice_json(std::ostream& out, const ExperimentModels& models,
                       const AdviceOptions& options, const Advice& advice,
                       const std::string& input);

} // namespace pm
