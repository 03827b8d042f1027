/// Turns Score-P's bytes into those of the cost table, which wants a collective's buffer or whole
/// vector. Score-P counts a collective as if each rank sent its data to each receiver itself: to p
/// ranks, or to p - 1 with MPI_IN_PLACE (scorep_mpi_coll.inc.c in its source). It books a
/// nonblocking collective at the wait that completes it.

#include "io/score_p_bytes.hpp"

#include "core/metrics.hpp"
#include "io/text.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pm::io {
namespace {

constexpr const char* bytes_put = "bytes_put";
constexpr const char* bytes_get = "bytes_get";

/// What one run has at a call path, reduced over its ranks.
struct Run {
  std::uint32_t point = 0;
  double sent = 0;
  double received = 0;
  double visits = 0; ///< 0 if unknown, as is `ranks`.
  double ranks = 0;
};

struct Rule {
  enum class Shape : std::uint8_t {
    to_all,    ///< Every rank has the same bytes, a multiple of the receivers.
    rooted,    ///< Blocks of one size go to or from a root.
    vector,    ///< The sum over all ranks is a multiple of the receivers.
    irregular, ///< The same with or without MPI_IN_PLACE, or not to be told.
  };
  Shape shape;
  bool from_received; ///< Which of the two counts holds the bytes,
  int power;          ///< once it is multiplied by this power of p.
};

const Rule* rule_of(const MpiOperation& operation) {
  using Shape = Rule::Shape;
  static const std::map<std::string, Rule> rules = {
      {"allreduce", {Shape::to_all, false, -1}},
      {"allgather", {Shape::to_all, true, 0}},
      {"alltoall", {Shape::to_all, true, 0}},
      {"reduce_scatter_block", {Shape::to_all, false, 0}},
      {"reduce", {Shape::rooted, false, 0}},
      {"gather", {Shape::rooted, false, 1}},
      {"scatter", {Shape::rooted, true, 1}},
      {"allgatherv", {Shape::vector, true, 0}},
      {"reduce_scatter", {Shape::vector, false, 0}},
      {"bcast", {Shape::irregular, true, 0}},
      {"gatherv", {Shape::irregular, false, 1}},
      {"scatterv", {Shape::irregular, true, 1}},
      {"alltoallv", {Shape::irregular, true, 0}},
      {"alltoallw", {Shape::irregular, true, 0}}};
  const auto found = rules.find(operation.family);
  return found == rules.end() ? nullptr : &found->second;
}

bool is_collective_with_data(const CallPath& path) {
  const CostRow* row = path.cost_row();
  return row != nullptr && row->rounds != CostRow::Rounds::one &&
         row->transfer != CostRow::Transfer::none;
}

bool is_zero(const Series* series) {
  return series == nullptr ||
         std::all_of(series->begin(), series->end(), [](const Sample& s) { return s.value == 0; });
}

bool are_aligned(const Series* a, const Series* b) {
  return a != nullptr && b != nullptr &&
         std::equal(a->begin(), a->end(), b->begin(), b->end(),
                    [](const Sample& x, const Sample& y) { return x.point == y.point; });
}

/// Adds `more` to `sum`, if that is empty or has the same runs.
void add_to(Series& sum, const Series* more) {
  if (more != nullptr && sum.empty())
    sum = *more;
  else if (are_aligned(&sum, more))
    for (std::size_t i = 0; i < sum.size(); ++i)
      sum[i].value += (*more)[i].value;
}

void set_bytes(CallPath& path, Series bytes) {
  const auto is_finite = [](const Sample& sample) { return std::isfinite(sample.value); };
  if (!is_zero(&bytes) && std::all_of(bytes.begin(), bytes.end(), is_finite))
    path.metrics[metric::bytes] = std::move(bytes);
}

std::optional<std::uint64_t> as_whole(double value) {
  // Beyond this, a mean over ranks has lost its last digits.
  constexpr double largest = 1e13;
  if (value < 0 || value > largest || std::abs(value - std::round(value)) > 0.01)
    return std::nullopt;
  return std::llround(value);
}

/// What is left of a divisor without the factors that the bytes have in any case: those of the
/// visits, and the 2s and 5s of round sizes.
std::uint64_t telling_part(std::uint64_t divisor, std::uint64_t visits) {
  divisor /= std::gcd(divisor, std::max<std::uint64_t>(visits, 1));
  while (std::gcd(divisor, 10) > 1)
    divisor /= std::gcd(divisor, 10);
  return divisor;
}

class Converter {
public:
  Converter(Experiment& experiment, const OneWayPaths& one_way)
      : experiment_(experiment), one_way_(one_way) {}

