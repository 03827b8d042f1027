// Checks every index and size that the queries rely on, so that no file can make them go astray.

#include "api/saved/format.hpp"
#include "api/saved/saved_models.hpp"
#include "core/input_error.hpp"
#include "core/names.hpp"
#include "io/input_file.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

using namespace saved;
using io::JsonValue;
using Values = std::vector<JsonValue>;

/// Entries may share earlier ones, so a short file can stand for a formula that takes for ever.
struct Extent {
  static constexpr double most_parts = 1e7;
  static constexpr std::size_t most_depth = 500;

  double parts = 1;
  std::size_t depth = 1;

  void include(const Extent& part) {
    parts += part.parts;
    depth = std::max(depth, part.depth + 1);
  }
};

void require(bool holds, const JsonValue& where, const char* cause) {
  if (!holds)
    where.fail(cause);
}

Values elements(const JsonValue& list) {
  Values values;
  for (const JsonValue value : list.elements())
    values.push_back(value);
  return values;
}

/// A list of at least that many values.
Values tuple(const JsonValue& list, std::size_t size) {
  Values values = elements(list);
  require(values.size() >= size, list, "a list is too short");
  return values;
}

/// A member that is absent is an empty list, text or object.
Values list(const JsonValue& object, std::string_view key) {
  const auto member = object.find(key);
  return member ? elements(*member) : Values();
}

std::string text(const JsonValue& object, std::string_view key) {
  const auto member = object.find(key);
  return std::string(member ? member->string() : "");
}

Values members(const JsonValue& object, std::string_view key) {
  Values values;
  if (const auto member = object.find(key))
    for (const JsonValue value : member->members())
      values.push_back(value);
  return values;
}

std::vector<std::string> texts(const Values& values) {
  std::vector<std::string> result;
  for (const JsonValue& value : values)
    result.emplace_back(value.string());
  return result;
}

std::vector<std::pair<std::string, std::string>> text_pairs(const Values& values) {
  std::vector<std::pair<std::string, std::string>> result;
  for (const JsonValue& value : values) {
    const Values pair = tuple(value, 2);
    result.emplace_back(pair[0].string(), pair[1].string());
  }
  return result;
}

Column numbers(const Values& values) {
  Column result;
  for (const JsonValue& value : values)
    result.push_back(value.number());
  return result;
}

std::map<std::string, double> named_numbers(const Values& values) {
  std::map<std::string, double> result;
  for (const JsonValue& value : values)
    result.emplace(value.key(), value.number());
  return result;
}

double finite(const JsonValue& value) {
  require(std::isfinite(value.number()), value, "a number is not finite");
  return value.number();
}

std::uint32_t index_below(const JsonValue& value, std::size_t size) {
  require(value.index() < size, value, "an index points at nothing");
  return value.index();
}

template <typename Value, std::size_t Size>
Value word(const Word<Value> (&words)[Size], const JsonValue& value) {
  for (const Word<Value>& each : words)
    if (each.text == value.string())
      return each.value;
  value.fail(fmt::format("{} has no meaning here", io::quote(value.string())));
}

Probe::Stretch stretch(const JsonValue& value) {
  return {value.at("seconds").number(), named_numbers(members(value, "counts"))};
}

Probe probe(const JsonValue& value) {
  Probe probe{named_numbers(members(value, "at"))};
  for (const JsonValue& member : members(value, "call_paths")) {
    Probe::Path& path = probe.paths[std::string(member.key())];
    path.whole = stretch(member.at("whole"));
    for (const JsonValue& slice : list(member, "slices"))
      path.slices.push_back(stretch(slice));
  }
  return probe;
}

Host host(const JsonValue& value) {
  Host host;
  for (const JsonValue& cache : list(value, "caches"))
    host.caches.push_back(
        {cache.at("level").index(), finite(cache.at("bytes")), cache.at("cpus").index()});
  host.memory = finite(value.at("memory"));
  host.cores = value.at("cores").index();
  host.line_bytes = finite(value.at("line_bytes"));
  return host;
}

