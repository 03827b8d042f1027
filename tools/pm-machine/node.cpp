#include "node.hpp"

#include <atomic>
#include <chrono>
#include <cmath>
#include <ctime>
#include <functional>
#include <memory>
#include <thread>

namespace pm::machine {
namespace {

constexpr std::size_t page = 4096;
constexpr std::size_t flop_rounds = 1U << 20U;
/// A trial asks for at least this many bytes a core, which takes a millisecond or more.
constexpr double trial_bytes = 256e6;
constexpr double least_memory_bytes = 512e6;

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Does one core's share of a trial, and returns the amount done.
using Work = std::function<double(std::size_t core)>;

/// The amount a second of the first `cores` cores together, from the first start to the last end.
double trial(const Topology& topology, std::size_t cores, const Work& work) {
  std::vector<double> starts(cores);
  std::vector<double> ends(cores);
  std::vector<double> amounts(cores);
  std::atomic<std::size_t> ready{0};
  std::vector<std::thread> threads;
  for (std::size_t core = 0; core < cores; ++core)
    threads.emplace_back([&, core] {
      pin_to(topology.cpus[core]);
      for (++ready; ready < cores;) {
      }
      starts[core] = now();
      amounts[core] = work(core);
      ends[core] = now();
    });
  double amount = 0;
  for (std::size_t core = 0; core < cores; ++core) {
    threads[core].join();
    amount += amounts[core];
  }
  return amount / (*std::max_element(ends.begin(), ends.end()) -
                   *std::min_element(starts.begin(), starts.end()));
}

void improve(Roof& roof, const Topology& topology, const Work& alone, const Work& together) {
  const std::size_t cores = topology.cpus.size();
  const double all = trial(topology, cores, together);
  // A core can do alone what it did beside the others, and they can leave the work to one.
  roof.one_core =
      std::max({roof.one_core, trial(topology, 1, alone), all / static_cast<double>(cores)});
  roof.all_cores = std::max({roof.all_cores, all, roof.one_core});
}

/// Bytes a core that fit a level, but not the one before it, while `busy` cores work.
double working_set(const Topology& topology, std::size_t level, double busy) {
  const auto share = [&](std::size_t i) {
    const Cache& cache = topology.caches[i];
    return cache.bytes * std::min(cache.instances / busy, 1.0);
  };
  if (level == topology.caches.size())
    return std::max(least_memory_bytes / busy, level > 0 ? 8 * share(level - 1) : 0);
  return level == 0 ? share(0) * 2 / 3 : std::sqrt(2 * share(level - 1) * share(level));
}

class Buffer {
public:
  explicit Buffer(double bytes)
      : count_(static_cast<std::size_t>(std::ceil(bytes / page)) * page / sizeof(double)),
        data_(static_cast<double*>(std::aligned_alloc(page, count_ * sizeof(double))), std::free) {
    if (!data_)
      throw std::bad_alloc();
  }

  /// A page lives near the core that first writes to it.
  void fill() { std::fill_n(data_.get(), count_, 1.0); }

  double sweep(MemoryKernel kernel, double bytes) {
    return kernel(data_.get(), static_cast<std::size_t>(bytes) / sizeof(double),
                  static_cast<std::size_t>(std::ceil(trial_bytes / bytes)));
  }

private:
  std::size_t count_;
  std::unique_ptr<double, void (*)(void*)> data_;
};

} // namespace

double idle_share(const Topology& topology) {
  const std::size_t cores = topology.cpus.size();
  const auto spin = [](std::size_t) {
    for (const double end = now() + 0.1; now() < end;) {
    }
    timespec used{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return static_cast<double>(used.tv_sec) + 1e-9 * static_cast<double>(used.tv_nsec);
  };
  return trial(topology, cores, spin) / static_cast<double>(cores);
}

std::vector<Roof> measure_compute(const Topology& topology, const Kernels& kernels,
                                  double seconds) {
  std::vector<Roof> roofs;
  for (const FlopKernel& kernel : kernels.compute)
    roofs.push_back({kernel.name});
  const double end = now() + seconds;
  do {
    for (std::size_t i = 0; i < roofs.size(); ++i) {
      const Work work = [&](std::size_t) { return kernels.compute[i].run(flop_rounds); };
      improve(roofs[i], topology, work, work);
    }
  } while (now() < end);
  return roofs;
}

std::vector<Roof> measure_memory(const Topology& topology, const Kernels& kernels, double seconds) {
  const auto cores = static_cast<double>(topology.cpus.size());
  std::vector<Roof> roofs;
  for (const Cache& cache : topology.caches)
    roofs.push_back({"L" + std::to_string(cache.level), 0, 0, cache.bytes});
  roofs.push_back({"memory"});
  for (std::size_t level = 0; level < roofs.size(); ++level)
    roofs[level].working_set = std::round(working_set(topology, level, 1));

  std::vector<Buffer> buffers;
  for (std::size_t core = 0; core < topology.cpus.size(); ++core)
    buffers.emplace_back(working_set(topology, roofs.size() - 1, core == 0 ? 1 : cores));
  trial(topology, buffers.size(), [&](std::size_t core) {
    buffers[core].fill();
    return 0.0;
  });

  const double end = now() + seconds;
  do {
    for (std::size_t level = 0; level < roofs.size(); ++level)
      for (const MemoryKernel kernel : kernels.memory) {
        const auto work = [&](double busy) -> Work {
          return [&, bytes = working_set(topology, level, busy)](std::size_t core) {
            return buffers[core].sweep(kernel, bytes);
          };
        };
        // The first trial brings the data into the cache.
        for (int turn = 0; turn < (roofs[level].capacity > 0 ? 3 : 1); ++turn)
          improve(roofs[level], topology, work(1), work(cores));
      }
  } while (now() < end);
  // Data from further out passes through the nearer levels, so they can do as much.
  for (std::size_t level = roofs.size() - 1; level-- > 0;) {
    roofs[level].one_core = std::max(roofs[level].one_core, roofs[level + 1].one_core);
    roofs[level].all_cores = std::max(roofs[level].all_cores, roofs[level + 1].all_cores);
  }
  return roofs;
}

} // namespace pm::machine
