#include "core/input_error.hpp"
#include "io/cube/cube_writer.hpp"
#include "io/support.hpp"

#include <numeric>

namespace pm::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Export {
  TemporaryFolder folder;
  std::map<std::string, std::string> profiles;
  std::vector<std::string> warnings;

  explicit Export(const Experiment& experiment)
      : warnings(
            write_cubex_series(experiment, [&](const std::string& name, const std::string& bytes) {
              profiles[name] = bytes;
              folder.write(name + "/profile.cubex", bytes);
            })) {}
};

TEST(CubeWriter, ASeriesReadsBackAsItWas) {
  const Experiment experiment = parse("PARAMETER p n\nPOINTS (2 0.5) (4 1e7)\n"
                                      "METRIC time\nREGION main\nDATA 0.1 0.3\nDATA 2\n"
                                      "REGION main->a<b>&\"c\"->MPI_Send\nDATA 1e-9 0\nDATA 7\n"
                                      "REGION other root\nDATA\nDATA 5\n"
                                      "METRIC visits\nREGION main\nDATA 1 1\nDATA 3\n");
  const Export written(experiment);
  EXPECT_EQ(written.profiles.size(), 3U);
  EXPECT_EQ(written.profiles.count("run.p2.n0.5.r2"), 1U);
  EXPECT_EQ(written.profiles.count("run.p4.n10000000.r1"), 1U);
  EXPECT_EQ(describe(read_experiment(written.folder.path())), describe(experiment));
}

TEST(CubeWriter, OtherToolsFindOneRootAndRightChecksums) {
  const Export written(parse("PARAMETER p\nPOINTS 2\nREGION a\nDATA 1\nREGION b\nDATA 2\n"));
  const std::string& profile = written.profiles.at("run.p2.r1");
  EXPECT_THAT(profile, HasSubstr("<name>program</name>"));
  std::string header = profile.substr(0, 512);
  const int stated = std::stoi(header.substr(148, 6), nullptr, 8);
  header.replace(148, 8, 8, ' ');
  EXPECT_EQ(std::accumulate(header.begin(), header.end(), 0), stated);
  EXPECT_EQ(profile.size() % 512, 0U);
}

TEST(CubeWriter, DumpsKeepTheirBlocksAndLocations) {
  const Experiment dump = read_experiment(fixture_path("dump_v1/f0.pm.json"));
  const Experiment again = read_experiment(Export(dump).folder.path());
  EXPECT_EQ(values(again, "main->F0", "blocks"), values(dump, "main->F0", "blocks"));
  EXPECT_EQ(call_path(again, "main->F0").location, call_path(dump, "main->F0").location);
  EXPECT_EQ(again.ranks_at(again.points[0]), 4);
}

TEST(CubeWriter, SaysWhatAFoldersNameCannotHold) {
  const Export written(parse("PARAMETER x1\nPOINTS 2\nDATA 1\n"));
  EXPECT_EQ(written.profiles.count("run.x_one2.r1"), 1U);
  EXPECT_THAT(written.warnings, ElementsAre(HasSubstr("'x1' is x_one")));
  EXPECT_THROW(Export(parse("PARAMETER x\nPOINTS -2\nDATA 1\n")), InputError);
}

} // namespace
} // namespace pm::test
