#include "topology.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <sched.h>
#include <set>

namespace pm::machine {
namespace {

/// Empty if the file is not there.
std::string attribute(int cpu, const std::string& name) {
  std::string line;
  std::getline(std::ifstream(fmt::format("/sys/devices/system/cpu/cpu{}/{}", cpu, name)), line);
  return line;
}

std::string processor_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);)
    if (const std::size_t colon = line.find(": ");
        line.rfind("model name", 0) == 0 && colon != std::string::npos)
      return line.substr(colon + 2);
  return "unnamed processor";
}

std::vector<int> one_cpu_per_core() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
    throw std::runtime_error("cannot tell which cores this process may use");
  std::vector<int> cpus;
  std::set<std::string> cores;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu)
    if (CPU_ISSET(cpu, &allowed))
      if (const std::string siblings = attribute(cpu, "topology/thread_siblings_list");
          siblings.empty() || cores.insert(siblings).second)
        cpus.push_back(cpu);
  return cpus;
}

std::vector<Cache> data_caches(const std::vector<int>& cpus) {
  std::vector<Cache> caches;
  for (int index = 0;; ++index) {
    const auto of = [&](int cpu, const char* name) {
      return attribute(cpu, fmt::format("cache/index{}/{}", index, name));
    };
    const std::string level = of(cpus.front(), "level");
    if (level.empty())
      break;
    const std::string kibibytes = of(cpus.front(), "size");
    if (kibibytes.empty() || of(cpus.front(), "type") == "Instruction")
      continue;
    std::set<std::string> instances;
    for (const int cpu : cpus)
      instances.insert(of(cpu, "shared_cpu_list"));
    caches.push_back(
        {std::stoi(level), std::stod(kibibytes) * 1024, static_cast<double>(instances.size())});
  }
  std::sort(caches.begin(), caches.end(),
            [](const Cache& a, const Cache& b) { return a.level < b.level; });
  return caches;
}

} // namespace

Topology read_topology() {
  const std::vector<int> cpus = one_cpu_per_core();
  return {processor_name(), cpus, data_caches(cpus)};
}

void pin_to(int cpu) {
  cpu_set_t only;
  CPU_ZERO(&only);
  CPU_SET(cpu, &only);
  sched_setaffinity(0, sizeof only, &only);
}

} // namespace pm::machine
