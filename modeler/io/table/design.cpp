// Finds a table's parameters: the fewest columns that look designed and tell its runs apart. In a
// database's words, that is a minimal key, and it is found by forward selection and backward
// elimination. docs/tables.md states the rule for users.
#include "io/table/design.hpp"

#include "io/limits.hpp"
#include "io/table/levels.hpp"
#include "io/text.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace pm::io {
namespace {

struct Candidate {
  enum class Look : std::uint8_t {
    sure,     ///< A parameter if it tells runs apart.
    doubtful, ///< A parameter if it does so and the cost follows it.
    measured
  };

  Candidate(const Table& table, std::size_t index)
      : column(index), levels(table.columns[index]), partition(table.columns[index]) {
    const std::string title = table.columns[index].plain_title();
    is_ranks = Parameters({title}).ranks().has_value();
    is_symbol = title.size() == 1;
    is_variable = is_symbol && table.columns[index].title == title;
    is_statistic = table.columns[index].meaning.is_statistic;
    // A counter is named for one thing, `iteration`, and a parameter for several, `threads`.
    const std::vector<std::string>& words = table.columns[index].meaning.words;
    const bool is_plural = std::any_of(words.begin(), words.end(), [](const std::string& word) {
      return ends_with(word, "s") && !ends_with(word, "ss");
    });
    may_count_runs =
        !is_plural && !is_symbol && !is_ranks && (levels.are_consecutive() || levels.are_serial());
  }

  std::size_t column;
  Levels levels;
  Partition partition;
  bool is_ranks = false;
  bool is_symbol = false;    ///< One letter, as a formula's variables have.
  bool is_variable = false;  ///< A small letter; `T`, `S` and `E` are more often results.
  bool is_statistic = false; ///< Such as `mean`, or `gpu`.
  bool may_count_runs = false;
  bool is_titled_result = false;
  bool is_leading = true; ///< No result stands between the first parameter and it.
  Look look = Look::measured;

  [[nodiscard]] bool varies() const { return levels.values.size() > 1; }

  [[nodiscard]] Look judge() const {
    const bool is_designed = levels.look_designed();
    if (!levels.is_complete && !is_leading)
      return Look::measured;
    // `sleep_ms` and `learning_rate` can be parameters.
    if (is_titled_result)
      return is_designed && is_leading && varies() && (levels.is_whole || !is_statistic)
                 ? Look::doubtful
                 : Look::measured;
    const bool is_plausible = is_leading && (levels.is_whole || levels.is_round);
    if ((is_symbol || is_ranks) &&
        (is_designed || (is_plausible && (levels.is_whole || is_variable))))
      return Look::sure;
    if (is_designed && !may_count_runs && (is_leading || levels.is_balanced))
      return Look::sure;
    return is_designed || is_plausible ? Look::doubtful : Look::measured;
  }

  /// People write what they set before what follows from it, so the leftmost wins a tie.
  [[nodiscard]] auto order() const {
    const bool is_chosen = levels.is_regular || levels.is_round;
    return std::tuple(look, !is_ranks && !is_symbol, may_count_runs && levels.are_serial(),
                      !is_leading, is_titled_result, !levels.is_whole, !is_chosen,
                      may_count_runs ? levels.values.size() : 0, column);
  }
};

using Look = Candidate::Look;

/// The regression of the cost's logarithm on a column's level, within groups of rows.
struct Trend {
  double explained = 0; ///< The share of the variance.
  double freedom = 0;   ///< The degrees that the residuals have.
  double factor = 1;    ///< By which the cost changes from the lowest level to the highest.

  Trend(const TableColumn& cost, const Partition& levels, const Partition& within) {
    struct Sums {
      double count = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;
    };
    std::vector<Sums> groups(within.count);
    for (std::size_t row = 0; row < cost.rows.size(); ++row) {
      const double x = levels.groups[row];
      const double y = std::log(cost[row].number.value_or(0));
      Sums& s = groups[within.groups[row]];
      if (std::isfinite(y))
        s = {s.count + 1, s.x + x, s.y + y, s.xx + x * x, s.xy + x * y, s.yy + y * y};
    }
    Sums all;
    for (const Sums& s : groups)
      if (s.count > 1) {
        all.count += s.count - 1;
        all.xx += s.xx - s.x * s.x / s.count;
        all.xy += s.xy - s.x * s.y / s.count;
        all.yy += s.yy - s.y * s.y / s.count;
      }
    if (all.xx > 0 && all.yy > 0) {
      explained = all.xy * all.xy / (all.xx * all.yy);
      freedom = all.count - 1;
      factor = std::exp(std::abs(all.xy / all.xx) * static_cast<double>(levels.count - 1));
    }
  }

