#pragma once

#include "core/experiment.hpp"

namespace pm::io {

/// Reads a list of regions as a tree, in the way that a program prints its nested timers.
class Indentation {
public:
  explicit Indentation(std::string source) : source_(std::move(source)) {}

  /// The call path of the next region. `margin` is its line up to the name.
  std::string call_path(std::string_view margin, std::string_view name);

  /// Makes the times exclusive if each region's time holds those of the regions under it.
  /// Otherwise the indentation means nothing, and the regions get their own names back.
  void settle(Experiment& experiment) const;

private:
  struct Level {
    std::size_t column;
    std::string path;
  };
  std::string source_;
  std::size_t name_bytes_ = 0;
  std::vector<Level> open_;
  std::set<std::string> nested_; ///< The call paths that indentation has put under another.
};

} // namespace pm::io
