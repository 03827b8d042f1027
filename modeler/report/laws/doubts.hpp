#pragma once

#include "laws/roofline/roofline.hpp"
#include "laws/speedup/speedup.hpp"
#include "laws/whole_program.hpp"
#include "queries/plan.hpp"

namespace pm {

/// What a result has to lead with when an interval of it is too wide to be an answer: "Cannot
/// tell", and the run that would settle it. Otherwise it is empty.
using DoubtText = std::vector<std::string>;

// `input` is the name that the user gave the input; suggested commands repeat it.
DoubtText doubt_text(const ExperimentModels& models, const Plan& plan, const std::string& input);
DoubtText doubt_text(const ExperimentModels& models, const Roofline& roofline,
                     const std::string& input);
DoubtText doubt_text(const ExperimentModels& models, const Speedup& speedup,
                     const std::string& input);
DoubtText doubt_text(const ExperimentModels& models, const WholeProgram& program,
                     const std::string& input);

} // namespace pm