  /// The slope is three standard errors from 0, and more than the drift of a machine that warms up.
  [[nodiscard]] bool is_clear() const {
    return explained * freedom > 9 * (1 - explained) && factor >= 1.2;
  }
};

/// Whether `y`, which has one value for each of `x`, only rises or only falls with it.
bool is_monotonic(const Partition& y, const Partition& x) {
  std::vector<std::uint32_t> along(x.count);
  for (std::size_t row = 0; row < x.groups.size(); ++row)
    along[x.groups[row]] = y.groups[row];
  return std::is_sorted(along.begin(), along.end()) || std::is_sorted(along.rbegin(), along.rend());
}

class DesignSearch {
public:
  DesignSearch(const Table& table, const OpenColumns& open)
      : table_(table), open_(open), keys_(table.lines.size()) {
    for (const std::size_t column : open.keys)
      keys_ = keys_.crossed(Partition(table.columns[column]));
    for (const std::size_t column : open.given)
      given_.emplace_back(table, column);
    for (const Candidate& candidate : given_)
      chosen_.push_back(&candidate);
    if (!open.is_all_given && !open.numbers.empty())
      judge_candidates();
  }

  TableDesign find() && {
    for (const Candidate& candidate : candidates_)
      if (candidate.look == Look::sure && candidate.varies() &&
          (candidate.is_symbol || runs().is_split_by(candidate.partition)))
        chosen_.push_back(&candidate);
    while (const Candidate* next = next_doubtful()) {
      design_.is_guess = design_.is_guess || has_axis() || !next->is_leading ||
                         next->is_titled_result || !next->levels.look_designed();
      chosen_.push_back(next);
    }
    separate_series();
    for (std::size_t i = chosen_.size(); i-- > given_.size();)
      if (is_redundant(*chosen_[i]))
        chosen_.erase(chosen_.begin() + static_cast<std::ptrdiff_t>(i));
    for (const Candidate* candidate : chosen_)
      design_.parameters.push_back(candidate->column);
    const Partition repetitions = runs();
    for (const Candidate& candidate : candidates_)
      if (!is_chosen(candidate) && !candidate.is_titled_result)
        set_aside(candidate, repetitions);
    std::sort(design_.parameters.begin(), design_.parameters.end());
    return std::move(design_);
  }

private:
  /// Where no title tells, the last column that does not look designed.
  [[nodiscard]] std::size_t likely_result() const {
    const auto found =
        std::find_if(open_.numbers.rbegin(), open_.numbers.rend(), [&](std::size_t column) {
          return open_.results.count(column) > 0 || !Levels(table_.columns[column]).look_designed();
        });
    return found == open_.numbers.rend() ? open_.numbers.back() : *found;
  }

  void judge_candidates() {
    cost_ = open_.cost ? *open_.cost : likely_result();
    bool has_parameter = false;
    bool is_leading = true;
    for (const std::size_t column : open_.numbers) {
      if (column == cost_) {
        is_leading = !has_parameter;
        continue;
      }
      Candidate& candidate = candidates_.emplace_back(table_, column);
      candidate.is_titled_result = open_.results.count(column) > 0;
      candidate.is_leading = is_leading;
      candidate.look = candidate.judge();
      if (candidate.look == Look::measured)
        is_leading = !has_parameter;
      else if (!candidate.is_titled_result)
        has_parameter = true;
    }
    std::sort(candidates_.begin(), candidates_.end(),
              [](const Candidate& a, const Candidate& b) { return a.order() < b.order(); });
  }

  [[nodiscard]] bool is_chosen(const Candidate& candidate) const {
    return std::find(chosen_.begin(), chosen_.end(), &candidate) != chosen_.end();
  }

  /// Whether a parameter varies.
  [[nodiscard]] bool has_axis(const Candidate* except = nullptr) const {
    return std::any_of(chosen_.begin(), chosen_.end(),
                       [&](const Candidate* each) { return each != except && each->varies(); });
  }

  [[nodiscard]] Partition runs() const {
    Partition partition = keys_;
    for (const Candidate* candidate : chosen_)
      partition = partition.crossed(candidate->partition);
    return partition;
  }

