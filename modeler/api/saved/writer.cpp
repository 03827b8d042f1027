// Writes the file of saved models. Empty and false members are left out, indices count from 0, and
// infinity and NaN are the texts "inf" and "nan". A series is a list of [point, value], with a
// third entry `true` for an oversubscribed run. The members of `models` are:
//
//   input, options   The name of the measurements, and pairs of an option and its value.
//   parameters       Their `names`, the indices of `ranks` and `threads`, and the `fixed` ones.
//   points, derived  The configurations, and pairs of a name and a definition.
//   cost_metric      What is ranked. `count_metrics` were declared noise-free.
//   ranks, warnings  How ranks were joined, and what reading and fitting warned of.
//   host             The node and its caches. `node_ranks` is a series of the ranks on it.
//   probes           What probes measured, at the `probed_points`.
//   formulas         Entries that name only earlier ones: {"parameter":0}, {"function":"min",
//                    "of":[3,5]}, or a `sum` of terms [coefficient, [entry, exponent], ...].
//   fits             Likewise: a `formula`, and the `estimates` that make its interval. A column
//                    `inherits` the doubt of its counts' fits, `leeways` widen the interval, a
//                    `ceiling` bounds it, and a sum has `summands`.
//   call_paths       Depth first, each with its `measurements`, `counters`, `notes` and `models`.
//   heap, footprint  The model of the whole heap, and the formula of a rank's bytes.
//   timed_sizes      The range of the footprint's logarithm in the timed runs.

#include "api/saved/format.hpp"
#include "api/saved/saved_models.hpp"
#include "io/text.hpp"

#include <fmt/format.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <cmath>
#include <stdexcept>
#include <unordered_map>