  void convert_all() {
    std::vector<CallPath>& paths = experiment_.call_paths;
    for (CallPath& path : paths)
      if (is_collective_with_data(path) && is_zero(path.find(metric::bytes_sent)) &&
          path.find(metric::bytes) == nullptr &&
          (path.mpi->phase == MpiOperation::Phase::post || path.mpi->makes_persistent_request))
        posters_.push_back(&path);
    for (std::size_t i = 0; i < paths.size(); ++i)
      if (paths[i].mpi && paths[i].find(metric::bytes) == nullptr)
        convert(i);
    for (auto& [poster, bytes] : posted_)
      set_bytes(*poster, std::move(bytes));
    if (!unexplained_waits_.empty())
      experiment_.warnings.push_back(
          "these waits get no bytes, as the profile does not tell which kind of nonblocking "
          "collective they complete: " +
          list_some(unexplained_waits_));
  }

private:
  void convert(std::size_t index) {
    CallPath& path = experiment_.call_paths[index];
    const std::vector<Run> runs = runs_of(path);
    if (is_collective_with_data(path)) {
      set_bytes(path, collective_bytes(path, runs));
    } else if (path.mpi->phase == MpiOperation::Phase::completion && !posters_.empty() &&
               !is_zero(path.find(metric::bytes_sent))) {
      // Messages are booked as sent where they are posted, so this is a collective's.
      convert_wait(path, runs);
    } else {
      Series bytes = one_sided_bytes(index);
      if (is_zero(&bytes)) {
        bytes.clear();
        for (const Run& run : runs)
          bytes.push_back({run.point, false, run.sent + run.received});
      }
      set_bytes(path, std::move(bytes));
    }
  }

  [[nodiscard]] std::vector<Run> runs_of(const CallPath& path) const {
    const Series* const sent = path.find(metric::bytes_sent);
    const Series* const received = path.find(metric::bytes_received);
    const Series* const visits = path.find(metric::visits);
    const bool has_visits = are_aligned(sent, visits);
    std::vector<Run> runs;
    if (!are_aligned(sent, received))
      return runs;
    // A profile knows its ranks better than the name of its folder does.
    std::map<std::uint32_t, double> ranks;
    for (const RankSpread& spread : path.spreads)
      ranks.emplace(spread.point, spread.ranks);
    for (std::size_t i = 0; i < sent->size(); ++i) {
      const std::uint32_t point = (*sent)[i].point;
      runs.push_back(
          {point, (*sent)[i].value, (*received)[i].value, has_visits ? (*visits)[i].value : 0,
           ranks.count(point) > 0 ? ranks[point]
                                  : experiment_.ranks_at(experiment_.points[point]).value_or(0)});
    }
    return runs;
  }

  [[nodiscard]] Series one_sided_bytes(std::size_t index) const {
    const std::vector<CallPath>& paths = experiment_.call_paths;
    Series bytes;
    // Before version 6, Score-P booked atomic operations in a child of the call.
    for (std::size_t i = index; i == index || (i < paths.size() && paths[i].parent == index &&
                                               starts_with(paths[i].region, "atomic type="));
         ++i)
      for (const char* name : {bytes_put, bytes_get})
        add_to(bytes, paths[i].find(name));
    return bytes;
  }

  /// A profile does not record MPI_IN_PLACE, but the bytes are then multiples of p - 1, not of p.
  [[nodiscard]] bool has_multiples_of_others(const Rule& rule, const std::vector<Run>& runs) const {
    const bool is_sum = experiment_.ranks == RankReduction::sum;
    bool fits_all = true;
    std::uint64_t odds_for = 1;
    std::uint64_t odds_against = 1;
    for (const Run& run : runs) {
      const double per_rank = is_sum ? 1 / run.ranks : 1;
      const double scale = rule.shape == Rule::Shape::to_all ? per_rank : per_rank * run.ranks;
      const auto bytes = as_whole((rule.from_received ? run.received : run.sent) * scale);
      const auto ranks = as_whole(run.ranks);
      if (bytes == 0U)
        continue;
      if (!bytes || ranks.value_or(0) < 2 || *bytes % (*ranks - 1) != 0)
        return false;
      fits_all = fits_all && *bytes % *ranks == 0;
      const std::uint64_t visits = as_whole(run.visits * per_rank).value_or(1);
      odds_for = std::max(odds_for, telling_part(*ranks - 1, visits));
      odds_against = std::max(odds_against, telling_part(*ranks, visits));
    }
    // Where both fit, a factor of 3 proves nothing: many buffers hold vectors in space.
    return !fits_all || odds_for > 3 * odds_against;
  }

