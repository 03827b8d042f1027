#pragma once

// What stands behind the classes of priormodel.hpp.

#include "api/saved/saved_models.hpp"
#include "core/input_error.hpp"
#include "io/text.hpp"

#include <priormodel/priormodel.hpp>

#include <functional>

namespace priormodel {

struct Models::Data : pm::SavedModels {};

struct Access {
  template <typename Handle>
  static const typename Handle::Data& data(const Handle& handle) {
    return *handle.data_;
  }
  template <typename Handle>
  static Handle make(typename Handle::Data data) {
    return Handle(std::make_shared<const typename Handle::Data>(std::move(data)));
  }
};

/// Runs the work of a public function, whose caller knows only Error.
template <typename Work>
auto guarded(const Work& work) {
  try {
    return work();
  } catch (const pm::InputError& error) {
    throw Error(pm::io::to_utf8(error.what()));
  }
}

/// The names of files need not be valid UTF-8, and messages hold them.
std::vector<std::string> as_utf8(std::vector<std::string> texts);

inline const pm::ExperimentModels& models_in(const Models& models) {
  return Access::data(models).models;
}

bool contains(const std::vector<std::string>& texts, const std::string& text);

/// Puts the option and its text before an error of `parse`.
void parse_option(const char* option, const std::string& text, const std::function<void()>& parse);

/// Throws InputError for infinity and NaN, which no command line can hold.
void require_finite(const Point& at);

/// Throws InputError for a target about which the models can say nothing.
pm::Point point_of(const pm::ExperimentModels& models, const Point& at);

/// A table whose first columns are the parameters. One whose name is taken gains a `_`.
Table table_with(const std::vector<std::string>& parameters, const std::vector<std::string>& rest);

void add_row(Table& table, const pm::Point& at, std::vector<Table::Cell> rest);

/// An empty text is an empty cell.
Table::Cell cell(std::string_view text);

} // namespace priormodel
