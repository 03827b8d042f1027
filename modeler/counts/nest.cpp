// Models a call path's counts down its loop nest, by the chain rule of execution frequencies:
//
//   visits  = trips of the calling loop * calls a trip
//   entries = trips of the enclosing loop * entries a trip
//   trips   = entries * trips per entry
//
// Each ratio is usually simple or bounded even where the product is not. Where the input has no
// structure, the counts that divide this one best stand in for what encloses it.

#include "counts/nest.hpp"

#include "core/fraction.hpp"
#include "counts/loop_model.hpp"
#include "counts/sources/sources.hpp"

#include <algorithm>

namespace pm {
namespace {

/// Besides the enclosing count and 1: how many others are tried as a base, out of how many.
constexpr std::size_t most_other_bases = 2;
constexpr std::size_t most_neighbours = 8;

std::vector<Expression> iterations_of(const CountModel& count) {
  std::vector<Expression> factors;
  count.formula().collect(Expression::Kind::iterations, factors);
  return factors;
}

std::size_t iteration_factors(const CountModel* count) {
  return count != nullptr ? iterations_of(*count).size() : 0;
}

bool is_whole_per_iteration(const CountModel& count, const Design& design) {
  double each = count.values.back();
  for (const Expression& factor : iterations_of(count))
    each /= factor(design.points()[count.points.back()]);
  return is_whole_number(each);
}

/// The levels that one loop finds by its data may be what a later loop counts up to.
bool may_count_up_to(const LoopFacts& facts, const CountModel& count, double trips) {
  const std::vector<Expression> enclosing = iterations_of(count);
  return std::any_of(
      facts.constant_iterations.begin(), facts.constant_iterations.end(), [&](const auto& found) {
        return std::abs(found.first - trips) <= 1 &&
               std::none_of(enclosing.begin(), enclosing.end(), [&](const Expression& factor) {
                 return factor.as_atom()->name == found.second;
               });
      });
}

Known as_known(const CountModel& count, double length) {
  return {
      {count.formula(), length, std::min(count.exactness, Exactness::approximate), count.doubts},
      &count};
}

/// The length of a text follows its data, such as the digits of a result. It is taken to change by
/// one in this many characters.
constexpr double steady_characters = 10;

bool handles_text(const Counter& counter) {
  return counter.location.find("char_traits.h:") != std::string::npos;
}

/// A simulator's clock that only ticks between messages says nothing.
bool is_idle_clock(const Metric& metric, const Series& series) {
  return metric.name == metric::simulated_time &&
         std::all_of(series.begin(), series.end(), [](const Sample& s) { return s.value < 1e-5; });
}

double largest_of(const Series& series) {
  return std::max_element(series.begin(), series.end(),
                          [](auto& a, auto& b) { return a.value < b.value; })
      ->value;
}

} // namespace

Nest::Nest(const Experiment& experiment, const CallPath& path, const Nest* caller,
           const Chooser& choose, const Polling& polling, const LoopFacts& facts)
    : path_(path), caller_(caller), choose_(choose), polling_(polling), facts_(facts) {
  model_visits();
  // Small counts first: an outer loop makes fewer trips than those inside it.
  std::vector<std::pair<double, Metric>> pending;
  for (const auto& [name, series] : path.metrics)
    if (Metric metric = experiment.metric(name); metric.is_count() && name != metric::visits &&
                                                 name != metric::blocks &&
                                                 name != metric::thread_blocks)
      pending.emplace_back(name == metric::messages ? -HUGE_VAL : largest_of(series), metric);
  std::stable_sort(pending.begin(), pending.end(), [](const auto& a, const auto& b) {
    return std::pair(!a.second.is_counter(), a.first) < std::pair(!b.second.is_counter(), b.first);
  });
  for (const auto& [size, metric] : pending)
    if (metric.is_counter())
      model_counter(metric.name);
    else
      model_other(metric, *path.find(metric.name));
  model_blocks();
  model_busiest_thread(experiment);
  limit_partners();
}

const Nest::Level* Nest::add_level(CountModel count, std::string name, const Level* enclosing) {
  return &levels_.emplace_back(
      Level{std::make_shared<const CountModel>(std::move(count)), std::move(name), enclosing});
}

const Nest::Level* Nest::level_of(const std::string& site) {
  return site.empty() ? visits_ : model_counter(site);
}

/// What is started from several places runs as often as they do together.
const Nest::Level* Nest::joined(const std::vector<const Level*>& sites) {
  if (sites.empty() || std::count(sites.begin(), sites.end(), nullptr) > 0)
    return nullptr;
  if (std::all_of(sites.begin(), sites.end(), [&](const Level* site) { return site == sites[0]; }))
    return sites[0];
  std::vector<const CountModel*> parts;
  for (const Level* site : sites)
    parts.push_back(site->count.get());
  const auto busiest = std::max_element(sites.begin(), sites.end(), [](auto* a, auto* b) {
    return a->count->values.back() < b->count->values.back();
  });
  return add_level(sum_of(choose_.design(), parts), "its call sites", *busiest);
}

Surroundings Nest::beside(const std::vector<const Level*>& others,
                          const Observations& observations) const {
  std::vector<const Level*> levels{nullptr};
  std::vector<const CountModel*> counts{nullptr};
  for (const Level* level : others)
    if (level != nullptr && !level->count->formula().is_constant() && !level->count->is_unsteady) {
      levels.push_back(level);
      counts.push_back(level->count.get());
    }
  const Column nats = choose_.information(observations, counts);
  std::vector<std::pair<double, Base>> ranked{{nats.front(), {}}};
  for (std::size_t i = 1; i < levels.size(); ++i) {
    const Level* level = levels[i];
    const double information = nats[i];
    const auto is_twin = [&](const auto& entry) {
      return entry.second.count != nullptr &&
             level->count->formula().ratio_to(entry.second.count->formula());
    };
    if (information < HUGE_VAL && std::none_of(ranked.begin(), ranked.end(), is_twin))
      ranked.push_back({information, {level->count.get(), level->name, choose_.options().term}});
  }
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  Surroundings surroundings{{}};
  surroundings.bases.clear();
  std::size_t taken = 0;
  for (const auto& [information, base] : ranked)
    if (base.count == nullptr || taken++ < most_other_bases)
      surroundings.bases.push_back(base);
  return surroundings;
}

Surroundings Nest::inside(const Level* level, const Observations& observations) const {
  const CountModel& nearest = *level->count;
  const Base first{&nearest, level->name};
  if (choose_.information(observations, {&nearest}).front() == 0 && nearest.meets() &&
      !nearest.is_unsteady)
    return {{first}};
  std::vector<const Level*> further;
  std::vector<Known> factors;
  for (const Level* outer = level; outer != nullptr; outer = outer->enclosing) {
    if (outer->per_entry && factors.size() < most_other_bases)
      factors.push_back(as_known(*outer->per_entry, 0));
    if (further.size() < most_neighbours && !outer->count->formula().ratio_to(nearest.formula()))
      further.push_back(outer);
  }
  Surroundings surroundings = beside(further, observations);
  // Whatever lies between, the count may still follow the nearest loop that ends on data.
  const Level* anchor = level;
  while (anchor != nullptr && (!anchor->ends_on_data || anchor->count->is_unsteady))
    anchor = anchor->enclosing;
  const CountModel* iterated = anchor != nullptr ? anchor->count.get() : nullptr;
  if (anchor != nullptr && anchor != level &&
      std::none_of(surroundings.bases.begin(), surroundings.bases.end(),
                   [&](const Base& base) { return base.count == iterated; }))
    surroundings.bases.insert(surroundings.bases.begin(), {iterated, anchor->name});
  const std::size_t iterations = iteration_factors(iterated);
  for (Base& base : surroundings.bases)
    base.length = choose_.options().term +
                  (iteration_factors(base.count) < iterations ? choose_.options().independence : 0);
  // The count alone is the same search, if nothing that varies encloses it.
  if (nearest.formula().is_constant() && is_exact(nearest.exactness))
    surroundings.bases.erase(std::find_if(surroundings.bases.begin(), surroundings.bases.end(),
                                          [](const Base& base) { return base.count == nullptr; }));
  surroundings.bases.insert(surroundings.bases.begin(), first);
  if (nearest.is_unsteady)
    surroundings.bases.front().length = choose_.options().irregularity;
  surroundings.factors = std::move(factors);
  return surroundings;
}

void Nest::mark_polling(const Observations& observations, CountModel& count) const {
  count.is_unsteady =
      count.is_unsteady || follows_timing(observations, polling_, choose_.options());
}

std::optional<CountModel> Nest::model(const Observations& observations,
                                      const Surroundings& surroundings) const {
  std::optional<CountModel> count = choose_(observations, surroundings);
  if (count && !count->meets())
    mark_polling(observations, *count);
  // Two calls in three iterations may as well be all but one.
  if (const CountModel* base = surroundings.bases.front().count;
      count && count->exactness <= Exactness::unchecked && iteration_factors(base) > 0 &&
      base->values.back() > 0 && !is_whole_per_iteration(*count, choose_.design()))
    if (const auto share = as_short_fraction(count->values.back() / base->values.back());
        share && share->denominator > 1 && count->formula().ratio_to(base->formula()))
      doubt_by_a_trip(*count, share->numerator);
  return count;
}

void Nest::model_visits() {
  const Series* series = path_.find(metric::visits);
  if (series == nullptr)
    return;
  const Observations visits = Observations::of(*series);
  std::vector<const Level*> sites;
  if (caller_ != nullptr)
    for (const std::string& name : path_.sites) {
      const auto found = caller_->by_metric_.find(name);
      sites.push_back(name.empty()                         ? caller_->visits_
                      : found != caller_->by_metric_.end() ? found->second
                                                           : nullptr);
    }
  const Level* site = joined(sites);
  // However it is called, it lies inside the loops that its caller does.
  if (site == nullptr && caller_ != nullptr && caller_->visits_ != nullptr &&
      iteration_factors(caller_->visits_->count.get()) > 0) {
    site = caller_->visits_;
    sites = caller_->counters_;
  }
  Surroundings surroundings;
  if (site != nullptr) {
    surroundings = inside(site, visits);
    for (const Level* each : sites)
      if (each != site)
        surroundings.parts.push_back(as_known(*each->count, 0));
  } else if (caller_ != nullptr) {
    std::vector<const Level*> others = caller_->counters_;
    others.resize(std::min(others.size(), most_neighbours));
    others.insert(others.begin(), caller_->visits_);
    surroundings = beside(others, visits);
  }
  if (auto count = model(visits, surroundings)) {
    visits_ = add_level(*std::move(count), "the calls of " + path_.region, site);
    counts_.emplace(metric::visits, visits_->count);
  }
}

const Nest::Level* Nest::model_counter(const std::string& metric) {
  // A counter that is being modelled stands as null, which ends a recursion.
  const auto [entry, is_new] = by_metric_.try_emplace(metric);
  const Series* series = path_.find(metric);
  if (!is_new || series == nullptr)
    return entry->second;
  static const Counter unknown;
  const auto described = path_.counters.find(metric);
  const Counter& counter = described != path_.counters.end() ? described->second : unknown;
  std::vector<const Level*> sites;
  for (const std::string& site : counter.sites)
    sites.push_back(level_of(site));
  const Level* site = joined(sites);
  if (site == nullptr && (counter.loop || !counter.sites.empty()))
    site = visits_;

  if (counter.loop)
    entry->second = model_loop(metric, counter, site);
  if (entry->second == nullptr) {
    const Observations blocks = Observations::of(*series);
    std::vector<const Level*> others{visits_};
    others.insert(others.end(), counters_.rbegin(),
                  counters_.rbegin() +
                      static_cast<std::ptrdiff_t>(std::min(counters_.size(), most_neighbours)));
    auto count = model(blocks, site != nullptr ? inside(site, blocks) : beside(others, blocks));
    if (!count)
      return nullptr;
    if (handles_text(counter) && is_exact(count->exactness))
      doubt_by_a_trip(*count, steady_characters);
    entry->second = add_level(*std::move(count), metric, site);
    counts_.emplace(metric, entry->second->count);
  }
  counters_.push_back(entry->second);
  return entry->second;
}

const Nest::Level* Nest::model_loop(const std::string& metric, const Counter& counter,
                                    const Level* site) {
  const Loop& loop = *counter.loop;
  const std::string place = place_of(metric, counter);
  const Observations starts = Observations::of(loop.entries);
  const Level* entries = site;
  if (site == nullptr || site->count->points != starts.points ||
      site->count->values != starts.means()) {
    auto count = model(starts, site != nullptr ? inside(site, starts) : Surroundings());
    if (!count)
      return nullptr;
    entries = add_level(*std::move(count), "the entries of the loop at " + place, site);
  }

  const Observations blocks = Observations::of(*path_.find(metric));
  const Observations trips = blocks.divided_by(Column(blocks.size(), loop.weight));
  Surroundings surroundings = inside(entries, trips);
  const auto assumed = facts_.assumed.find(metric);
  std::optional<CountModel> count;
  const bool has_factor = loop.trips == Trips::data || assumed != facts_.assumed.end();
  if (has_factor) {
    count = trips_with_factor(loop, place, trips, *entries->count,
                              assumed == facts_.assumed.end() ? std::nullopt
                                                              : std::optional(assumed->second),
                              surroundings, choose_);
    if (count)
      mark_polling(trips, *count);
  } else {
    surroundings.form = compiler_form(loop, choose_);
    count = model(trips, surroundings);
    if (const auto each = constant_trips(loop, *path_.find(metric));
        count && each && !is_literal(loop) && count->exactness <= Exactness::conditional &&
        may_count_up_to(facts_, *count, *each))
      doubt_by_a_trip(*count, *each);
  }
  if (!count)
    return nullptr;
  counts_.emplace(metric, std::make_shared<const CountModel>(*count * loop.weight));
  std::optional<CountModel> per_entry = trips_per_entry(choose_, *count, *entries->count);
  add_level(*std::move(count), "the trips of the loop at " + place, entries);
  levels_.back().per_entry = std::move(per_entry);
  levels_.back().ends_on_data = has_factor;
  return &levels_.back();
}

void Nest::model_other(const Metric& metric, const Series& series) {
  const Observations observations =
      Observations::of(is_idle_clock(metric, series) ? Series{{series.front().point}} : series);
  Surroundings surroundings;
  const auto messages = by_metric_.find(metric::messages);
  const Level* site =
      messages != by_metric_.end() && metric.name == metric::bytes ? messages->second : visits_;
  const bool is_flow = metric.adds_up() && !metric.has(Metric::memory);
  if (site != nullptr && is_flow)
    surroundings = inside(site, observations);
  // The bytes that a call sends are often those that its caller's loops pack.
  if (const Nest* loops = metric.name == metric::bytes ? caller_ : this;
      loops != nullptr && metric.adds_up())
    for (const Level* level : loops->counters_)
      if (level->count->meets())
        surroundings.parts.push_back(as_known(*level->count, choose_.options().term));
  if (auto count = model(observations, surroundings)) {
    if (is_idle_clock(metric, series))
      count->exactness = Exactness::exact;
    by_metric_[metric.name] = add_level(*std::move(count), metric.name, visits_);
    counts_.emplace(metric.name, levels_.back().count);
  }
}

void Nest::model_blocks() {
  const Series* series = path_.find(metric::blocks);
  if (series == nullptr)
    return;
  const Observations blocks = Observations::of(*series);
  const Column values = blocks.means();
  std::vector<const CountModel*> parts;
  for (const auto& [name, count] : counts_)
    if (metric::is_counter(name))
      parts.push_back(count.get());
  std::optional<CountModel> count;
  if (!parts.empty())
    count = sum_of(choose_.design(), parts);
  // The largest of the ranks' sums is not the sum of the largest.
  if (count && !std::equal(values.begin(), values.end(), count->values.begin(), count->values.end(),
                           [](double a, double b) { return std::abs(a - b) <= 1e-11 * a; }))
    count.reset();
  if (!count) {
    Surroundings surroundings = visits_ != nullptr ? inside(visits_, blocks) : Surroundings();
    for (const CountModel* part : parts)
      surroundings.parts.push_back(as_known(*part, 0));
    count = model(blocks, surroundings);
  }
  if (count)
    counts_.emplace(metric::blocks, std::make_shared<const CountModel>(*std::move(count)));
}

/// The busiest thread has a share of all blocks: at best that of one thread, at worst all.
void Nest::model_busiest_thread(const Experiment& experiment) {
  const Series* series = path_.find(metric::thread_blocks);
  const CountModel* blocks = find_count(counts_, metric::blocks);
  if (series == nullptr || blocks == nullptr)
    return;
  Surroundings surroundings{
      {{blocks, "the blocks of all threads"}, {nullptr, {}, choose_.options().term}}};
  if (const auto threads = experiment.parameters.threads()) {
    const Expression share = 1 / Expression::parameter(*threads);
    surroundings.factors.push_back({{share}});
    for (const Level* level : counters_)
      if (level->count->meets()) {
        Known all = as_known(*level->count, 0);
        surroundings.parts.push_back(all);
        all.summand.formula = all.summand.formula * share;
        surroundings.parts.push_back({all.summand});
      }
  }
  if (auto count = choose_(Observations::of(*series), surroundings))
    counts_.emplace(metric::thread_blocks, std::make_shared<const CountModel>(*std::move(count)));
}

/// A rank has no more partners than messages, even where they have not yet stopped growing.
void Nest::limit_partners() {
  const CountModel* partners = find_count(counts_, metric::partners);
  const CountModel* messages = find_count(counts_, metric::messages);
  const auto stays_within = [&](const CountModel& count) {
    const Point& largest = choose_.design().range().high;
    return stays_non_negative((messages->formula() - count.formula()).normal_form(),
                              {largest, largest});
  };
  if (partners == nullptr || messages == nullptr || !messages->meets() ||
      messages->formula().is_zero() || stays_within(*partners))
    return;
  // Partners that must stop growing are likely the neighbours on a grid.
  Surroundings surroundings;
  for (const ProcessGrid& grid : choose_.decomposition().grids)
    for (const double each : {1, 2})
      surroundings.factors.push_back({{neighbours_on(grid, each)}});
  CountModel limited =
      choose_(Observations::of(*path_.find(metric::partners)), surroundings).value_or(*partners);
  FittedModel fitted = *limited.fitted;
  if (!stays_within(limited))
    fitted.model = min(fitted.model, messages->formula());
  fitted.ceiling = messages->formula();
  set_formula(limited, fitted.model, {});
  limited.fitted = std::make_shared<const FittedModel>(std::move(fitted));
  limited.doubts = {limited.fitted};
  limited.exactness = std::max(limited.exactness, Exactness::unchecked);
  limited.rivals.front().formula = limited.formula();
  counts_[metric::partners] = std::make_shared<const CountModel>(std::move(limited));
}

std::vector<Summand> Nest::lessons() const {
  std::vector<Summand> all;
  for (const Level& level : levels_) {
    all.insert(all.end(), level.count->lessons.begin(), level.count->lessons.end());
    if (const auto& ratio = level.per_entry; ratio && ratio->exactness <= Exactness::unchecked &&
                                             !ratio->formula().has(Expression::Kind::iterations))
      all.push_back({ratio->formula(), 0,
                     ratio->doubts.empty() ? Exactness::exact : ratio->exactness, ratio->doubts});
  }
  return all;
}

} // namespace pm
