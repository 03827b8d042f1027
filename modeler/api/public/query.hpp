#pragma once

#include "api/settings.hpp"
#include "queries/grouping.hpp"

#include <priormodel/priormodel.hpp>

namespace priormodel {

/// The options of one query. Throws InputError for a name that it does not take, and a bad value.
class Query {
public:
  using Names = std::vector<std::string>;

  Query(Options options, const Names& known);
  /// One that reads an input, and so also takes the options of a Source.
  static Query with_input(const Options& options, const Names& own);

  /// Those that are not the query's own.
  [[nodiscard]] const Options& of_input() const { return of_input_; }

  [[nodiscard]] std::vector<std::string> all(const std::string& name) const;
  /// The last one given.
  [[nodiscard]] std::optional<std::string> text(const std::string& name) const;
  [[nodiscard]] std::string required(const std::string& name) const;
  /// Finite and above 0.
  [[nodiscard]] std::optional<double> number(const std::string& name) const;
  [[nodiscard]] std::optional<std::size_t> whole(const std::string& name, std::size_t least,
                                                 std::size_t most) const;
  /// Cores or ranks of a node.
  [[nodiscard]] std::optional<double> places(const std::string& name) const;
  /// The rows to show; 0 is all.
  [[nodiscard]] std::optional<std::size_t> top() const;
  [[nodiscard]] bool is_on(const std::string& name) const;

  /// The value of the word given, or else the first.
  template <typename Value>
  [[nodiscard]] Value choice(const std::string& name,
                             const std::vector<std::pair<std::string, Value>>& choices) const {
    Names words;
    for (const auto& [word, value] : choices)
      words.push_back(word);
    return choices[pm::index_of_choice(name, text(name).value_or(words.front()), words)].second;
  }
  /// Whether `format` is "json" rather than the usual one.
  [[nodiscard]] bool wants_json(const std::string& usual = "text") const;

private:
  Options options_;
  Options of_input_;
};

/// The rows that a table for people shows unless `top` says otherwise.
inline constexpr std::size_t default_rows = 25;

/// From the options `by` and `inclusive`.
pm::Grouping grouping_of(const Query& query, pm::GroupBy usual = pm::GroupBy::call_path);

} // namespace priormodel
