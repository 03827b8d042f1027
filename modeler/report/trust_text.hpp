#pragma once

#include "queries/trust.hpp"

namespace pm {

/// Paragraphs to lead an answer with, not yet wrapped. The first gives the total and its interval,
/// or starts with "Cannot tell". The others say how far outside the runs the target lies, and what
/// to run. `input` is the name that the user gave the input; suggested commands repeat it.
std::vector<std::string> trust_text(const ExperimentModels& models, const Trust& trust,
                                    const std::string& input);

/// The last of those paragraphs, which are about the runs and so hold at other targets too.
std::vector<std::string> caveats_text(const ExperimentModels& models, const Trust& trust);

/// The same words for another quantity: `Cannot tell <what>: the 95% interval is <bounds>.`
std::string cannot_tell_text(const std::string& what, const std::string& bounds);
/// `A run at p=512 should settle it, with one at p=128 on the way.`
std::string settling_text(const std::vector<std::string>& parameters, const Point& run,
                          const std::vector<Point>& steps = {});

} // namespace pm
