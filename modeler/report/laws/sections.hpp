#pragma once

#include "laws/roofline/roofline.hpp"
#include "laws/speedup/speedup.hpp"
#include "laws/whole_program.hpp"
#include "report/laws/section_text.hpp"

namespace pm {

// What each law says, for the terminal and the report alike.

Sections sections_of(const Machine& machine);
Sections sections_of(const ExperimentModels& models, const Roofline& roofline);
Sections sections_of(const ExperimentModels& models, const Speedup& speedup);
Sections sections_of(const ExperimentModels& models, const WholeProgram& program);
/// Only plots: the models' own listings name the breaks.
Sections regime_sections(const Readings& readings);

// The same as one JSON object; docs/laws.md describes the members.

std::string json_of(const ExperimentModels& models, const Roofline& roofline);
std::string json_of(const ExperimentModels& models, const Speedup& speedup);
std::string json_of(const ExperimentModels& models, const WholeProgram& program);

/// Adds a member to the text of a JSON object that has some already.
void append_member(std::string& object, const std::string& name, const std::string& value);

} // namespace pm
