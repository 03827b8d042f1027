#pragma once

// PriorModel's C++ API: link the CMake target PriorModel::priormodel. library.md is its manual,
// and documents.hpp has the whole answers that pm-model prints.
//
// It only ever grows, by new functions, new options and new columns of tables. The structs keep
// their members. The classes are cheap to copy, never change, and may be shared by threads.

#include <filesystem>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#define PRIORMODEL_API __attribute__((visibility("default")))

namespace priormodel {

/// The version of the library, such as "0.1.0".
PRIORMODEL_API std::string version();

/// An input, an option or a target cannot be used; what() names the cause.
class PRIORMODEL_API Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Options as pm-model spells them, without the dashes: `{{"method", "classic"}}`. One that takes
/// a list may be repeated, and a switch takes "true" or "false". An unknown name is an Error.
using Options = std::vector<std::pair<std::string, std::string>>;

/// Values of parameters. In a target, one that is left out keeps its largest measured value.
using Point = std::map<std::string, double>;

struct Prediction {
  double value = 0;
  double low = 0; ///< The bounds hold the noise-free value with 95 % confidence.
  double high = 0;
  bool cannot_tell = false;       ///< The bounds are too far apart for the value to be an answer.
  std::vector<std::string> notes; ///< What to know before trusting it, and what to run.
};

/// Rows under named columns. Later versions add columns, so look them up by name.
struct PRIORMODEL_API Table {
  /// Empty, a truth value, a number or a text.
  using Cell = std::variant<std::monostate, bool, double, std::string>;

  std::vector<std::string> columns;
  std::vector<std::vector<Cell>> rows;
  std::vector<std::string> notes;

  /// An empty cell is NaN, and a truth value is 0 or 1.
  [[nodiscard]] double number(std::size_t row, const std::string& column) const;
  /// An empty cell is "".
  [[nodiscard]] std::string text(std::size_t row, const std::string& column) const;
};

/// Predictions beside the measurements of runs that the models have not seen.
struct Validation {
  Table totals;     ///< The whole program: a row for each metric and run.
  Table call_paths; ///< The same for each call path, the worst first.
};

class Models;

/// Anything that pm-model reads, saved models included.
class PRIORMODEL_API Input {
public:
  // NOLINTBEGIN(google-explicit-constructor): so that a path can stand for an input.
  Input(const char* path);
  Input(const std::string& path);
  Input(const std::filesystem::path& path);
  /// Like saved models, these are not fitted again.
  Input(const Models& models);
  // NOLINTEND(google-explicit-constructor)

  /// Dumps or profiles of one experiment, in several places.
  static Input paths(std::vector<std::filesystem::path> paths);
  /// The contents of a file. Messages call it `name`.
  static Input text(std::string contents, std::string name = "text");

  struct Data;

private:
  friend struct Access;
  explicit Input(std::shared_ptr<const Data> data);
  std::shared_ptr<const Data> data_;
};

/// One metric of the whole program, or of a function, call path or loop.
class PRIORMODEL_API Model {
public:
  /// Empty for the whole program.
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::string metric() const;
  /// For people: its main terms, with three digits and the costs of the largest run.
  [[nodiscard]] std::string formula() const;
  [[nodiscard]] Prediction predict(const Point& at) const;
  /// What was measured of it, a row a configuration. A loop's time is not measured.
  [[nodiscard]] Table measurements() const;

  struct Data;

private:
  friend struct Access;
  explicit Model(std::shared_ptr<const Data> data);
  std::shared_ptr<const Data> data_;
};

/// All models of one experiment.
class PRIORMODEL_API Models {
public:
  /// Those that vary.
  [[nodiscard]] std::vector<std::string> parameters() const;
  /// The configurations that were measured.
  [[nodiscard]] std::vector<Point> points() const;
  /// What is ranked and predicted: the time, or what stands in for it.
  [[nodiscard]] std::string cost_metric() const;
  /// What was left out of the input, or is doubtful about it.
  [[nodiscard]] std::vector<std::string> warnings() const;

  /// The whole program's cost.
  [[nodiscard]] Prediction predict(const Point& at) const;
  /// The model of a function or a call path, or without a name of the whole program.
  /// Options: metric, by, inclusive.
  [[nodiscard]] Model model(const std::string& name = {}, const Options& options = {}) const;
  /// A row for each model, the dearest first. Options: metric, by, inclusive.
  [[nodiscard]] Table formulas(const Options& options = {}) const;
  /// Where the cost goes at a target, the dearest first. Options: by, inclusive.
  [[nodiscard]] Table bottlenecks(const Point& at, const Options& options = {}) const;
  /// Time, core hours, efficiency and memory at each value of a parameter. Without a name it is
  /// the ranks, and without values they double. Options: at, scaling, deadline, budget,
  /// efficiency, node-cores, node-memory, node-ranks, times-from.
  [[nodiscard]] Table plan(const std::string& parameter = {},
                           const std::vector<double>& values = {}, const Point& at = {},
                           const Options& options = {}) const;
  /// The runs that remove most doubt at a target. They keep to the values that were measured and
  /// those that are `allowed`. Options: runs, node-cores.
  [[nodiscard]] Table advise(const Point& at, double core_hours,
                             const std::map<std::string, std::vector<double>>& allowed = {},
                             const Options& options = {}) const;
  /// Predicts other runs, which are read as the modelled ones were unless `options` say otherwise.
  [[nodiscard]] Validation validate(const Input& runs, const Options& options = {}) const;

  void save(const std::filesystem::path& file) const;

  struct Data;

private:
  friend struct Access;
  explicit Models(std::shared_ptr<const Data> data);
  std::shared_ptr<const Data> data_;
};

/// Reads and models an input. Saved models are loaded as they are.
PRIORMODEL_API Models fit(const Input& input, const Options& options = {});

/// Loads saved models, and nothing else.
PRIORMODEL_API Models load(const std::filesystem::path& file);

/// The measurements, a row for each repetition.
PRIORMODEL_API Table read(const Input& input, const Options& options = {});

/// Leaves out the largest runs, models the rest, and predicts them.
PRIORMODEL_API Validation validate(const Input& input, const Options& options = {});

} // namespace priormodel
