#include "queries/labels.hpp"

#include "core/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace pm {
namespace {

/// What is left of 100 columns beside a prediction and its interval.
constexpr std::size_t label_width = 52;

/// The labels of a call path's regions, from its last region up to its root.
using Chain = std::vector<std::string>;

std::string joined(const Chain& chain, const std::vector<bool>& is_kept) {
  std::vector<std::string_view> shown;
  for (std::size_t i = chain.size(); i-- > 0;)
    if (is_kept[i])
      shown.emplace_back(chain[i]);
    else if (shown.empty() || is_kept[i + 1])
      shown.emplace_back("...");
  return fmt::format("{}", fmt::join(shown, "->"));
}

/// Overloads need telling apart only where they have the same caller.
std::vector<Chain> chains_of(const std::vector<std::string_view>& names) {
  std::map<std::string_view, std::map<std::string_view, std::string>> callees;
  const auto caller_of = [](std::string_view name, std::string_view region) {
    return name.substr(0, region.data() - name.data());
  };
  std::vector<std::vector<std::string_view>> regions;
  for (const std::string_view name : names)
    for (const std::string_view region : regions.emplace_back(split_call_path(name)))
      callees[caller_of(name, region)].try_emplace(region);
  for (auto& [caller, labelled] : callees) {
    std::vector<std::string_view> siblings;
    for (const auto& [region, label] : labelled)
      siblings.push_back(region);
    const std::vector<std::string> labels = region_labels(siblings);
    for (std::size_t i = 0; i < siblings.size(); ++i)
      labelled[siblings[i]] = labels[i];
  }
  std::vector<Chain> chains(names.size());
  for (std::size_t i = 0; i < names.size(); ++i)
    for (auto region = regions[i].rbegin(); region != regions[i].rend(); ++region)
      chains[i].push_back(callees[caller_of(names[i], *region)][*region]);
  return chains;
}

/// The call paths that end in one region, by each region that they pass through; in their order.
using Namesakes = std::map<std::string_view, std::vector<const Chain*>>;

/// The last region, and the callers that rule out its namesakes. This is the greedy set cover:
/// each step keeps the caller that fewest of the remaining ones have.
std::vector<bool> telling_callers(const Chain& chain, const Namesakes& namesakes) {
  std::vector<bool> is_kept(chain.size());
  is_kept.front() = true;
  const auto having = [&](std::size_t i) -> auto& {
    return namesakes.at(chain[i]);
  };
  std::size_t best = 0;
  for (std::size_t i = 1; i < chain.size(); ++i)
    if (having(i).size() < having(best).size())
      best = i;
  std::vector<const Chain*> rivals = having(best);
  while (best != 0) {
    is_kept[std::exchange(best, 0)] = true;
    const std::vector<const Chain*> before = rivals;
    for (std::size_t i = 1; i < chain.size() && rivals.size() > 1; ++i) {
      std::vector<const Chain*> left;
      std::copy_if(before.begin(), before.end(), std::back_inserter(left), [&](const Chain* rival) {
        return std::binary_search(having(i).begin(), having(i).end(), rival);
      });
      if (left.size() < rivals.size()) {
        best = i;
        rivals = std::move(left);
      }
    }
  }
  // The rest have all its callers and more, so the call where they part tells them apart.
  for (const Chain* rival : rivals)
    if (*rival != chain) {
      const auto parting = std::mismatch(chain.begin(), chain.end(), rival->begin(), rival->end());
      const auto at = static_cast<std::size_t>(parting.first - chain.begin());
      is_kept[at - 1] = true;
      is_kept[std::min(at, chain.size() - 1)] = true;
    }
  return is_kept;
}

std::string shortened(const Chain& chain, const Namesakes& namesakes) {
  std::vector<bool> is_kept = telling_callers(chain, namesakes);
  if (chain.size() > 1 && std::count(is_kept.begin(), is_kept.end(), true) == 1)
    is_kept[1] = true;
  for (std::size_t i = 1; i < chain.size(); ++i)
    if (!is_kept[i]) {
      is_kept[i] = true;
      if (joined(chain, is_kept).size() > label_width) {
        is_kept[i] = false;
        break;
      }
    }
  return joined(chain, is_kept);
}

} // namespace

std::vector<std::string> region_labels(const std::vector<std::string_view>& regions) {
  std::vector<std::string> labels;
  std::map<std::string, std::set<std::string_view>> bearers;
  for (const std::string_view region : regions)
    bearers[labels.emplace_back(short_region_name(region))].insert(region);
  for (std::size_t i = 0; i < regions.size(); ++i)
    if (const auto& all = bearers.at(labels[i]); all.size() > 1)
      labels[i] = regions[i].size() <= label_width
                      ? std::string(regions[i])
                      : fmt::format("{}#{}", labels[i],
                                    std::distance(all.begin(), all.find(regions[i])) + 1);
  return labels;
}

std::vector<std::string> call_path_labels(const std::vector<std::string_view>& names) {
  const std::vector<Chain> chains = chains_of(names);
  const auto whole = [](const Chain& chain) {
    return joined(chain, std::vector<bool>(chain.size(), true));
  };
  std::map<std::string_view, Namesakes> by_last;
  for (const Chain& chain : chains)
    for (const std::string& region : chain)
      if (auto& having = by_last[chain.front()][region]; having.empty() || having.back() != &chain)
        having.push_back(&chain);
  std::vector<std::string> labels;
  std::map<std::string, std::set<std::string_view>> bearers;
  for (const Chain& chain : chains) {
    std::string label = whole(chain);
    if (label.size() > label_width)
      label = shortened(chain, by_last.at(chain.front()));
    bearers[label].insert(names[labels.size()]);
    labels.push_back(std::move(label));
  }
  for (std::size_t i = 0; i < labels.size(); ++i)
    if (bearers.at(labels[i]).size() > 1)
      labels[i] = whole(chains[i]);
  return labels;
}

std::vector<std::string> call_path_labels(const Experiment& experiment) {
  std::vector<std::string_view> names;
  for (const CallPath& path : experiment.call_paths)
    names.emplace_back(path.name);
  return call_path_labels(names);
}

std::string short_location(const std::string& location) {
  return location.substr(location.rfind('/') + 1);
}

std::string place_of(const Experiment& experiment, std::size_t call_path) {
  const CallPath& path = experiment.call_paths[call_path];
  if (!path.location.empty() || !path.mpi || !path.parent)
    return short_location(path.location);
  const CallPath& caller = experiment.call_paths[*path.parent];
  std::string around = caller.location;
  if (const std::set<std::string> sites(path.sites.begin(), path.sites.end()); sites.size() == 1)
    if (const auto loop = caller.counters.find(*sites.begin()); loop != caller.counters.end())
      around = loop->second.location;
  return around.empty() ? "" : "in " + short_location(around);
}

} // namespace pm