namespace pm {
namespace {

using namespace saved;

/// The text of one JSON value.
using Json = std::string;

/// The shortest digits that give the same number back. JSON has no word for infinity.
Json number(double value) {
  return std::isfinite(value) ? fmt::format("{}", value) : fmt::format("\"{}\"", value);
}

Json text(std::string_view value) {
  const std::string valid = io::to_utf8(value);
  rapidjson::StringBuffer buffer;
  rapidjson::Writer<rapidjson::StringBuffer>(buffer).String(valid.data(), valid.size());
  return buffer.GetString();
}

Json flag(bool value) {
  return value ? "true" : "";
}

template <typename Value, std::size_t Size>
Json word(const Word<Value> (&words)[Size], Value value) {
  for (const Word<Value>& each : words)
    if (each.value == value)
      return text(each.text);
  throw std::logic_error("the file of saved models lacks a word");
}

Json joined(const std::vector<Json>& items, const char* brackets, const char* separator = ",") {
  return fmt::format("{}{}{}", brackets[0], fmt::join(items, separator), brackets[1]);
}

template <typename Range, typename Write>
Json list(const Range& range, const Write& write, const char* separator = ",") {
  std::vector<Json> items;
  for (const auto& item : range)
    items.push_back(write(item));
  return joined(items, "[]", separator);
}

/// An object whose members the user named.
template <typename Map, typename Write>
Json by_name(const Map& map, const Write& write) {
  std::vector<Json> items;
  for (const auto& [name, item] : map)
    items.push_back(text(name) + ":" + write(item));
  return joined(items, "{}");
}

template <typename Value, typename Write>
Json maybe(const Value& value, const Write& write) {
  return value ? write(*value) : Json();
}

/// Leaves out the members that are false or empty.
Json object(std::initializer_list<std::pair<const char*, Json>> members,
            const char* separator = ",") {
  std::vector<Json> items;
  for (const auto& [key, value] : members)
    if (!value.empty() && value != "[]" && value != "{}" && value != "\"\"")
      items.push_back(fmt::format("\"{}\":{}", key, value));
  return joined(items, "{}", separator);
}

Json numbers(const Column& values) {
  return list(values, number);
}

Json texts(const std::vector<std::string>& values) {
  return list(values, text);
}

Json series(const Series& samples) {
  return list(samples, [](const Sample& sample) {
    return fmt::format("[{},{}{}]", sample.point, number(sample.value),
                       sample.oversubscribed ? ",true" : "");
  });
}

Json growth(const NormalForm& form) {
  return list(form.terms(), [](const Term& term) {
    std::vector<Json> items{number(term.coefficient)};
    for (std::size_t i = 0; i < max_parameters; ++i)
      if (const Factor factor = term.shape.factors[i]; !factor.is_one())
        items.push_back(numbers({1.0 * i, factor.power(), 1.0 * factor.log, factor.rate}));
    return joined(items, "[]");
  });
}

Json loop(const Loop& loop) {
  return object({{"blocks_a_trip", number(loop.weight)},
                 {"trips", word(trips_words, loop.trips)},
                 {"bound", text(loop.bound)},
                 {"entries", series(loop.entries)},
                 {"leaves", list(loop.leaves, series)},
                 {"strided_accesses", number(loop.accesses.strided)}});
}

Json counter(const Counter& counter) {
  return object({{"location", text(counter.location)},
                 {"sites", texts(counter.sites)},
                 {"loop", maybe(counter.loop, loop)}});
}

Json spread(const RankSpread& run) {
  return numbers(
      {1.0 * run.point, 1.0 * run.ranks, 1.0 * run.active_ranks, run.mean_blocks, run.max_blocks});
}

Json stretch(const Probe::Stretch& stretch) {
  return object(
      {{"seconds", number(stretch.seconds)}, {"counts", by_name(stretch.counts, number)}});
}

Json probe(const Probe& probe) {
  const auto path = [](const Probe::Path& each) {
    return object({{"whole", stretch(each.whole)}, {"slices", list(each.slices, stretch)}});
  };
  return object(
      {{"at", by_name(probe.parameters, number)}, {"call_paths", by_name(probe.paths, path)}});
}

Json host(const Host& host) {
  const auto cache = [](const Cache& each) {
    return object({{"level", number(each.level)},
                   {"bytes", number(each.bytes)},
                   {"cpus", number(each.cpus)}});
  };
  return object({{"caches", list(host.caches, cache)},
                 {"memory", number(host.memory)},
                 {"cores", number(host.cores)},
                 {"line_bytes", number(host.line_bytes)}});
}

Json parameters(const Parameters& parameters) {
  const auto fixed = [](const auto& each) {
    return joined({text(each.first), number(each.second)}, "[]");
  };
  return object({{"names", texts(parameters.names())},
                 {"ranks", maybe(parameters.ranks(), number)},
                 {"threads", maybe(parameters.threads(), number)},
                 {"fixed", list(parameters.fixed(), fixed)},
                 {"fixed_ranks", maybe(parameters.fixed_ranks, number)},
                 {"fixed_threads", number(parameters.fixed_threads)}});
}

/// Entries that others refer to by their index. Each refers only to earlier ones.
class Entries {
public:
  /// Adds the entry even if it has an equal.
  std::size_t append(Json entry) {
    indices_.try_emplace(entry, entries_.size());
    entries_.push_back(std::move(entry));
    return entries_.size() - 1;
  }

  std::size_t index_of(Json entry) {
    const auto found = indices_.find(entry);
    return found != indices_.end() ? found->second : append(std::move(entry));
  }

