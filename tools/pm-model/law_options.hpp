#pragma once

#include "common/output.hpp"
#include "modeling_options.hpp"
#include "report/laws/sections.hpp"
#include "report/listing.hpp"

#include <ostream>

namespace pm {

/// The options that name machine files.
struct MachineOptions {
  std::string file;
  std::string measured_on;
  double cores_per_rank = 1;

  /// Returns --machine.
  CLI::Option* add_to(CLI::App& command);
  /// The same without --measured-on.
  CLI::Option* add_one_to(CLI::App& command);
  /// The machine of --measured-on.
  [[nodiscard]] std::optional<Machine> load_origin() const;
};

/// Reads a machine file, and prints its warnings.
Machine load_machine(const std::string& file);

void add_node_cores_option(CLI::App& command, Node& node);

/// The sections behind one without a title that holds the doubts, if there are any.
Sections led_by(const DoubtText& doubts, Sections sections);

/// The options of the commands that apply one law.
struct LawOptions {
  std::string path;
  ModelingOptions modeling;
  std::vector<std::string> targets;
  bool as_json = false;
  std::string out;

  void add_to(CLI::App& command);
  /// Makes --scaling name the kind of study. Elsewhere `strong` sums the ranks' times, which would
  /// hide the speedup.
  void take_scaling(CLI::App& command, std::optional<Scaling>& scaling);
  /// Reads the input without modelling it, which one configuration is enough for.
  [[nodiscard]] ExperimentModels describe() const;
  /// Models the input if there are targets to predict, and else only reads it.
  [[nodiscard]] ExperimentModels load();
  [[nodiscard]] std::vector<Point> target_points(const ExperimentModels& models) const;

  template <typename Result>
  void print(const ExperimentModels& models, const Result& result) const {
    print_warnings(result.warnings);
    const DoubtText doubts = doubt_text(models, result, modeling.origin_of(path));
    write_output(out, [&](std::ostream& stream) {
      if (as_json)
        stream << json_of(models, result, doubts) << '\n';
      else
        write_sections(stream, led_by(doubts, sections_of(models, result)));
    });
  }
};

Readings readings_of(const ExperimentModels& models, const ModelingOptions& options);

/// The models, then the whole-program model and the roofline, whichever of them the input and
/// the machine allow. Throws InputError if neither applies.
void write_with_machine(std::ostream& out, const Listing& listing, bool as_json,
                        const ModelingOptions& modeling, const MachineOptions& options);

/// The sections of the report: regimes, the plan and the speedup where the ranks vary, and what
/// --machine adds. `input` is the name for suggested commands.
Sections law_sections(const ExperimentModels& models, const ModelingOptions& modeling,
                      const MachineOptions& options, const std::vector<Point>& targets,
                      const std::string& input);

} // namespace pm