Parameters parameters(const JsonValue& value) {
  std::vector<std::string> names = texts(list(value, "names"));
  const std::size_t varying = names.size();
  require(varying > 0 && varying <= max_parameters, value, "no model has that many parameters");
  Column fixed;
  for (const JsonValue& each : list(value, "fixed")) {
    const Values pair = tuple(each, 2);
    names.emplace_back(pair[0].string());
    fixed.push_back(finite(pair[1]));
  }
  const auto role = [&](const char* key) -> std::optional<std::size_t> {
    const auto index = value.find(key);
    return index ? std::optional(index_below(*index, varying)) : std::nullopt;
  };
  Parameters parameters(std::move(names));
  parameters.set_ranks(role("ranks"));
  parameters.set_threads(role("threads"));
  for (const double each : fixed)
    parameters.fix(varying, each);
  if (const auto ranks = value.find("fixed_ranks"))
    parameters.fixed_ranks = finite(*ranks);
  parameters.fixed_threads = finite(value.at("fixed_threads"));
  return parameters;
}

std::size_t arguments_of(Expression::Kind kind) {
  if (kind == Expression::Kind::grid)
    return 3;
  return kind == Expression::Kind::min || kind == Expression::Kind::max ? 2 : 1;
}

bool is_grid_axis(const Expression& dimensions, const Expression& axis) {
  return dimensions.is_constant() && axis.is_constant() && axis.constant() >= 1 &&
         axis.constant() <= dimensions.constant() && dimensions.constant() <= 8;
}

class Reader {
public:
  SavedModels read(const JsonValue& contents) && {
    read_design(contents);
    for (const JsonValue& entry : list(contents, "formulas"))
      add_entry(entry, formulas_, &Reader::read_formula);
    for (const JsonValue& entry : list(contents, "fits"))
      add_entry(entry, fits_, &Reader::read_fit);
    for (const JsonValue& entry : tuple(contents.at("call_paths"), 1)) {
      experiment_.call_paths.push_back(call_path(entry));
      models_.call_paths.push_back(call_path_models(entry));
    }
    if (const auto heap = contents.find("heap"))
      models_.heap = model(*heap);
    if (const auto bytes = contents.find("footprint"))
      models_.footprint.emplace(formula(*bytes), experiment_);
    const Values sizes = tuple(contents.at("timed_sizes"), 2);
    models_.timed_sizes = {sizes[0].number(), sizes[1].number()};
    return {std::move(models_), {text(contents, "input"), text_pairs(list(contents, "options"))}};
  }

private:
  template <typename Value>
  using Entries = std::vector<std::pair<Value, Extent>>;
  using Fit = std::shared_ptr<const FittedModel>;

  template <typename Value>
  void add_entry(const JsonValue& entry, Entries<Value>& entries,
                 Value (Reader::*read_entry)(const JsonValue&)) {
    extent_ = {};
    Value value = (this->*read_entry)(entry);
    require(extent_.parts <= Extent::most_parts && extent_.depth <= Extent::most_depth, entry,
            "a formula is larger than any that a model has");
    entries.emplace_back(std::move(value), extent_);
  }

  const Expression& formula(const JsonValue& index) {
    const auto& [value, extent] = formulas_[index_below(index, formulas_.size())];
    extent_.include(extent);
    return value;
  }

  const Fit& fit(const JsonValue& index) {
    const auto& [value, extent] = fits_[index_below(index, fits_.size())];
    extent_.include(extent);
    return value;
  }

  /// A prediction works each of these out once, however many inherit from it.
  Doubts inherited(const JsonValue& object) {
    const double parts = extent_.parts;
    Doubts doubts;
    for (const JsonValue& index : list(object, "inherits"))
      doubts.push_back(fit(index));
    extent_.parts = parts;
    return doubts;
  }

  [[nodiscard]] std::uint32_t parameter(const JsonValue& index) const {
    return index_below(index, experiment_.parameters.size());
  }

  [[nodiscard]] std::uint32_t point_index(const JsonValue& index) const {
    return index_below(index, experiment_.points.size());
  }

  [[nodiscard]] Point point(const JsonValue& value) const {
    Point at;
    for (const JsonValue each : value.elements())
      at.push_back(finite(each));
    require(at.size() == experiment_.parameters.size(), value,
            "a point needs one value for each parameter");
    return at;
  }

  [[nodiscard]] Series series(const Values& values) const {
    Series samples;
    for (const JsonValue& value : values) {
      const Values sample = tuple(value, 2);
      const std::uint32_t at = point_index(sample[0]);
      require(samples.empty() || samples.back().point <= at, value, "samples are out of order");
      samples.push_back({at, sample.size() > 2 && sample[2].boolean(), finite(sample[1])});
    }
    return samples;
  }

