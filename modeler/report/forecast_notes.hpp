#pragma once

#include "queries/prediction.hpp"

namespace pm {

/// What a reader should know of a forecast beyond its numbers: memory, caches and probes.
std::vector<Diagnostic> notes_of(const ExperimentModels& models, const Forecast& forecast);

/// `pm-run FOLDER --probe n=4000`
std::string probe_command(const ExperimentModels& models, const ProbeOffer& offer);

/// Why costs may differ at the target, as a sentence.
std::string footprint_text(const ProbeOffer& offer);

} // namespace pm
