#pragma once

#include "report/html/html_report.hpp"
#include "report/html/model_program.hpp"

namespace pm {

/// All that the page's scripts show, as JSON. It is private to the page, and no stored format.
/// The models go into `program`, whose steps it holds.
std::string report_data(const ExperimentModels& models, const HtmlReport& report,
                        ModelProgram& program);

} // namespace pm