  void read_design(const JsonValue& contents) {
    experiment_.parameters = parameters(contents.at("parameters"));
    for (const JsonValue& value : tuple(contents.at("points"), 1))
      experiment_.points.push_back(point(value));
    models_.largest_point = Range::of(experiment_.points).high;
    for (auto& [name, definition] : text_pairs(list(contents, "derived")))
      experiment_.derived.push_back({std::move(name), std::move(definition)});
    models_.cost_metric = experiment_.cost_metric = contents.at("cost_metric").string();
    for (const JsonValue& metric : list(contents, "count_metrics"))
      experiment_.count_metrics.emplace(metric.string());
    experiment_.ranks = word(ranks_words, contents.at("ranks"));
    experiment_.warnings = texts(list(contents, "warnings"));
    experiment_.host = host(contents.at("host"));
    experiment_.node_ranks = series(list(contents, "node_ranks"));
    for (const JsonValue& value : list(contents, "probes"))
      experiment_.probes.push_back(probe(value));
    for (const JsonValue& value : list(contents, "probed_points"))
      models_.probed_points.push_back(point(value));
  }

  Expression term(const JsonValue& value) {
    const Values items = tuple(value, 1);
    Expression::Product product{items[0].number(), {}};
    for (std::size_t i = 1; i < items.size(); ++i) {
      const Values power = tuple(items[i], 2);
      const Expression& base = formula(power[0]);
      require(base.as_atom() != nullptr, value, "a factor must be a parameter or a function");
      // As a product, a lone bracket would be multiplied out, which rounds differently.
      if (items.size() == 2 && power[1].number() == 1)
        return base * product.coefficient;
      product.powers.push_back({base.terms()[0].powers[0].atom, finite(power[1])});
    }
    return Expression(std::move(product));
  }

  Expression read_formula(const JsonValue& entry) {
    if (const auto index = entry.find("parameter"))
      return Expression::parameter(parameter(*index));
    std::vector<Expression> parts;
    const auto function = entry.find("function");
    if (!function) {
      for (const JsonValue& value : list(entry, "sum"))
        parts.push_back(term(value));
      return sum_of(parts);
    }
    const Expression::Kind kind = word(function_words, *function);
    for (const JsonValue& index : list(entry, "of"))
      parts.push_back(formula(index));
    require(parts.size() == arguments_of(kind) &&
                (kind != Expression::Kind::grid || is_grid_axis(parts[1], parts[2])),
            entry, "a function has the wrong arguments");
    return Expression::apply(kind, std::move(parts), text(entry, "name"));
  }

  Estimate estimate(const JsonValue& value) {
    Estimate estimate;
    for (const JsonValue& column : list(value, "columns"))
      estimate.regressors.push_back({formula(column.at("formula")), inherited(column)});
    estimate.coefficients = numbers(list(value, "coefficients"));
    for (const JsonValue& row : list(value, "covariance"))
      estimate.covariance.push_back(numbers(elements(row)));
    const auto fits = [&](const auto& each) { return each.size() == estimate.regressors.size(); };
    const Columns& covariance = estimate.covariance;
    require(fits(estimate.coefficients) && (covariance.empty() || fits(covariance)) &&
                std::all_of(covariance.begin(), covariance.end(), fits),
            value, "the coefficients do not match their columns");
    estimate.degrees_of_freedom = value.at("degrees_of_freedom").number();
    require(!std::isnan(estimate.degrees_of_freedom), value, "a number is not finite");
    estimate.weight = value.at("weight").number();
    return estimate;
  }

  Fit read_fit(const JsonValue& entry) {
    FittedModel fitted{formula(entry.at("formula"))};
    for (const JsonValue& value : list(entry, "estimates"))
      fitted.estimates.push_back(estimate(value));
    fitted.misfit = entry.at("misfit").number();
    if (const auto corner = entry.find("unseen_from"))
      fitted.unseen.corner = point(*corner);
    fitted.unseen.share = entry.at("unseen_share").number();
    if (const auto ceiling = entry.find("ceiling"))
      fitted.ceiling = formula(*ceiling);
    for (const JsonValue& value : list(entry, "leeways"))
      fitted.leeways.push_back(
          {formula(value.at("extent")), value.at("down").number(), value.at("up").number()});
    for (const JsonValue& index : list(entry, "summands"))
      fitted.summands.push_back(fit(index));
    return std::make_shared<const FittedModel>(std::move(fitted));
  }

