#include "counts/old/subset_search.hpp"

#include <cmath>

namespace pm {
namespace {

constexpr std::size_t most_results = 24;
/// Looser than the final check, since errors grow with each column projected out.
constexpr double spanned_squares = 1e-20;
constexpr double dependent_squares = 1e-22;

void normalise(Column& column) {
  if (const double length = std::sqrt(dot(column, column)); length > 0)
    for (double& value : column)
      value /= length;
}

/// Depth-first search that keeps, at each depth, what the chosen columns leave of the others.
class SubsetSearch {
public:
  SubsetSearch(Columns columns, Column target, std::size_t forced, std::size_t size, double& budget)
      : forced_(forced), size_(size), budget_(budget) {
    columns.push_back(std::move(target));
    for (Column& column : columns)
      normalise(column);
    remainders_.assign(size, columns);
  }

  std::vector<Indices> run() && {
    extend(0);
    return std::move(results_);
  }

private:
  static void project_out(const Column& direction, double squares, const Column& from, Column& to) {
    const double share = dot(direction, from) / squares;
    for (std::size_t i = 0; i < from.size(); ++i)
      to[i] = from[i] - share * direction[i];
  }

  // NOLINTNEXTLINE(misc-no-recursion): as deep as a formula has terms.
  void extend(std::uint32_t first) {
    const std::size_t depth = chosen_.size();
    const Columns& current = remainders_[depth];
    const std::size_t count = current.size() - 1;
    const std::size_t end = depth < forced_ ? depth + 1 : count;
    for (std::uint32_t j = first; j < end && budget_ > 0 && results_.size() < most_results; ++j) {
      const double squares = dot(current[j], current[j]);
      if (!(squares > dependent_squares))
        continue;
      chosen_.push_back(j);
      if (depth + 1 == size_) {
        scratch_.resize(current[j].size());
        project_out(current[j], squares, current.back(), scratch_);
        if (dot(scratch_, scratch_) < spanned_squares)
          results_.push_back(chosen_);
      } else {
        for (std::size_t later = j + 1; later <= count; ++later)
          project_out(current[j], squares, current[later], remainders_[depth + 1][later]);
        budget_ -= static_cast<double>((count - j) * current[j].size());
        extend(j + 1);
      }
      chosen_.pop_back();
    }
  }

  std::size_t forced_;
  std::size_t size_;
  double& budget_;
  std::vector<Columns> remainders_; ///< By depth; the target is the last column.
  Indices chosen_;
  Column scratch_;
  std::vector<Indices> results_;
};

} // namespace

std::vector<Indices> spanning_subsets(Columns columns, Column target, std::size_t forced,
                                      std::size_t free, double& budget) {
  return SubsetSearch(std::move(columns), std::move(target), forced, forced + free, budget).run();
}

} // namespace pm
