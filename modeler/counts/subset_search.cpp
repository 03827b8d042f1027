// Exact sparse recovery: the few columns of a dictionary whose span holds the target. It is best
// subset selection by branch and bound, with modified Gram-Schmidt along each branch.
//
// Once the target and all but two of such columns are projected out, those two are parallel. So
// the last two are found by sorting directions, not by trying all pairs.

#include "counts/subset_search.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

constexpr std::size_t most_results = 16;
/// Looser than the final check, since errors grow with each column projected out.
constexpr double spanned_squares = 1e-20;
constexpr double parallel = 1e-7;

class SubsetSearch {
public:
  explicit SubsetSearch(const SubsetProblem& problem)
      : problem_(problem), rows_(problem.target.size()), probe_(rows_) {
    while (count_ < problem.lengths.size() && problem.lengths[count_] < problem.longest)
      ++count_;
    remainders_.resize((problem.size + 1) * (count_ + 1) * rows_);
    for (std::size_t j = 0; j <= count_; ++j) {
      const Column& given = j < count_ ? problem.columns[j] : problem.target;
      double* column = at(0, j);
      for (std::size_t i = 0; i < rows_; ++i)
        column[i] = given[i] * problem.weights[i];
      const double scale = 1 / std::sqrt(product(column, column));
      for (std::size_t i = 0; i < rows_; ++i)
        column[i] *= scale;
    }
    // Any direction in general position.
    for (std::size_t i = 0; i < rows_; ++i)
      probe_[i] = std::fmod(0.6180339887 * static_cast<double>((i + 1) * (i + 1)), 1.0) - 0.5;
  }

  std::vector<Indices> run() && {
    for (std::uint32_t j = 0; j < count_; ++j) {
      project_out(at(0, count_), 1, at(0, j), at(1, j));
      if (problem_.size == 1 && product(at(1, j), at(1, j)) < spanned_squares)
        results_.push_back({j});
    }
    if (problem_.size > 1)
      extend(0, 0);
    std::sort(results_.begin(), results_.end());
    return std::move(results_);
  }

private:
  /// Level 0 has the columns and then the target. Each further level has what is left of them
  /// without the target, and without one more of the chosen columns.
  double* at(std::size_t level, std::size_t j) {
    return &remainders_[(level * (count_ + 1) + j) * rows_];
  }

  [[nodiscard]] double product(const double* a, const double* b) const {
    double sum = 0;
    for (std::size_t i = 0; i < rows_; ++i)
      sum += a[i] * b[i];
    return sum;
  }

  void project_out(const double* direction, double squares, const double* from, double* to) const {
    const double share = product(direction, from) / squares;
    for (std::size_t i = 0; i < rows_; ++i)
      to[i] = from[i] - share * direction[i];
  }

  /// Columns that depend on each other are parallel too, without spanning the target.
  bool spans_target(const Indices& set) {
    scratch_.resize((set.size() + 1) * rows_);
    double squares = 0;
    for (std::size_t k = 0; k <= set.size(); ++k) {
      double* column = &scratch_[k * rows_];
      std::copy_n(at(0, k < set.size() ? set[k] : count_), rows_, column);
      for (std::size_t earlier = 0; earlier < k; ++earlier) {
        const double* direction = &scratch_[earlier * rows_];
        project_out(direction, product(direction, direction), column, column);
      }
      squares = product(column, column);
      if (k < set.size() && squares < spanned_squares)
        return false;
    }
    return squares < spanned_squares;
  }

  void add_parallel_pairs(std::uint32_t first, std::uint32_t end, double length) {
    const std::size_t level = chosen_.size() + 1;
    directions_.clear();
    for (std::uint32_t j = first; j < end; ++j)
      if (const double squares = product(at(level, j), at(level, j)); squares > spanned_squares)
        directions_.emplace_back(
            std::abs(product(at(level, j), probe_.data())) / std::sqrt(squares), j);
    std::sort(directions_.begin(), directions_.end());
    for (auto a = directions_.begin(); a != directions_.end(); ++a)
      for (auto b = a + 1; b != directions_.end() && b->first - a->first < parallel; ++b) {
        ++work_;
        if (length + problem_.lengths[a->second] + problem_.lengths[b->second] >= problem_.longest)
          continue;
        Indices set = chosen_;
        set.insert(set.end(), {std::min(a->second, b->second), std::max(a->second, b->second)});
        if (results_.size() < most_results && spans_target(set))
          results_.push_back(std::move(set));
      }
  }

  /// The end of the columns that still fit beside `missing` - 1 others from `first` on.
  [[nodiscard]] std::uint32_t end_of_short(std::uint32_t first, double length,
                                           std::size_t missing) const {
    std::uint32_t end = first;
    const Column& lengths = problem_.lengths;
    while (end < count_ &&
           length + static_cast<double>(missing - 1) * lengths[first] + lengths[end] <
               problem_.longest)
      ++end;
    return end;
  }

  void extend(std::uint32_t first, double length) {
    const std::size_t level = chosen_.size() + 1;
    const std::size_t missing = problem_.size - chosen_.size();
    const std::uint32_t end = end_of_short(first, length, missing);
    if (missing == 2)
      return add_parallel_pairs(first, end, length);
    for (std::uint32_t j = first;
         j < end && work_ < problem_.most_work && results_.size() < most_results; ++j) {
      const double squares = product(at(level, j), at(level, j));
      // Fewer columns would do.
      if (!(squares > spanned_squares))
        continue;
      const double longer = length + problem_.lengths[j];
      for (std::uint32_t k = j + 1, last = end_of_short(k, longer, missing - 1); k < last;
           ++k, ++work_)
        project_out(at(level, j), squares, at(level, k), at(level + 1, k));
      chosen_.push_back(j);
      extend(j + 1, longer);
      chosen_.pop_back();
    }
  }

  const SubsetProblem& problem_;
  std::size_t rows_;
  std::size_t count_ = 0;
  Column probe_;
  Column remainders_;
  Column scratch_;
  std::vector<std::pair<double, std::uint32_t>> directions_;
  Indices chosen_;
  std::size_t work_ = 0;
  std::vector<Indices> results_;
};

} // namespace

std::vector<Indices> spanning_subsets(const SubsetProblem& problem) {
  return SubsetSearch(problem).run();
}

} // namespace pm