  [[nodiscard]] NormalForm growth(const JsonValue& object) const {
    NormalForm form;
    for (const JsonValue& value : list(object, "growth")) {
      const Values items = tuple(value, 1);
      Term term{items[0].number(), {}};
      for (std::size_t i = 1; i < items.size(); ++i) {
        const Values factor = tuple(items[i], 4);
        const double sixtieths = std::round(factor[1].number() * Factor::unit);
        const double log = factor[2].number();
        const double rate = factor[3].number();
        require(std::abs(sixtieths) <= INT16_MAX && std::abs(log) <= INT16_MAX &&
                    std::abs(rate) <= 1e38,
                value, "an exponent is too large");
        term.shape.factors[parameter(factor[0])] = {static_cast<std::int16_t>(sixtieths),
                                                    static_cast<std::int16_t>(log),
                                                    static_cast<float>(rate)};
      }
      form += term;
    }
    return form;
  }

  CountModel count(const JsonValue& value) {
    CountModel count;
    count.fitted = fit(value.at("fit"));
    count.exactness = word(exactness_words, value.at("exactness"));
    for (const JsonValue& index : list(value, "points"))
      count.points.push_back(point_index(index));
    count.values = numbers(list(value, "values"));
    require(count.values.size() == count.points.size(), value, "a count needs a value a point");
    count.growth = growth(value);
    count.doubts = inherited(value);
    count.variation = value.at("variation").number();
    count.is_unsteady = value.flag("unsteady");
    count.is_assumed = value.flag("assumed");
    if (const auto from = value.find("exact_from")) {
      const Values pair = tuple(*from, 2);
      count.exact_from = {parameter(pair[0]), pair[1].number()};
    }
    for (const JsonValue& rival : list(value, "rivals"))
      count.rivals.push_back({formula(rival.at("formula")), word(source_words, rival.at("source")),
                              text(rival, "multiple_of"), rival.at("score").number(),
                              rival.flag("meets")});
    return count;
  }

  MetricModel model(const JsonValue& value) {
    MetricModel model;
    model.metric = value.at("metric").string();
    model.basis = word(basis_words, value.at("method"));
    model.fitted = *fit(value.at("fit"));
    model.growth = growth(value);
    if (const auto exactness = value.find("exactness"))
      model.exactness = word(exactness_words, *exactness);
    for (const JsonValue& index : list(value, "prior"))
      model.prior.push_back(formula(index));
    if (const auto noise = value.find("noise"))
      model.noise = noise->number();
    model.variation = value.at("variation").number();
    model.is_guessed = value.flag("guessed");
    model.is_unsteady = value.flag("unsteady");
    model.exceeds_prior = value.flag("exceeds_prior");
    model.is_assumed = value.flag("assumed");
    const Values quality = tuple(value.at("quality"), 3);
    model.quality = {quality[0].index(), quality[1].number(), quality[2].number()};
    if (const auto own = value.find("count"))
      model.count = std::make_shared<const CountModel>(count(*own));
    for (const JsonValue& share : list(value, "shares"))
      model.shares.push_back({formula(share.at("seconds")), texts(list(share, "counters"))});
    if (const auto sensitivity = value.find("sensitivity")) {
      const Values pair = tuple(*sensitivity, 2);
      model.sensitivity = {pair[0].number(), pair[1].number()};
    }
    return model;
  }

  [[nodiscard]] Loop loop(const JsonValue& value) const {
    Loop loop;
    loop.weight = value.at("blocks_a_trip").number();
    loop.trips = word(trips_words, value.at("trips"));
    loop.bound = text(value, "bound");
    loop.entries = series(list(value, "entries"));
    for (const JsonValue& leaf : list(value, "leaves"))
      loop.leaves.push_back(series(elements(leaf)));
    loop.accesses.strided = value.at("strided_accesses").number();
    return loop;
  }

