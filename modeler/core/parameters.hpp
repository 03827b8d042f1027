#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pm {

/// A configuration: one value for each parameter.
using Point = std::vector<double>;

/// The parameters of an experiment, in the order of a Point's values, and what they stand for.
class Parameters {
public:
  using Fixed = std::vector<std::pair<std::string, double>>;

  Parameters() = default;
  /// One that is named `p`, `ranks` or the like is the number of ranks.
  explicit Parameters(std::vector<std::string> names);

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  // NOLINTNEXTLINE(google-explicit-constructor): a formula is written with the names alone.
  operator const std::vector<std::string>&() const { return names_; }
  [[nodiscard]] std::size_t size() const { return names_.size(); }
  [[nodiscard]] bool empty() const { return names_.empty(); }
  [[nodiscard]] const std::string& operator[](std::size_t index) const { return names_[index]; }
  [[nodiscard]] auto begin() const { return names_.begin(); }
  [[nodiscard]] auto end() const { return names_.end(); }

  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
  /// Throws InputError, which lists the names.
  [[nodiscard]] std::size_t require(std::string_view name) const;

  /// The one that is the number of ranks.
  [[nodiscard]] std::optional<std::size_t> ranks() const { return ranks_; }
  void set_ranks(std::optional<std::size_t> index) { ranks_ = index; }
  /// The one that is a rank's threads.
  [[nodiscard]] std::optional<std::size_t> threads() const { return threads_; }
  void set_threads(std::optional<std::size_t> index) { threads_ = index; }

  /// Those that had one value in every run, and are no part of a Point any more.
  [[nodiscard]] const Fixed& fixed() const { return fixed_; }
  /// Moves a parameter to the fixed ones. The caller drops its value from the points.
  void fix(std::size_t index, double value);

  /// The ranks and threads of every run, which count where no parameter gives them.
  std::optional<double> fixed_ranks;
  double fixed_threads = 1;

private:
  std::vector<std::string> names_;
  std::optional<std::size_t> ranks_;
  std::optional<std::size_t> threads_;
  Fixed fixed_;
};

} // namespace pm
