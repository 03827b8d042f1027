#include "core/input_error.hpp"
#include "io/machine/machine_file.hpp"
#include "laws/roofline/roofs.hpp"

#include <gmock/gmock.h>

#include <fstream>
#include <unistd.h>

namespace pm {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const char* const version_1 = PM_DATA "/machine-v1.json";

class MachineFile : public testing::Test {
protected:
  ~MachineFile() override { std::filesystem::remove(path); }

  Machine parse(const std::string& text) {
    std::ofstream(path) << text;
    return read_machine(path, warnings);
  }

  std::string error_of(const std::string& text) {
    try {
      parse(text);
    } catch (const InputError& error) {
      return error.what();
    }
    return "no error";
  }

  std::string path = testing::TempDir() + "machine" + std::to_string(getpid()) + ".json";
  std::vector<std::string> warnings;
};

TEST_F(MachineFile, Version1OpensWhole) {
  const Machine machine = read_machine(version_1, warnings);
  EXPECT_THAT(warnings, ElementsAre());
  EXPECT_EQ(machine.range_of(65535).latency, 1e-6);
  EXPECT_EQ(machine.range_of(65536).overlap, 0.5);
  std::ostringstream written;
  write_machine(written, machine);
  std::ostringstream stored;
  stored << std::ifstream(version_1).rdbuf();
  EXPECT_EQ(written.str(), stored.str());
}

TEST_F(MachineFile, NeedsLittleWhenWrittenByHand) {
  const Machine machine = parse("\xEF\xBB\xBF{\r\n"
                                R"("cores": 4, // a comment
      "compute": [{"one_core": 1e10}], "memory": [{"one_core": 5e9, "all_cores": 1e10},],
      "network": [{"L": 1e-6, "o": 0, "g": 0, "G": "1/1e10"}]})");
  EXPECT_EQ(machine.compute.front().all_cores, 4e10);
  EXPECT_EQ(machine.memory.front().name, "memory");
  EXPECT_EQ(machine.network.front().gap_per_byte, 1e-10);
  EXPECT_EQ(machine.network.front().overlap, 1);
}

TEST_F(MachineFile, NamesMisspeltMembers) {
  parse("{\"cores\": 2,\n\"memory\": [{\"one_core\": 1e10, \"allcores\": 1e10}]}");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr(":2: ignored the unknown member 'allcores'")));
}

TEST_F(MachineFile, SaysWhatIsWrongAndWhatToMeasure) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"{}", "needs at least one of"},
      {R"({"format": "priormodel-dump"})", "no machine file"},
      {R"({"version": 2})", "version 2 is unknown"},
      {R"({"cores": 1.5})", "whole number"},
      {R"({"cores": 2, "cores": 4})", "given twice"},
      {R"({"compute": [{"one_core": 40}]})", "not GFlop/s"},
      {R"({"compute": [{"one_core": NaN}]})", "'pm-machine --only compute' measures it"},
      {R"({"compute": [{"one_core": 1e9}, {"one_core": 2e9}]})", "two entries"},
      {R"({"memory": [{"one_core": 1e9, "all_cores": 4e9}]})", "needs the machine's 'cores'"},
      {R"({"cores": 2, "memory": [{"one_core": 1e9, "all_cores": 4e9}]})", "must lie between"},
      {R"({"memory": [{"one_core": 1e9}, {"name": "L1", "one_core": 1e11}]})", "core outwards"},
      {R"({"network": [{"L": 1e-6, "o": 0, "g": 0}]})", "'G' is missing"},
      {R"({"network": [{"L": -1e-6, "o": 0, "g": 0, "G": 0}]})", "'L' is -1e-06"},
      {R"({"network": [{"L": 1.5, "o": 0, "g": 0, "G": 0}]})", "not microseconds"},
      {R"({"network": [{"L": 0, "o": 0, "g": 0, "G": 1e10}]})", "1 / bandwidth"},
      {R"({"network": [{"L": 0, "o": 0, "g": 0, "G": 0}]})", "no time at all"},
      {R"({"network": [{"from_bytes": 8, "L": 1e-6, "o": 0, "g": 0, "G": 0}]})", "start at 0"}};
  for (const auto& [text, cause] : cases)
    EXPECT_THAT(error_of(text), testing::AllOf(HasSubstr(path + ":1: "), HasSubstr(cause)));
}

TEST_F(MachineFile, RanksShareTheirNodesRoofs) {
  const Machine machine = read_machine(version_1, warnings);
  EXPECT_EQ(RankRoofs(machine, 1, 1).bandwidth(2), 1e10);
  EXPECT_EQ(RankRoofs(machine, 8, 1).bandwidth(2), 5e9);
  EXPECT_EQ(RankRoofs(machine, 4096, 1).peak(), 3e10);
  EXPECT_EQ(RankRoofs(machine, 1, 8).peak(), 2.4e11);
  const RankRoofs roofs(machine, 1, 1);
  EXPECT_EQ(roofs.level_for({0, 9e9}, 1), 2U);
  EXPECT_EQ(roofs.level_for({0, 2e10}, 1), 1U);
  EXPECT_EQ(roofs.level_for({0, 1e12}, 1), 0U);
}

} // namespace
} // namespace pm
