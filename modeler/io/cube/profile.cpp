#include "io/cube/profile.hpp"

#include "core/input_error.hpp"
#include "core/metrics.hpp"
#include "io/cube/inflate.hpp"
#include "io/cube/metric_rows.hpp"
#include "io/cube/tar.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace pm::io {
namespace {

using Members = std::map<std::string, std::string_view>;

Anchor read_anchor(const std::string& file, const Members& members) {
  const auto member = members.find("anchor.xml");
  if (member == members.end())
    throw InputError(file, "not a Score-P profile, or a truncated one: it has no anchor.xml");
  const std::string name = file + " (anchor.xml)";
  if (!starts_with(member->second, "\x1F\x8B"))
    return parse_anchor(name, member->second);
  std::string xml;
  inflate_into(xml, name, member->second);
  return parse_anchor(name, xml);
}

/// Joins two values of a metric; 0 stands for a thread or node that has none.
double combine(const Anchor::Metric& metric, double a, double b) {
  if (a == 0 || b == 0)
    return a + b;
  if (metric.data_type == "mindouble")
    return std::min(a, b);
  return metric.data_type == "maxdouble" ? std::max(a, b) : a + b;
}

/// A rank's counts add up over its threads; its time is the mean of the threads that took part.
std::vector<double> per_rank(const Anchor& anchor, const Anchor::Metric& metric,
                             const std::vector<double>& threads) {
  std::vector<double> ranks(anchor.ranks);
  std::vector<int> active(anchor.ranks);
  for (std::size_t thread = 0; thread < threads.size(); ++thread) {
    const std::uint32_t rank = anchor.rank_of_thread[thread];
    ranks[rank] = combine(metric, ranks[rank], threads[thread]);
    active[rank] += static_cast<int>(threads[thread] != 0);
  }
  if (metric.in_seconds && !starts_with(metric.data_type, "m"))
    for (std::size_t rank = 0; rank < ranks.size(); ++rank)
      ranks[rank] /= std::max(active[rank], 1);
  return ranks;
}

double reduce(const Anchor::Metric& metric, const std::vector<double>& values,
              RankReduction reduction) {
  if (values.empty())
    return 0;
  if (reduction == RankReduction::max)
    return *std::max_element(values.begin(), values.end());
  if (reduction == RankReduction::sum)
    return std::accumulate(values.begin(), values.end(), 0.0,
                           [&](double a, double b) { return combine(metric, a, b); });
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

class ProfileBuilder {
public:
  ProfileBuilder(const Anchor& anchor, const ReadOptions& options)
      : anchor_(anchor), options_(options) {
    profile_.ranks = anchor.ranks;
    profile_.tells_ranks = !anchor.is_export;
    std::map<std::string_view, std::size_t> index_of_name;
    for (std::uint32_t index = 0; index < anchor.nodes.size(); ++index) {
      const Anchor::Node& node = anchor.nodes[index];
      const auto [entry, is_new] = index_of_name.try_emplace(node.call_path, nodes_.size());
      if (is_new) {
        nodes_.emplace_back();
        profile_.paths.push_back({node.call_path, node.location, anchor.ranks, {}});
      }
      nodes_[entry->second].push_back(index);
    }
  }

  void add_metric(const std::string& file, const Members& members, const Anchor::Metric& metric) {
    if (!MetricRows::can_read(metric)) {
      profile_.unreadable_metrics.push_back(metric.name);
      return;
    }
    profile_.metrics.push_back(metric.name);
    for (Profile::Path& path : profile_.paths)
      path.values.push_back(anchor_.is_export ? std::nullopt : std::optional(0.0));
    const auto index = members.find(metric.id + ".index");
    const auto data = members.find(metric.id + ".data");
    if (index == members.end() && data == members.end())
      return;
    const std::string name = fmt::format("{} (metric {})", file, quote(metric.name));
    if (index == members.end() || data == members.end())
      throw InputError(name, "its index or its values are missing; is the file truncated?");
    const MetricRows rows(name, anchor_, metric, index->second, data->second);
    for (std::size_t i = 0; i < nodes_.size(); ++i)
      set_value(profile_.paths[i], metric, merged_row(rows, metric, nodes_[i]));
  }

  Profile finish() && {
    for (const auto& entry : directions_) {
      const std::vector<int>& directions = entry.second;
      const auto has = [&](int way) {
        return std::count(directions.begin(), directions.end(), way) > 0;
      };
      entry.first->a_rank_only_sends = has(sends);
      entry.first->a_rank_only_receives = has(receives);
    }
    return std::move(profile_);
  }

private:
  enum Direction : std::uint8_t { sends = 1, receives = 2 };

  static std::vector<double> merged_row(const MetricRows& rows, const Anchor::Metric& metric,
                                        const std::vector<std::uint32_t>& nodes) {
    std::vector<double> merged;
    for (const std::uint32_t node : nodes) {
      const std::vector<double> row = rows.exclusive(node);
      merged.resize(std::max(merged.size(), row.size()));
      for (std::size_t thread = 0; thread < row.size(); ++thread)
        merged[thread] = combine(metric, merged[thread], row[thread]);
    }
    return merged;
  }

  void set_value(Profile::Path& path, const Anchor::Metric& metric, std::vector<double> threads) {
    if (threads.empty())
      return;
    const std::vector<double> ranks = per_rank(anchor_, metric, threads);
    if (metric.name == metric::visits)
      path.active_ranks = std::max<std::uint32_t>(
          1, anchor_.ranks - static_cast<std::uint32_t>(std::count(ranks.begin(), ranks.end(), 0)));
    if (metric.name == metric::bytes_sent || metric.name == metric::bytes_received) {
      std::vector<int>& directions = directions_[&path];
      directions.resize(ranks.size());
      for (std::size_t rank = 0; rank < ranks.size(); ++rank)
        if (ranks[rank] != 0)
          directions[rank] |= metric.name == metric::bytes_sent ? sends : receives;
    }
    if (options_.threads == ThreadReduction::active_threads)
      threads.erase(std::remove(threads.begin(), threads.end(), 0), threads.end());
    path.values.back() = reduce(
        metric, options_.threads == ThreadReduction::per_rank ? ranks : threads, options_.ranks);
  }

  const Anchor& anchor_;
  const ReadOptions& options_;
  Profile profile_;
  /// For each path its nodes: several where Score-P tells call sites or parameters apart.
  std::vector<std::vector<std::uint32_t>> nodes_;
  std::map<Profile::Path*, std::vector<int>> directions_; ///< For each rank, bits of Direction.
};

} // namespace

Profile parse_profile(InputFile& file, const ReadOptions& options) {
  const std::string archive = file.read_rest();
  const Members members = tar_members(file.name(), archive);
  const Anchor anchor = read_anchor(file.name(), members);
  if (anchor.metrics.size() * anchor.nodes.size() > limit::values)
    throw InputError(
        file.name(),
        fmt::format("call paths times metrics are more than the limit of {}", limit::values));
  ProfileBuilder builder(anchor, options);
  for (const Anchor::Metric& metric : anchor.metrics)
    builder.add_metric(file.name(), members, metric);
  return std::move(builder).finish();
}

} // namespace pm::io
