#pragma once

#include "report/html/html_report.hpp"

namespace pm {

/// All that the page's scripts show, as JSON. It is private to the page, and no stored format.
std::string report_data(const ExperimentModels& models, const HtmlReport& report);

} // namespace pm