  [[nodiscard]] Json json() const { return joined(entries_, "[]", ",\n"); }

private:
  std::vector<Json> entries_;
  std::unordered_map<Json, std::size_t> indices_;
};

class Writer {
public:
  Json write(const ExperimentModels& models, const Origin& origin) {
    const Experiment& experiment = models.experiment;
    std::vector<Json> paths;
    for (std::size_t i = 0; i < models.call_paths.size(); ++i)
      paths.push_back(call_path(experiment.call_paths[i], models.call_paths[i]));
    const Json heap = models.heap ? model(*models.heap) : Json();
    const Json footprint = models.footprint ? formula(models.footprint->bytes()) : Json();
    const auto pair = [](const auto& each) {
      const auto& [first, second] = each;
      return texts({first, second});
    };
    return object({{"input", text(origin.input)},
                   {"options", list(origin.options, pair)},
                   {"parameters", parameters(experiment.parameters)},
                   {"derived", list(experiment.derived, pair)},
                   {"points", list(experiment.points, numbers)},
                   {"cost_metric", text(models.cost_metric)},
                   {"count_metrics", list(experiment.count_metrics, text)},
                   {"ranks", word(ranks_words, experiment.ranks)},
                   {"warnings", texts(experiment.warnings)},
                   {"host", host(experiment.host)},
                   {"node_ranks", series(experiment.node_ranks)},
                   {"probes", list(experiment.probes, probe)},
                   {"probed_points", list(models.probed_points, numbers)},
                   {"formulas", formulas_.json()},
                   {"fits", fits_.json()},
                   {"heap", heap},
                   {"footprint", footprint},
                   {"timed_sizes", numbers({models.timed_sizes.first, models.timed_sizes.second})},
                   {"call_paths", joined(paths, "[]", ",\n")}},
                  ",\n");
  }

private:
  /// Writes what many share only once.
  template <typename Write>
  Json once(const void* address, const Write& write) {
    if (const auto found = written_.find(address); found != written_.end())
      return number(found->second);
    const std::size_t index = write();
    written_.emplace(address, index);
    return number(index);
  }

  Json atom(const Expression::Atom& atom) {
    return once(&atom, [&] {
      if (atom.kind == Expression::Kind::parameter)
        return formulas_.index_of(object({{"parameter", number(atom.parameter)}}));
      return formulas_.index_of(object({{"function", word(function_words, atom.kind)},
                                        {"of", formulas(atom.arguments)},
                                        {"name", text(atom.name)}}));
    });
  }

  Json formula(const Expression& expression) {
    const auto term = [&](const Expression::Product& product) {
      std::vector<Json> items{number(product.coefficient)};
      for (const Expression::Power& power : product.powers)
        items.push_back(joined({atom(*power.atom), number(power.exponent)}, "[]"));
      return joined(items, "[]");
    };
    return once(&expression.terms(), [&] {
      return formulas_.index_of(object({{"sum", list(expression.terms(), term)}}));
    });
  }

  Json formulas(const std::vector<Expression>& expressions) {
    return list(expressions, [&](const Expression& each) { return formula(each); });
  }

  /// Models that are one stay one, and those that are only equal stay apart.
  Json shared_fit(const FittedModel& fitted) {
    return once(&fitted, [&] { return fits_.append(fit(fitted)); });
  }

  Json shared_fits(const Doubts& all) {
    return list(all, [&](const auto& each) { return shared_fit(*each); });
  }

  Json estimate(const Estimate& estimate) {
    const auto column = [&](const Regressor& each) {
      return object({{"formula", formula(each.model)}, {"inherits", shared_fits(each.doubts)}});
    };
    return object({{"columns", list(estimate.regressors, column)},
                   {"coefficients", numbers(estimate.coefficients)},
                   {"covariance", list(estimate.covariance, numbers)},
                   {"degrees_of_freedom", number(estimate.degrees_of_freedom)},
                   {"weight", number(estimate.weight)}});
  }

  Json fit(const FittedModel& fitted) {
    const auto leeway = [&](const Leeway& each) {
      return object(
          {{"extent", formula(each.extent)}, {"down", number(each.down)}, {"up", number(each.up)}});
    };
    return object(
        {{"formula", formula(fitted.model)},
         {"estimates", list(fitted.estimates, [&](const auto& each) { return estimate(each); })},
         {"misfit", number(fitted.misfit)},
         {"unseen_from", numbers(fitted.unseen.corner)},
         {"unseen_share", number(fitted.unseen.share)},
         {"ceiling", fitted.ceiling ? formula(*fitted.ceiling) : Json()},
         {"leeways", list(fitted.leeways, leeway)},
         {"summands", shared_fits(fitted.summands)}});
  }

