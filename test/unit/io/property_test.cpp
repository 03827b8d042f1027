#include "core/experiment_builder.hpp"
#include "io/cubex_writer.hpp"
#include "io/reader_contract.hpp"
#include "io/support.hpp"

#include <rapidcheck.h>

namespace pm::test {
namespace {

/// The seed is fixed, so a failure repeats. RC_PARAMS in the environment overrides it.
template <typename Property>
void expect_property(Property property) {
  setenv("RC_PARAMS", "seed=2504 max_success=300", 0);
  EXPECT_TRUE(rc::check(property));
}

std::size_t any_below(std::size_t count) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, count));
}

template <typename Item>
Item any_of(const std::vector<Item>& items) {
  return items[any_below(items.size())];
}

Experiment any_experiment() {
  const std::vector<std::string> regions = {"main",       "f(int, char*)", "P::operator->", "a;b",
                                            "</script>",  "größe",         "say \"hi\" \\", "=1+1",
                                            "{lambda#1}", "loop #2",       "DATA"};
  const std::vector<std::string> metrics = {"time", "visits", "blocks:f.L1", "L2 misses"};
  ExperimentBuilder builder({"rows", "ñ"});
  for (std::size_t sample = any_below(20) + 1; sample > 0; --sample) {
    const std::string path = any_below(2) == 0 ? any_of(regions) : "main->" + any_of(regions);
    const Point point = {static_cast<double>(any_below(3)) / 3, any_of<double>({1, 1e9})};
    builder.add(path, any_of(metrics), point,
                std::ldexp(static_cast<double>(any_below(1U << 30U)) / 7,
                           static_cast<int>(any_below(200)) - 100));
  }
  return std::move(builder).finish();
}

void mutate(std::string& bytes) {
  const std::vector<std::string> tokens = {"\"",    "\n",   ",",  ";",           "{",
                                           "]",     "(",    "#",  "-",           "NaN",
                                           "1e999", "\xFF", "\\", "99999999999", {'\0'}};
  const std::size_t at = any_below(bytes.size() + 1);
  switch (any_below(5)) {
  case 0:
    bytes.erase(at, any_below(40));
    break;
  case 1:
    bytes.insert(at, any_of(tokens));
    break;
  case 2:
    bytes.insert(at, bytes.substr(any_below(bytes.size() + 1), any_below(60)));
    break;
  default:
    bytes.replace(at, 1, any_of(tokens).substr(0, 1));
  }
}

TEST(Properties, AnExportReadsBackExactly) {
  expect_property([] {
    const Experiment experiment = any_experiment();
    for (const ExportFormat format : {ExportFormat::json_lines, ExportFormat::text}) {
      std::ostringstream out;
      write_experiment(out, experiment, {format});
      const Experiment again = parse(out.str());
      RC_ASSERT(describe(again) == describe(experiment));
      RC_ASSERT(again.warnings.empty());
    }
  });
}

TEST(Properties, DamagedFilesKeepTheReadersContract) {
  std::vector<std::string> files = {small_profile(), small_profile({true, true})};
  for (const char* name :
       {"solver.txt", "solver.json", "solver_older.json", "solver.jsonl", "solver.talpas",
        "solver.csv", "solver.tsv", "solver.extra-p", "dump_v1/f0.pm.json", "solver.cali",
        "solver_caliper.json", "solver.extra-p-3", "timers.txt"})
    files.push_back(fixture(name));
  expect_property([&] {
    for (std::string bytes : files) {
      for (std::size_t count = any_below(3) + 1; count > 0; --count)
        mutate(bytes);
      bool is_read = false;
      RC_ASSERT(keeps_reader_contract(bytes, &is_read));
      if (is_read)
        RC_ASSERT(can_be_passed_on(parse(bytes)));
    }
  });
}

TEST(Properties, NoCutOfADumpPassesForAWholeOne) {
  const std::string dump = fixture("dump_v1/f0.pm.json");
  for (std::size_t size = 0; size < dump.find_last_of('}'); ++size)
    EXPECT_NE(error_of(dump.substr(0, size)), "no error") << size;
}

} // namespace
} // namespace pm::test