  [[nodiscard]] bool lacks_own_block(const CallPath& path, const Rule& rule,
                                     const std::vector<Run>& runs) const {
    // The largest value of a rooted collective is that of a rank other than the root.
    if (rule.shape == Rule::Shape::irregular ||
        (rule.shape != Rule::Shape::to_all && experiment_.ranks == RankReduction::max))
      return false;
    const auto& root_in_place = rule.from_received ? one_way_.sending : one_way_.receiving;
    return (rule.shape == Rule::Shape::rooted && root_in_place.count(path.name) > 0) ||
           has_multiples_of_others(rule, runs);
  }

  /// Empty for a scan, or if the number of ranks is needed and unknown.
  [[nodiscard]] Series collective_bytes(const CallPath& path, const std::vector<Run>& runs) const {
    const Rule* rule = rule_of(*path.mpi);
    if (rule == nullptr)
      return {};
    const bool in_place = lacks_own_block(path, *rule, runs);
    Series bytes;
    for (const Run& run : runs) {
      if (rule->power != 0 && run.ranks < 1)
        return {};
      if (in_place && run.ranks < 2) // A rank alone has moved nothing, whatever its buffer.
        continue;
      double value = rule->from_received ? run.received : run.sent;
      if (in_place)
        value = value * run.ranks / (run.ranks - 1);
      value = rule->power < 0 ? value / run.ranks : value * std::pow(run.ranks, rule->power);
      bytes.push_back({run.point, false, value});
    }
    return bytes;
  }

  [[nodiscard]] bool is_below(const CallPath& path, std::size_t ancestor) const {
    std::optional<std::size_t> above = path.parent;
    while (above && *above != ancestor)
      above = experiment_.call_paths[*above].parent;
    return above.has_value();
  }

  /// Those below the nearest caller that has any.
  [[nodiscard]] std::vector<CallPath*> posters_near(const CallPath& wait) const {
    std::vector<CallPath*> near;
    for (auto caller = wait.parent; caller && near.empty();
         caller = experiment_.call_paths[*caller].parent)
      std::copy_if(posters_.begin(), posters_.end(), std::back_inserter(near),
                   [&](const CallPath* poster) { return is_below(*poster, *caller); });
    return near.empty() ? posters_ : near;
  }

  void convert_wait(CallPath& wait, std::vector<Run> runs) {
    const std::vector<CallPath*> posters = posters_near(wait);
    CallPath& poster = *posters.front();
    if (std::any_of(posters.begin(), posters.end(), [&](const CallPath* other) {
          return other->mpi->family != poster.mpi->family;
        })) {
      unexplained_waits_.push_back(quote(wait.name));
      return;
    }
    // Over all ranks a collective receives what it sends, so the rest came in messages.
    const Rule* rule = rule_of(*poster.mpi);
    const bool can_split = experiment_.ranks != RankReduction::max ||
                           (rule != nullptr && rule->shape == Rule::Shape::to_all);
    Series messages;
    for (Run& run : runs) {
      const double rest = can_split ? std::max(run.received - run.sent, 0.0) : 0;
      messages.push_back({run.point, false, rest});
      run.received -= rest;
    }
    Series bytes = collective_bytes(poster, runs);
    if (bytes.empty())
      return;
    if (posters.size() == 1 && !poster.mpi->makes_persistent_request)
      add_to(posted_[&poster], &bytes);
    auto message = messages.begin(); // `bytes` may lack the runs on one rank.
    for (Sample& sample : bytes) {
      while (message->point != sample.point)
        ++message;
      sample.value += (message++)->value;
    }
    set_bytes(wait, std::move(bytes));
  }

  Experiment& experiment_;
  const OneWayPaths& one_way_;
  std::vector<CallPath*> posters_; ///< Nonblocking collectives without bytes of their own.
  std::map<CallPath*, Series> posted_;
  std::vector<std::string> unexplained_waits_;
};

} // namespace

void adopt_score_p_bytes(Experiment& experiment, const OneWayPaths& one_way) {
  for (const CallPath& path : experiment.call_paths) {
    for (const char* name : {metric::bytes_sent, metric::bytes_received})
      if (path.find(name) != nullptr)
        experiment.count_metrics.insert(name);
    // Every profile has these, and few programs use them.
    for (const char* name : {bytes_put, bytes_get})
      if (!is_zero(path.find(name)))
        experiment.count_metrics.insert(name);
  }
  Converter(experiment, one_way).convert_all();
}

} // namespace pm::io
