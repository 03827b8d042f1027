#pragma once

#include "counts/choice.hpp"
#include "counts/polling.hpp"

#include <deque>

namespace pm {

/// What holds for the loops of a whole program.
struct LoopFacts {
  /// Trips per entry that the user gave, by the metric of the loop's counter.
  std::map<std::string, Expression> assumed;
  /// The trips that loops found by their data in every run alike, and those loops' places.
  std::set<std::pair<double, std::string>> constant_iterations;
};

/// The models of one call path's counts, each built on what encloses it.
class Nest {
public:
  /// `caller` is the nest of the parent call path, or null, and must outlive this one.
  Nest(const Experiment& experiment, const CallPath& path, const Nest* caller,
       const Chooser& choose, const Polling& polling, const LoopFacts& facts);

  [[nodiscard]] const PathCounts& counts() const { return counts_; }
  /// The formulas that turned up here and that other counts may be made of.
  [[nodiscard]] std::vector<Summand> lessons() const;

private:
  /// How often something ran: the call path, a loop's start, or a loop's body.
  struct Level {
    std::shared_ptr<const CountModel> count;
    std::string name;
    const Level* enclosing = nullptr;
    std::optional<CountModel> per_entry; ///< For a loop's body.
    bool ends_on_data = false;
  };

  const Level* add_level(CountModel count, std::string name, const Level* enclosing);
  const Level* level_of(const std::string& site);
  const Level* joined(const std::vector<const Level*>& sites);
  [[nodiscard]] Surroundings inside(const Level* level, const Observations& observations) const;
  [[nodiscard]] Surroundings beside(const std::vector<const Level*>& others,
                                    const Observations& observations) const;
  [[nodiscard]] std::optional<CountModel> model(const Observations& observations,
                                                const Surroundings& surroundings) const;
  void mark_polling(const Observations& observations, CountModel& count) const;

  void model_visits();
  const Level* model_counter(const std::string& metric);
  const Level* model_loop(const std::string& metric, const Counter& counter, const Level* site);
  void model_other(const Metric& metric, const Series& series);
  void model_blocks();
  void model_busiest_thread(const Experiment& experiment);
  void limit_partners();

  const CallPath& path_;
  const Nest* caller_;
  const Chooser& choose_;
  const Polling& polling_;
  const LoopFacts& facts_;
  std::deque<Level> levels_;
  const Level* visits_ = nullptr;
  std::map<std::string, const Level*> by_metric_;
  std::vector<const Level*> counters_; ///< In the order in which they were modelled.
  PathCounts counts_;
};

} // namespace pm
