#pragma once

#include "api/saved/saved_models.hpp"
#include "io/read_experiment.hpp"
#include "pipeline/model_experiment.hpp"

namespace pm {

/// How to read an input and model it. The command line, the C++ API and Python all set these by
/// the same names, which are those of pm-model's options.
struct Settings {
  ReadOptions reading;
  ModelOptions model;
  std::string where;                ///< `p=8,method=cg`
  std::vector<std::string> derived; ///< `V=nx*ny*nz`
  std::size_t threads = 0;          ///< 0 is every core.
  std::set<std::string> stated;     ///< The names of those that the user gave.

  static constexpr std::size_t most_threads = 4096;
  static constexpr std::size_t most_places = 1000000; ///< Cores or ranks of a node.

  /// An option that holds a list grows by the value. Throws InputError.
  void set(const std::string& name, const std::string& value);

  static std::vector<std::string> names();

  /// Those that shape the models and differ from their defaults.
  [[nodiscard]] OptionValues to_save() const;

  /// Takes over what the user left open, so that other runs are read as the saved ones were.
  void adopt(const OptionValues& saved);

  /// Saved models are not fitted again, so this throws InputError if the user asks for others.
  void require_agreement(const OptionValues& saved, const std::string& source) const;
};

/// Splits `name=rest`. Throws InputError, which shows the option with the example.
std::pair<std::string, std::string> split_at_equals(const std::string& text, const char* option,
                                                    const char* example);

/// Which of the words an option's value is, in any letter case. Throws InputError.
std::size_t index_of_choice(const std::string& name, const std::string& value,
                            const std::vector<std::string>& choices);

/// An option's value, from `least` to `most`. Throws InputError.
std::size_t whole_number(const std::string& name, const std::string& value, std::size_t least,
                         std::size_t most);

/// Reads with `read`, keeps the runs that `where` names, and adds the derived values. Warnings stay
/// in the experiment.
Experiment read_measurements(const Settings& settings,
                             const std::function<Experiment(const ReadOptions&)>& read);

/// The runs that models were fitted to, with the fixed parameters back in their points.
Experiment measurements_of(const ExperimentModels& models);

} // namespace pm
