#include "laws/roofline/roofs.hpp"

namespace pm {

RankRoofs::RankRoofs(const Machine& machine, double ranks, double cores_per_rank)
    : machine_(machine), cores_(std::min(cores_per_rank, machine.cores)),
      busy_(std::clamp(ranks * cores_, cores_, machine.cores)) {}

double RankRoofs::peak() const {
  double highest = 0;
  for (const Roof& roof : machine_.compute)
    highest = std::max(highest, rate(roof));
  return highest;
}

double RankRoofs::least_time(const Requirements& needs, std::size_t level) const {
  return std::max(needs.flops / peak(), needs.bytes / bandwidth(level));
}

std::size_t RankRoofs::level_for(const Requirements& needs, double seconds) const {
  std::size_t level = machine_.memory.size() - 1;
  while (level > 0 && needs.bytes > tolerance * seconds * bandwidth(level))
    --level;
  return level;
}

std::optional<std::size_t> RankRoofs::level_named(const std::string& name) const {
  for (std::size_t level = 0; level < machine_.memory.size(); ++level)
    if (machine_.memory[level].name == name)
      return level;
  return std::nullopt;
}

} // namespace pm