  /// The first that the cost follows. While nothing varies, the one that it follows best.
  [[nodiscard]] const Candidate* next_doubtful() const {
    if (chosen_.size() > limit::parameters)
      return nullptr;
    Partition alike = runs();
    for (const std::size_t column : open_.texts)
      if (const Partition labels(table_.columns[column]); 2 * labels.count <= table_.lines.size())
        alike = alike.crossed(labels);
    const Candidate* best = nullptr;
    double best_explained = -1;
    for (const Candidate& candidate : candidates_) {
      const bool is_measured = candidate.look == Look::measured;
      if (is_chosen(candidate) || !candidate.varies() ||
          (is_measured && (best != nullptr || candidate.is_titled_result || !candidate.is_leading)))
        continue;
      const Trend trend(table_.columns[cost_], candidate.partition, alike);
      if (!is_measured && trend.is_clear())
        return &candidate;
      if (trend.explained > best_explained &&
          (best == nullptr || (candidate.is_leading && !candidate.levels.are_serial()))) {
        best = &candidate;
        best_explained = trend.explained;
      }
    }
    return has_axis() ? nullptr : best;
  }

  /// A text column separates series if its labels, on average, are each on several points.
  void separate_series() {
    for (const std::size_t column : open_.texts) {
      const TableColumn& text = table_.columns[column];
      const Partition labels(text);
      const Partition points = runs();
      const Partition pairs = points.crossed(labels);
      std::set<std::uint32_t> named;
      std::set<std::uint32_t> named_pairs;
      for (std::size_t row = 0; row < text.rows.size(); ++row)
        if (!text[row].text.empty()) {
          named.insert(labels.groups[row]);
          named_pairs.insert(pairs.groups[row]);
        }
      const bool splits = pairs.count > points.count;
      if (splits ? named_pairs.size() >= 2 * named.size() : is_series_of_its_own(labels, points)) {
        design_.series.push_back(column);
        keys_ = keys_.crossed(labels);
      } else if (splits) {
        design_.unused.push_back(column);
      }
    }
  }

  /// For labels that share no point: each needs enough points for a model, and must be more than
  /// another word for a parameter's value, as `small`, `medium` and `large` are.
  [[nodiscard]] bool is_series_of_its_own(const Partition& labels, const Partition& points) const {
    constexpr std::size_t least_points = 3;
    const Partition series = keys_.crossed(labels);
    std::vector<std::set<std::uint32_t>> points_of(series.count);
    for (std::size_t row = 0; row < series.groups.size(); ++row)
      points_of[series.groups[row]].insert(points.groups[row]);
    return series.count > keys_.count &&
           std::all_of(points_of.begin(), points_of.end(),
                       [](const auto& own) { return own.size() >= least_points; }) &&
           std::none_of(chosen_.begin(), chosen_.end(), [&](const Candidate* each) {
             return labels.count >= least_points && each->partition.count == labels.count &&
                    !labels.is_split_by(each->partition);
           });
  }

  /// Whether the series settles it, or another parameter does that stands before it or rises or
  /// falls with it, as ranks do with nodes.
  [[nodiscard]] bool is_redundant(const Candidate& candidate) const {
    if (candidate.is_symbol || !has_axis(&candidate))
      return false;
    return !keys_.is_split_by(candidate.partition) ||
           std::any_of(chosen_.begin(), chosen_.end(), [&](const Candidate* other) {
             if (other == &candidate || other->partition.is_split_by(candidate.partition))
               return false;
             return (other->column < candidate.column && !candidate.is_ranks) ||
                    is_monotonic(candidate.partition, other->partition);
           });
  }

  void set_aside(const Candidate& candidate, const Partition& repetitions) {
    if (!candidate.varies()) {
      const bool is_setting = candidate.is_leading || candidate.is_symbol || candidate.is_ranks;
      if (is_setting && candidate.levels.is_complete &&
          design_.parameters.size() < limit::parameters)
        design_.parameters.push_back(candidate.column);
      return;
    }
    const bool may_be_missed =
        candidate.look == Look::doubtful && candidate.is_leading
            ? repetitions.is_split_by(candidate.partition)
            : candidate.levels.is_whole &&
                  Trend(table_.columns[cost_], candidate.partition, repetitions).is_clear();
    if (may_be_missed)
      design_.unused.push_back(candidate.column);
    if (may_be_missed || candidate.is_leading || candidate.look == Look::sure)
      design_.is_guess = true;
    if (candidate.may_count_runs && candidate.is_leading)
      design_.running.push_back(candidate.column);
    else if (candidate.look == Look::sure && candidate.levels.is_whole)
      design_.followers.insert(candidate.column);
  }

  const Table& table_;
  const OpenColumns& open_;
  Partition keys_; ///< By call path, metric and the series found so far.
  std::vector<Candidate> given_;
  std::vector<Candidate> candidates_; ///< The likeliest parameter first.
  std::vector<const Candidate*> chosen_;
  std::size_t cost_ = 0;
  TableDesign design_;
};

} // namespace

TableDesign find_design(const Table& table, const OpenColumns& open) {
  return DesignSearch(table, open).find();
}

} // namespace pm::io
