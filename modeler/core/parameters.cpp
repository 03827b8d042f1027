#include "core/parameters.hpp"

#include "core/input_error.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pm {

Parameters::Parameters(std::vector<std::string> names) : names_(std::move(names)) {
  for (const char* name : {"p", "P", "ranks", "nranks", "procs", "nprocs", "processes", "np"})
    if (!ranks_)
      ranks_ = find(name);
}

std::optional<std::size_t> Parameters::find(std::string_view name) const {
  const auto found = std::find(names_.begin(), names_.end(), name);
  if (found == names_.end())
    return std::nullopt;
  return found - names_.begin();
}

std::size_t Parameters::require(std::string_view name) const {
  if (const auto index = find(name))
    return *index;
  throw InputError(
      fmt::format("there is no parameter '{}'; the input has {}", name, fmt::join(names_, ", ")));
}

void Parameters::fix(std::size_t index, double value) {
  if (ranks_ == index)
    fixed_ranks = value;
  if (threads_ == index)
    fixed_threads = value;
  for (std::optional<std::size_t>* role : {&ranks_, &threads_})
    if (*role == index)
      role->reset();
    else if (*role > index)
      --**role;
  fixed_.emplace_back(names_[index], value);
  names_.erase(names_.begin() + static_cast<std::ptrdiff_t>(index));
}

} // namespace pm
