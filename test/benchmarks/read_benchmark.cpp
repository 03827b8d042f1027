// Times the readers on generated input, beside a plain read of the same files.
#include "io/read_experiment.hpp"
#include "io/write_experiment.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <fstream>

namespace {

namespace fs = std::filesystem;

/// Each call path has time, visits, blocks and five loop counters.
std::string dump_text(int run, int call_paths) {
  constexpr int loops = 5;
  std::vector<std::string> regions;
  std::vector<std::string> counters;
  std::vector<std::string> paths;
  for (int i = 0; i < call_paths; ++i) {
    const std::string symbol = fmt::format("_ZN6solver10kernel{:04}EPdi", i);
    regions.push_back(
        fmt::format(R"({{"name":"{}","file":"solver.cpp","line":{}}})", symbol, i + 1));
    std::vector<std::string> counts;
    for (int loop = 0; loop < loops; ++loop) {
      counters.push_back(fmt::format(R"({{"id":"kernel{}.L{}"}})", i, loop));
      counts.push_back(fmt::format("[{0},{1},{1}]", i * loops + loop, (run + 1) * (i + loop + 7)));
    }
    paths.push_back(
        fmt::format(R"({{"parent":{0},"region":{1},"ranks":1,"counters":[{2}],)"
                    R"("metrics":{{"time":[{3},{3}],"visits":[9,9],"blocks":[{4},{4}]}}}})",
                    (i + 9) / 10 - 1, i, fmt::join(counts, ","), (run + 1.0) / (i + 3), run * i));
  }
  return fmt::format(R"({{"format":"priormodel-dump","version":1,"run":"{0}","ranks":1,)"
                     R"("first_rank":0,"rank_count":1,"parameters":{{"p":{1},"n":{2},"m":{3}}},)"
                     R"("times":"real","regions":[{4}],"counters":[{5}],"paths":[{6}]}})",
                     run, 2 << run % 5, 100 << run / 5 % 5, 10 << run / 25 % 5,
                     fmt::join(regions, ",\n"), fmt::join(counters, ",\n"),
                     fmt::join(paths, ",\n"));
}

std::size_t read_plainly(const fs::path& folder) {
  std::vector<char> block(1U << 16U);
  std::size_t bytes = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder))
    for (std::ifstream file(entry.path()); file; bytes += file.gcount())
      file.read(block.data(), static_cast<std::streamsize>(block.size()));
  return bytes;
}

void read(benchmark::State& state, int runs, int call_paths, bool as_json_lines) {
  const fs::path folder = fs::temp_directory_path() / fmt::format("pm-read-benchmark-{}", getpid());
  fs::create_directory(folder);
  for (int run = 0; run < runs; ++run)
    std::ofstream(folder / fmt::format("{}.pm.json", run)) << dump_text(run, call_paths);
  fs::path input = folder;
  if (as_json_lines) {
    const pm::Experiment experiment = pm::read_experiment(folder);
    fs::remove_all(folder);
    fs::create_directory(folder);
    input /= "all.jsonl";
    std::ofstream out(input);
    pm::write_experiment(out, experiment);
  }
  const auto start = std::chrono::steady_clock::now();
  state.counters["MB"] = static_cast<double>(read_plainly(folder)) / 1e6;
  state.counters["plain_read_s"] =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  for ([[maybe_unused]] const auto iteration : state)
    benchmark::DoNotOptimize(pm::read_experiment(input));
  fs::remove_all(folder);
}

void once(benchmark::internal::Benchmark* benchmark) {
  benchmark->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
}

BENCHMARK_CAPTURE(read, 15000_dumps_of_10_call_paths, 15000, 10, false)->Apply(once);
BENCHMARK_CAPTURE(read, 125_dumps_of_2000_call_paths, 125, 2000, false)->Apply(once);
BENCHMARK_CAPTURE(read, 2_million_json_lines, 125, 2000, true)->Apply(once);

} // namespace
