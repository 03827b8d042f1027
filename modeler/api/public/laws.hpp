#pragma once

// What the documents of the laws share with the listing and the report.

#include "api/public/source.hpp"
#include "report/laws/sections.hpp"
#include "report/listing.hpp"

namespace priormodel {

/// What the options `machine`, `measured-on` and `cores-per-rank` say.
struct Machines {
  Machines(const Source& source, const Query& query);

  /// Throws InputError if there is none.
  [[nodiscard]] const pm::Machine& required() const;

  std::optional<pm::Machine> wanted;
  std::optional<pm::Machine> origin; ///< The one that was measured on.
  double cores_per_rank = 1;
};

/// In a law, `scaling` names the kind of study. Elsewhere `strong` sums the ranks' times, which
/// would hide the speedup.
std::optional<pm::Scaling> take_scaling(Source& source, const Query& query);

pm::Readings readings_of(const pm::ExperimentModels& models, const Source& source);

template <typename Result>
documents::Document law_document(const Source& source, bool as_json,
                                 const pm::ExperimentModels& models, const Result& result) {
  source.warn(result.warnings);
  const pm::DoubtText doubts = doubt_text(models, result, source.origin());
  if (as_json)
    return {json_of(models, result, doubts) + '\n'};
  pm::Sections sections = sections_of(models, result);
  if (!doubts.empty())
    sections.insert(sections.begin(), {"", doubts});
  return written([&](std::ostream& out) { pm::write_sections(out, sections); });
}

/// The models, then the whole-program model and the roofline, whichever of them the input and
/// the machine allow. Throws InputError if neither applies.
void write_with_machine(std::ostream& out, const pm::Listing& listing, bool as_json,
                        const Source& source, const Machines& machines);

/// The sections of the report: regimes, the plan and the speedup where the ranks vary, and what a
/// machine adds.
pm::Sections law_sections(const pm::ExperimentModels& models, const Source& source,
                          const Machines& machines, const std::vector<pm::Point>& targets);

} // namespace priormodel
