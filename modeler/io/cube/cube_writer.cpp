// A CUBE 4 profile is a tar archive: anchor.xml defines the metrics, the call tree and the
// threads, and each metric has an index of call paths and a row of values for each. An experiment
// keeps one value for all ranks of a run, so a profile has one thread.

#include "io/cube/cube_writer.hpp"

#include "core/input_error.hpp"
#include "core/names.hpp"
#include "io/cube/anchor.hpp"
#include "io/cube/tar.hpp"
#include "io/text.hpp"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <sstream>

namespace pm {
namespace {

using namespace io;

/// Readers of profiles take one root, and Score-P names it after the program.
constexpr std::string_view common_root = "program";

/// A folder's name runs names and values together, so a name can have only letters.
std::string folder_word(const std::string& parameter) {
  constexpr std::array digits = {"zero", "one", "two",   "three", "four",
                                 "five", "six", "seven", "eight", "nine"};
  std::string word;
  for (const char c : parameter)
    if (is_digit(c))
      word.append("_").append(digits.at(c - '0'));
    else
      word += std::isalpha(static_cast<unsigned char>(c)) != 0 || (c & 0x80) != 0 ? c : '_';
  return word;
}

std::string without_exponent(double value) {
  std::array<char, 400> text{};
  return {text.data(),
          std::to_chars(text.begin(), text.end(), value + 0.0, std::chars_format::fixed).ptr};
}

std::vector<std::string> folder_names(const Experiment& experiment,
                                      std::vector<std::string>& warnings) {
  constexpr std::size_t longest_name = 240;
  std::vector<std::string> folders(experiment.points.size(), "run");
  std::set<std::string> words;
  for (std::size_t k = 0; k < experiment.parameters.size(); ++k) {
    const std::string& name = experiment.parameters[k];
    const std::string word = folder_word(name);
    if (!words.insert(word).second)
      throw InputError(fmt::format("two parameters would be {} in the folders' names", word));
    if (word != name)
      warnings.push_back(fmt::format("{} is {} in the folders' names", quote(name), word));
    for (std::size_t i = 0; i < folders.size(); ++i) {
      const double value = experiment.points[i][k];
      folders[i] += "." + word + without_exponent(value);
      if (value < 0 || folders[i].size() > longest_name)
        throw InputError(fmt::format("the name of a profile's folder cannot hold {}={}; write "
                                     "another format",
                                     name, value));
    }
  }
  return folders;
}

template <typename Number>
void append(std::string& bytes, Number number) {
  bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

void add_texts(pugi::xml_node node,
               std::initializer_list<std::pair<const char*, std::string>> texts) {
  for (const auto& [tag, text] : texts)
    node.append_child(tag).text() = text.c_str();
}

/// The samples of one point.
std::vector<Sample> samples_at(const Series& series, std::uint32_t point) {
  const auto [first, last] =
      std::equal_range(series.begin(), series.end(), Sample{point},
                       [](const Sample& a, const Sample& b) { return a.point < b.point; });
  return {first, last};
}

/// The profiles of one point.
class PointWriter {
public:
  PointWriter(const Experiment& experiment, std::uint32_t point, bool needs_root)
      : experiment_(experiment), has_added_root_(needs_root) {
    for (const CallPath& path : experiment.call_paths)
      for (const auto& [metric, series] : path.metrics)
        if (std::vector<Sample> samples = samples_at(series, point);
            !samples.empty() && !metric::is_counter(metric)) {
          repetitions_[metric] = std::max(repetitions_[metric], samples.size());
          node_of(path).samples[metric] = std::move(samples);
        }
  }

  /// For each metric.
  [[nodiscard]] const std::map<std::string, std::size_t>& repetitions() const {
    return repetitions_;
  }

  [[nodiscard]] std::string profile(std::size_t repetition) const {
    pugi::xml_document anchor;
    pugi::xml_node declaration = anchor.append_child(pugi::node_declaration);
    declaration.append_attribute("version") = "1.0";
    declaration.append_attribute("encoding") = "UTF-8";
    pugi::xml_node cube = anchor.append_child("cube");
    cube.append_attribute("version") = "4.4";
    for (const auto& [key, value] :
         {std::pair("Creator", export_creator), {"CUBE_CT_AGGR", "SUM"}}) {
      pugi::xml_node attribute = cube.append_child("attr");
      attribute.append_attribute("key") = key;
      attribute.append_attribute("value") = value;
    }
    cube.append_child("doc").append_child("mirrors");

    std::string archive;
    pugi::xml_node metrics = cube.append_child("metrics");
    std::size_t id = 0;
    // A count is the same in the repetitions that did not record it, and a time is not.
    for (const auto& [metric, count] : repetitions_)
      if (repetition < count || experiment_.metric(metric).is_count()) {
        add_metric(metrics, id, metric);
        append_tar_member(archive, fmt::format("{}.index", id), index(metric));
        append_tar_member(archive, fmt::format("{}.data", id++), data(metric, repetition));
      }
    add_program(cube.append_child("program"));
    add_system(cube.append_child("system"));
    std::ostringstream xml;
    anchor.save(xml, "");
    append_tar_member(archive, "anchor.xml", xml.str());
    end_tar(archive);
    return archive;
  }

private:
  using Regions = std::vector<std::string_view>;
  struct Node {
    std::string_view location;
    std::map<std::string, std::vector<Sample>> samples;
  };

  /// Adds its callers too, which need not have been measured.
  Node& node_of(const CallPath& path) {
    Regions regions = split_call_path(path.name);
    if (has_added_root_)
      regions.insert(regions.begin(), common_root);
    Node& node = nodes_[regions];
    node.location = path.location;
    for (regions.pop_back(); !regions.empty() && nodes_.try_emplace(regions).second;)
      regions.pop_back();
    return node;
  }

  static void add_metric(pugi::xml_node metrics, std::size_t id, const std::string& name) {
    pugi::xml_node metric = metrics.append_child("metric");
    metric.append_attribute("id") = id;
    metric.append_attribute("type") = "EXCLUSIVE";
    const Metric known = Metric::of(name);
    const bool is_bytes = known.has(Metric::memory) || name.find("bytes") != std::string::npos;
    const char* const unit = known.is_time() || name == metric::simulated_time ? "sec"
                             : is_bytes                                        ? "bytes"
                                                                               : "occ";
    add_texts(metric, {{"disp_name", name},
                       {"uniq_name", name},
                       {"dtype", "DOUBLE"},
                       {"uom", unit},
                       {"url", ""},
                       {"descr", ""}});
  }

  /// The call paths that have the metric, by their places in the tree.
  [[nodiscard]] std::string index(const std::string& metric) const {
    constexpr std::uint8_t sparse = 1;
    std::vector<std::uint32_t> places;
    std::uint32_t place = 0;
    for (const auto& [regions, node] : nodes_) {
      if (node.samples.count(metric) > 0)
        places.push_back(place);
      ++place;
    }
    std::string bytes = "CUBEX.INDEX";
    append(bytes, std::uint32_t{1}); // It shows the byte order.
    append(bytes, std::uint16_t{0}); // The version.
    append(bytes, sparse);
    append(bytes, static_cast<std::uint32_t>(places.size()));
    for (const std::uint32_t each : places)
      append(bytes, each);
    return bytes;
  }

  [[nodiscard]] std::string data(const std::string& metric, std::size_t repetition) const {
    std::string bytes = "CUBEX.DATA";
    for (const auto& [regions, node] : nodes_)
      if (const auto found = node.samples.find(metric); found != node.samples.end())
        append(bytes, found->second[std::min(repetition, found->second.size() - 1)].value);
    return bytes;
  }

  void add_region(pugi::xml_node program, std::size_t id, std::string_view name,
                  std::string_view location) const {
    const std::size_t colon = location.rfind(':');
    const double line = parse_number(location.substr(colon + 1)).value_or(-1);
    const bool is_mpi = MpiOperation::parse(name).has_value();
    pugi::xml_node region = program.append_child("region");
    region.append_attribute("id") = id;
    region.append_attribute("mod") =
        is_mpi ? "MPI" : std::string(location.substr(0, colon)).c_str();
    for (const char* end : {"begin", "end"})
      region.append_attribute(end) = line >= 1 && line < 1e9 ? static_cast<int>(line) : -1;
    add_texts(region, {{"name", std::string(name)},
                       {"mangled_name", std::string(name)},
                       {"paradigm", is_mpi ? "mpi" : "compiler"},
                       {"role", has_added_root_ && id == 0 ? added_root_role : "function"},
                       {"url", ""},
                       {"descr", ""}});
  }

  void add_program(pugi::xml_node program) const {
    std::map<std::pair<std::string_view, std::string_view>, std::size_t> region_ids;
    for (const auto& [regions, node] : nodes_)
      if (const auto [entry, is_new] =
              region_ids.try_emplace({regions.back(), node.location}, region_ids.size());
          is_new)
        add_region(program, entry->second, regions.back(), node.location);
    std::vector<pugi::xml_node> callers = {program};
    std::size_t id = 0;
    for (const auto& [regions, node] : nodes_) {
      callers.resize(regions.size());
      callers.push_back(callers.back().append_child("cnode"));
      callers.back().append_attribute("id") = id++;
      callers.back().append_attribute("calleeId") = region_ids.at({regions.back(), node.location});
    }
  }

  void add_system(pugi::xml_node system) const {
    constexpr std::array reductions = {"Mean of", "Maximum of", "Sum of"};
    const std::string ranks =
        fmt::format("{} all ranks", reductions.at(static_cast<std::size_t>(experiment_.ranks)));
    pugi::xml_node machine = system.append_child("systemtreenode");
    add_texts(machine, {{"name", "machine"}, {"class", "machine"}});
    pugi::xml_node node = machine.append_child("systemtreenode");
    add_texts(node, {{"name", "node"}, {"class", "node"}});
    pugi::xml_node process = node.append_child("locationgroup");
    add_texts(process, {{"name", ranks}, {"rank", "0"}, {"type", "process"}});
    pugi::xml_node thread = process.append_child("location");
    add_texts(thread, {{"name", "All threads"}, {"rank", "0"}, {"type", "thread"}});
    for (pugi::xml_node each : {machine, node, process, thread})
      each.append_attribute("Id") = each == node ? 1 : 0;
    system.append_child("topologies");
  }

  const Experiment& experiment_;
  bool has_added_root_;
  std::map<Regions, Node> nodes_; ///< Depth first.
  std::map<std::string, std::size_t> repetitions_;
};

bool has_oversubscribed_times(const Experiment& experiment) {
  return std::any_of(
      experiment.call_paths.begin(), experiment.call_paths.end(), [](const CallPath& path) {
        const Series* times = path.find(metric::time);
        return times != nullptr && std::any_of(times->begin(), times->end(),
                                               [](const Sample& s) { return s.oversubscribed; });
      });
}

} // namespace

std::vector<std::string> write_cubex_series(const Experiment& experiment, const CubexSink& sink) {
  std::vector<std::string> warnings;
  const std::vector<std::string> folders = folder_names(experiment, warnings);
  std::set<std::string_view> roots;
  for (const CallPath& path : experiment.call_paths)
    roots.insert(split_call_path(path.name).front());

  std::map<std::string, std::size_t> points_of_metric;
  for (std::uint32_t point = 0; point < folders.size(); ++point) {
    const PointWriter writer(experiment, point, roots.size() > 1);
    std::size_t runs = 0;
    for (const auto& [metric, repetitions] : writer.repetitions()) {
      runs = std::max(runs, repetitions);
      ++points_of_metric[metric];
    }
    for (std::size_t run = 0; run < runs; ++run)
      sink(fmt::format("{}.r{}", folders[point], run + 1), writer.profile(run));
  }
  if (points_of_metric.empty())
    throw InputError("there is nothing to write: a profile has no place for the loops' counts");

  std::vector<std::string> partial;
  for (const auto& [metric, points] : points_of_metric)
    if (points < folders.size())
      partial.push_back(metric);
  if (!partial.empty())
    warnings.push_back("Extra-P leaves out the metrics that some points lack: " +
                       list_some(partial, 6));
  if (has_oversubscribed_times(experiment))
    warnings.emplace_back("the profiles do not tell which times are of oversubscribed runs");
  return warnings;
}

} // namespace pm
