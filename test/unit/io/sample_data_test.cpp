// Reads files that Extra-P and Score-P wrote. docs/building.md says where to get them.
#include "io/cube/profile.hpp"
#include "io/support.hpp"

#include <fstream>
#include <sstream>

namespace pm::test {
namespace {

using testing::ElementsAre;

class SampleData : public testing::Test {
public:
  void SetUp() override {
    const char* const variable = std::getenv("PM_SAMPLE_DATA");
    if (variable == nullptr)
      GTEST_SKIP() << "PM_SAMPLE_DATA does not name the folder of public sample data";
    folder = variable;
  }

  std::filesystem::path folder;
};

std::vector<std::string> cells_of(const std::string& line) {
  std::vector<std::string> cells;
  std::istringstream stream(line);
  for (std::string cell; std::getline(stream, cell, ',');)
    cells.push_back(cell);
  return cells;
}

double inclusive_value(const Experiment& experiment, const CallPath& path,
                       const std::string& metric) {
  double value = path.metrics.at(metric).at(0).value;
  for (const CallPath& other : experiment.call_paths) {
    if (other.name.rfind(path.name + "->", 0) != 0)
      continue;
    const double below = other.metrics.at(metric).at(0).value;
    value = metric == "min_time"   ? std::min(value, below)
            : metric == "max_time" ? std::max(value, below)
                                   : value + below;
  }
  return value;
}

TEST_F(SampleData, CallTreeTestEqualsItsCsvFiles) {
  const Experiment experiment = read_experiment(folder / "cubex/call_tree_test");
  // The rows have no names; they are in the order of the profile's nodes.
  io::InputFile file(folder / "cubex/call_tree_test/call_tree_test.cubex");
  const io::Profile profile = io::parse_profile(file, {});
  ASSERT_EQ(profile.paths.size(), 18U);
  for (const bool inclusive : {false, true}) {
    std::ifstream csv(folder / "cubex/call_tree_test" / (inclusive ? "incl.csv" : "excl.csv"));
    std::string line;
    std::getline(csv, line);
    const std::vector<std::string> metrics = cells_of(line);
    for (const io::Profile::Path& node : profile.paths) {
      const CallPath& path = call_path(experiment, node.name);
      ASSERT_TRUE(std::getline(csv, line));
      const std::vector<std::string> cells = cells_of(line);
      for (std::size_t i = 2; i < metrics.size(); ++i) {
        const double value = inclusive ? inclusive_value(experiment, path, metrics[i])
                                       : path.metrics.at(metrics[i]).at(0).value;
        // The files hold six digits.
        EXPECT_NEAR(value, std::stod(cells[i]), 5e-6 * value) << path.name << ' ' << metrics[i];
      }
    }
  }
}

TEST_F(SampleData, TheProfileWithWrongChecksumsOpens) {
  const Experiment experiment = read_experiment(folder / "cubex/bt-mz_sum.p2.r1");
  EXPECT_THAT(experiment.points, ElementsAre(Point{2}));
  EXPECT_EQ(experiment.call_paths.size(), 127U);
}

TEST_F(SampleData, ASeriesOfProfilesKeepsTheParameterThatVaries) {
  const Experiment experiment = read_experiment(folder / "cubex/matmul");
  EXPECT_THAT(experiment.parameters.names(), ElementsAre("x"));
  EXPECT_EQ(values(experiment, "main->mat_mul", "time").size(), 9U);
}

TEST_F(SampleData, RelearnAddsUpToWhatWasMeasured) {
  const Experiment experiment = read_experiment(folder / "relearn/relearn_data.txt");
  EXPECT_EQ(experiment.call_paths.size(), 14U);
  double total = 0;
  for (const CallPath& path : experiment.call_paths)
    if (const Series* times = path.find("time"))
      total += times->back().value;
  EXPECT_NEAR(total, 2536.75, 0.02);
}

TEST_F(SampleData, AllOfExtraPsFilesOpenWithoutWarning) {
  int files = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / "extra-p")) {
    if (!entry.is_regular_file())
      continue;
    ++files;
    EXPECT_THAT(read_experiment(entry).warnings, testing::IsEmpty()) << entry;
  }
  EXPECT_GT(files, 0);
  EXPECT_EQ(describe(read_experiment(folder / "extra-p/json/input1.json")),
            describe(read_experiment(folder / "extra-p/json/input_1.JSON")));
}

} // namespace
} // namespace pm::test
