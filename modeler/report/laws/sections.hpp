#pragma once

#include "report/laws/doubts.hpp"
#include "report/laws/section_text.hpp"

namespace pm {

// What each law says, for the terminal and the report alike.

Sections sections_of(const Machine& machine);
Sections sections_of(const ExperimentModels& models, const Plan& plan);
Sections sections_of(const ExperimentModels& models, const Roofline& roofline);
Sections sections_of(const ExperimentModels& models, const Speedup& speedup);
Sections sections_of(const ExperimentModels& models, const WholeProgram& program);
/// Only plots: the models' own listings name the breaks.
Sections regime_sections(const Readings& readings);

// The same as one JSON object; docs/laws.md and docs/planning.md describe the members.

std::string json_of(const ExperimentModels& models, const Plan& plan, const DoubtText& doubts);
std::string json_of(const ExperimentModels& models, const Roofline& roofline,
                    const DoubtText& doubts);
std::string json_of(const ExperimentModels& models, const Speedup& speedup,
                    const DoubtText& doubts);
std::string json_of(const ExperimentModels& models, const WholeProgram& program,
                    const DoubtText& doubts);

/// Adds a member to the text of a JSON object that has some already.
void append_member(std::string& object, const std::string& name, const std::string& value);

} // namespace pm
