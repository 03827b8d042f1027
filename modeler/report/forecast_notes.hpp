#pragma once

#include "queries/prediction.hpp"

namespace pm {

/// What a reader should know of a forecast beyond its numbers: memory, caches and probes.
std::vector<Diagnostic> notes_of(const ExperimentModels& models, const Forecast& forecast,
                                 const std::string& input);

/// `pm-run pm-dumps --probe n=4000`, where `input` is the name that the user gave the experiment.
std::string probe_command(const ExperimentModels& models, const ProbeOffer& offer,
                          const std::string& input);

/// Why costs may differ at the target, as a sentence.
std::string footprint_text(const ProbeOffer& offer);

} // namespace pm
