#include "io/caliper/run.hpp"

#include "core/input_error.hpp"
#include "io/readers.hpp"
#include "io/text.hpp"

#include <algorithm>
#include <cmath>

namespace pm::io {
namespace {

using Over = CaliperRecords::Column::Over;
using Place = CaliperRecords::Place;
using Values = CaliperRecords::Values;

constexpr double most_ranks = 1e9;

class Reducer {
public:
  Reducer(const CaliperRecords& records, RankReduction reduction)
      : records_(records), reduction_(reduction), run_{records.file(), records.metadata} {
    for (std::size_t i = 0; i < records.columns().size(); ++i) {
      const CaliperRecords::Column& column = records.columns()[i];
      for (const auto& [place, value] : records.values(i)) {
        if (!place.rank.empty())
          named_ranks_.insert(place.rank);
        if (column.over == Over::rank_count && value >= 1 && value <= most_ranks)
          rank_counts_[place] = value;
      }
      counts_microseconds_ = counts_microseconds_ &&
                             (column.seconds || column.over == Over::mean || !column.has_fractions);
    }
    double ranks = std::max<double>(1, static_cast<double>(named_ranks_.size()));
    for (const auto& [place, count] : rank_counts_)
      ranks = std::max(ranks, count);
    for (const char* key : {"jobsize", "mpi.world.size"})
      if (const auto size = run_.number(key); size && *size <= most_ranks)
        ranks = std::max(ranks, *size);
    run_.ranks = static_cast<std::uint32_t>(ranks);
  }

  CaliperRun reduce() && {
    if (!add_metric(metric::time))
      throw InputError(run_.file,
                       "the Caliper file has no times of regions; record them with CALI_CONFIG="
                       "spot or hatchet-region-profile, and keep their names in a query");
    add_metric(metric::visits);
    return std::move(run_);
  }

private:
  /// Exclusive values are more precise than differences.
  [[nodiscard]] std::optional<std::size_t> find(const std::string& metric, Over over) const {
    for (const bool inclusive : {false, true})
      for (std::size_t i = 0; i < records_.columns().size(); ++i)
        if (const CaliperRecords::Column& column = records_.columns()[i];
            column.is_time == (metric == metric::time) && column.over == over &&
            column.is_inclusive == inclusive && !records_.values(i).empty())
          return i;
    return std::nullopt;
  }

  [[nodiscard]] double active_ranks(const Place& place) const {
    const auto found = rank_counts_.find(place);
    return found == rank_counts_.end() ? run_.ranks : found->second;
  }

  /// In seconds. A mean becomes a sum, since it is over the ranks that entered the region alone.
  [[nodiscard]] Values exclusive(std::size_t index) const {
    const CaliperRecords::Column& column = records_.columns()[index];
    const double unit = column.seconds.value_or(counts_microseconds_ ? 1e-6 : 1);
    Values values = records_.values(index);
    for (auto& [place, value] : values)
      value *= unit * (column.over == Over::mean ? active_ranks(place) : 1);
    if (!column.is_inclusive)
      return values;
    // Callers come first, so each value is still whole when it is subtracted.
    for (const auto& [place, value] : values)
      for (Place caller = place;
           caller.region && (caller.region = records_.regions()[*caller.region].parent);)
        if (const auto found = values.find(caller); found != values.end()) {
          found->second -= value;
          break;
        }
    // Six decimals leave a little less than nothing of a region that only calls others.
    for (auto& [place, value] : values)
      value = std::max(value, 0.0);
    return values;
  }

  CaliperRun::Path& path_of(std::optional<std::uint32_t> region) {
    return run_.paths[region ? records_.regions()[*region].path : std::string(outside_regions)];
  }

  bool add_metric(const std::string& metric) {
    const auto sum = find(metric, Over::sum);
    if (const auto own = find(metric, Over::one_rank); own && (!sum || !named_ranks_.empty()))
      add_ranks(metric, *own);
    else if (sum && !named_ranks_.empty())
      add_ranks(metric, *sum);
    else if (const auto total = sum ? sum : find(metric, Over::mean))
      add_summary(metric, *total);
    else
      return false;
    return true;
  }

  /// A rank's visits are those of all its threads, and its time is their mean.
  void add_ranks(const std::string& metric, std::size_t column) {
    const auto present = static_cast<double>(std::max<std::size_t>(named_ranks_.size(), 1));
    if (present < run_.ranks)
      run_.doubts.insert("the values of some ranks stand for all, since the others are not in");
    std::map<std::optional<std::uint32_t>, std::map<std::string, std::pair<double, double>>> sums;
    for (const auto& [place, value] : exclusive(column)) {
      auto& [sum, threads] = sums[place.region][place.rank];
      sum += value;
      threads = metric == metric::time ? threads + 1 : 1;
    }
    for (const auto& [region, ranks] : sums) {
      double total = 0;
      double most = 0;
      for (const auto& [rank, entry] : ranks) {
        total += entry.first / entry.second;
        most = std::max(most, entry.first / entry.second);
      }
      CaliperRun::Path& path = path_of(region);
      path.metrics[metric] = reduction_ == RankReduction::max    ? most
                             : reduction_ == RankReduction::mean ? total / present
                                                                 : total / present * run_.ranks;
      path.active_ranks =
          static_cast<std::uint32_t>(static_cast<double>(ranks.size()) * run_.ranks / present);
    }
  }

  /// From statistics over the ranks.
  void add_summary(const std::string& metric, std::size_t column) {
    Values maxima;
    if (reduction_ == RankReduction::max) {
      const auto largest = find(metric, Over::max);
      if (!largest)
        run_.doubts.insert("the mean stands for the busiest rank, since there is no maximum in");
      else if (records_.columns()[*largest].is_inclusive)
        run_.doubts.insert("the busiest rank's time is a lower bound for regions that hold "
                           "others, since there are only inclusive maxima in");
      maxima = largest ? exclusive(*largest) : Values();
    }
    for (const auto& [place, total] : exclusive(column)) {
      CaliperRun::Path& path = path_of(place.region);
      // The busiest rank has at least the mean, and at least its whole time less each callee's
      // longest.
      path.metrics[metric] += reduction_ == RankReduction::max
                                  ? std::max(maxima[place], total / active_ranks(place))
                              : reduction_ == RankReduction::mean ? total / run_.ranks
                                                                  : total;
      path.active_ranks = static_cast<std::uint32_t>(active_ranks(place));
    }
  }

  const CaliperRecords& records_;
  RankReduction reduction_;
  CaliperRun run_;
  std::set<std::string> named_ranks_;
  Values rank_counts_;
  /// Early releases name no unit, and their timer gives whole microseconds or seconds.
  bool counts_microseconds_ = true;
};

} // namespace

std::optional<double> CaliperRun::number(const std::string& key) const {
  const auto found = metadata.find(key);
  const auto value = found == metadata.end() ? std::nullopt : parse_number(trim(found->second));
  return value && std::isfinite(*value) ? value : std::nullopt;
}

CaliperRun reduce_run(const CaliperRecords& records, RankReduction reduction) {
  return Reducer(records, reduction).reduce();
}

} // namespace pm::io