  Json count(const CountModel& count) {
    const auto threshold = [](const Threshold& from) {
      return numbers({1.0 * from.parameter, from.value});
    };
    const auto rival = [&](const Rival& each) {
      return object({{"formula", formula(each.formula)},
                     {"source", word(source_words, each.source)},
                     {"multiple_of", text(each.base)},
                     {"score", number(each.score)},
                     {"meets", flag(each.meets)}});
    };
    return object({{"fit", shared_fit(*count.fitted)},
                   {"exactness", word(exactness_words, count.exactness)},
                   {"points", list(count.points, number)},
                   {"values", numbers(count.values)},
                   {"growth", growth(count.growth)},
                   {"inherits", shared_fits(count.doubts)},
                   {"variation", number(count.variation)},
                   {"unsteady", flag(count.is_unsteady)},
                   {"assumed", flag(count.is_assumed)},
                   {"exact_from", maybe(count.exact_from, threshold)},
                   {"rivals", list(count.rivals, rival)}});
  }

  Json model(const MetricModel& model) {
    const auto share = [&](const CostShare& each) {
      return object({{"seconds", formula(each.seconds)}, {"counters", texts(each.counters)}});
    };
    const auto sensitivity = [](const Sensitivity& each) {
      return numbers({each.seconds_a_block, each.strided_a_block});
    };
    const Quality& quality = model.quality;
    // The count comes first, since its fit is nearly always the model's too.
    const Json own_count = model.count ? count(*model.count) : Json();
    return object(
        {{"metric", text(model.metric)},
         {"method", word(basis_words, model.basis)},
         {"fit", number(fits_.index_of(fit(model.fitted)))},
         {"growth", growth(model.growth)},
         {"exactness", model.exactness ? word(exactness_words, *model.exactness) : Json()},
         {"prior", formulas(model.prior)},
         {"noise", maybe(model.noise, number)},
         {"variation", number(model.variation)},
         {"guessed", flag(model.is_guessed)},
         {"unsteady", flag(model.is_unsteady)},
         {"exceeds_prior", flag(model.exceeds_prior)},
         {"assumed", flag(model.is_assumed)},
         {"quality", numbers({1.0 * quality.points, quality.mean_error, quality.largest_error})},
         {"count", own_count},
         {"shares", list(model.shares, share)},
         {"sensitivity", maybe(model.sensitivity, sensitivity)}});
  }

  Json call_path(const CallPath& path, const CallPathModels& models) {
    const auto note = [](const Diagnostic& each) { return texts({each.kind, each.message}); };
    const auto probing = [](const Probing& each) {
      return object({{"at", numbers(each.at)},
                     {"factor", number(each.factor)},
                     {"unreached", texts(each.unreached)}});
    };
    return object(
        {{"name", text(path.name)},
         {"parent", maybe(path.parent, number)},
         {"location", text(path.location)},
         {"sites", texts(path.sites)},
         {"measurements", by_name(path.metrics, series)},
         {"spreads", list(path.spreads, spread)},
         {"counters", by_name(path.counters, counter)},
         {"stops_running", flag(!models.persists)},
         {"notes", list(models.diagnostics, note)},
         {"probes", list(models.probings, probing)},
         {"models", list(models.metrics, [&](const auto& each) { return model(each); })}});
  }

  Entries formulas_;
  Entries fits_;
  std::unordered_map<const void*, std::size_t> written_;
};

} // namespace

std::string saved_text(const ExperimentModels& models, const Origin& origin) {
  const Json contents = Writer().write(models, origin);
  io::JsonDocument document("the models to save");
  return object({{"format", text(format_name)},
                 {"version", number(version)},
                 {"checksum", number(checksum_of(document.parse(contents)))},
                 {"models", contents}},
                ",\n") +
         "\n";
}

} // namespace pm