  [[nodiscard]] CallPath call_path(const JsonValue& value) const {
    CallPath path;
    path.name = value.at("name").string();
    path.region = split_call_path(path.name).back();
    path.mpi = MpiOperation::parse(path.region);
    if (const auto parent = value.find("parent"))
      path.parent = index_below(*parent, experiment_.call_paths.size());
    path.location = text(value, "location");
    path.sites = texts(list(value, "sites"));
    for (const JsonValue& member : members(value, "measurements"))
      path.metrics.emplace(member.key(), series(tuple(member, 1)));
    for (const JsonValue& run : list(value, "spreads")) {
      const Values items = tuple(run, 5);
      path.spreads.push_back({point_index(items[0]), items[1].index(), items[2].index(),
                              finite(items[3]), finite(items[4])});
    }
    for (const JsonValue& member : members(value, "counters")) {
      Counter& counter = path.counters[std::string(member.key())];
      counter.location = text(member, "location");
      counter.sites = texts(list(member, "sites"));
      if (const auto own = member.find("loop"))
        counter.loop = loop(*own);
    }
    return path;
  }

  CallPathModels call_path_models(const JsonValue& value) {
    CallPathModels models;
    for (const JsonValue& each : list(value, "models")) {
      models.metrics.push_back(model(each));
      require(experiment_.call_paths.back().find(models.metrics.back().metric) != nullptr, each,
              "a model lacks its measurements");
    }
    for (const MetricModel& each : models.metrics)
      for (const CostShare& share : each.shares)
        for (const std::string& counter : share.counters)
          require(models.find(counter) != nullptr, value, "a time names a count without a model");
    for (auto& [kind, message] : text_pairs(list(value, "notes")))
      models.diagnostics.push_back({std::move(kind), std::move(message)});
    models.persists = !value.flag("stops_running");
    for (const JsonValue& each : list(value, "probes"))
      models.probings.push_back(
          {point(each.at("at")), each.at("factor").number(), texts(list(each, "unreached"))});
    return models;
  }

  ExperimentModels models_;
  Experiment& experiment_ = models_.experiment;
  Entries<Expression> formulas_;
  Entries<Fit> fits_;
  Extent extent_; ///< Of the entry that is being read.
};

/// All members but `models` are short, so the format's name stands this near to one end.
constexpr std::size_t envelope_bytes = 300;

std::string packed_start(std::string_view text) {
  std::string start(text.substr(0, envelope_bytes));
  start.erase(std::remove_if(start.begin(), start.end(), io::is_space), start.end());
  return start;
}

bool has_models_first(std::string_view text) {
  const std::string start = packed_start(text);
  return io::starts_with(start, "{") && start.find(R"("models":{)") < start.find(R"("format":)");
}

} // namespace

SavedModels parse_saved(const std::string& source, std::string text) {
  io::JsonDocument document(source);
  std::uint32_t found_version = 0;
  try {
    const JsonValue file = document.parse(std::move(text));
    require(file.at("format").string() == format_name, file, "the format has another name");
    found_version = file.at("version").index();
    require(found_version > 0, file, "there is no version 0");
    if (found_version <= version) {
      SavedModels saved = Reader().read(file.at("models"));
      if (file.at("checksum").index() != checksum_of(file.at("models")))
        throw InputError(source, "the contents do not match their checksum");
      return saved;
    }
  } catch (const InputError& error) {
    throw InputError(std::string(error.what()) +
                     "\nThis file of saved models is damaged. Copy it again, or fit the "
                     "measurements again.");
  }
  throw InputError(source, fmt::format("a newer PriorModel saved these models, in version {} of "
                                       "the format, and this one reads up to version {}. Update "
                                       "it, or fit the measurements again",
                                       found_version, version));
}

bool is_saved(std::string_view text) {
  const auto names_format = [](std::string_view part) {
    return packed_start(part).find(fmt::format(R"("format":"{}")", format_name)) !=
           std::string::npos;
  };
  if (has_models_first(text))
    return names_format(text.substr(text.size() - std::min(text.size(), envelope_bytes)));
  return io::starts_with(packed_start(text), "{") && names_format(text);
}

std::optional<SavedModels> load_saved(const std::filesystem::path& path) {
  std::error_code missing;
  if (path == "-" || !std::filesystem::is_regular_file(path, missing))
    return std::nullopt;
  io::InputFile file(path);
  if (!has_models_first(file.head()) && !is_saved(file.head()))
    return std::nullopt;
  std::string text = file.read_rest();
  if (!is_saved(text))
    return std::nullopt;
  return parse_saved(file.name(), std::move(text));
}

} // namespace pm
