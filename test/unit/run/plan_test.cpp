#include "common/design.hpp"
#include "core/input_error.hpp"
#include "pm-run/expression.hpp"
#include "pm-run/plan_file.hpp"
#include "pm-run/progress.hpp"
#include "pm-run/run_names.hpp"
#include "pm-run/values.hpp"

#include <gmock/gmock.h>

#include <algorithm>

namespace pm::run {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Plan plan_of(const std::string& text) {
  Plan plan;
  plan.command = {"app"};
  apply_plan_text(plan, text, "plan.toml");
  return plan;
}

std::string fault_in(const std::string& text) {
  try {
    const Plan plan = plan_of(text);
    validate(plan);
    schedule(plan);
  } catch (const InputError& error) {
    return error.what();
  }
  return "no fault";
}

Words labels_of(const Plan& plan) {
  Words labels;
  for (const Run& run : schedule(plan))
    labels.push_back(format_values(run.point));
  std::sort(labels.begin(), labels.end());
  return labels;
}

TEST(PlanFile, ReadsVersion1Whole) {
  Plan read;
  apply_plan_file(read, PM_TEST_DATA "/plan-v1.toml");
  for (const Plan& plan : {read, plan_of(plan_text(read))}) {
    EXPECT_THAT(plan.command, ElementsAre("./app", "--size={n}", "{px}x{py}"));
    EXPECT_THAT(plan.parameters.at("p"), ElementsAre(2, 4, 8, 16));
    EXPECT_THAT(plan.parameters.at("tolerance"), ElementsAre(1e-6));
    EXPECT_THAT(plan.points, ElementsAre(Values{{"p", 64}, {"n", 500}, {"repetitions", 1}}));
    EXPECT_THAT((Words{plan.design, plan.where, plan.ranks, plan.launcher, plan.launcher_program,
                       plan.directory, plan.output, plan.derived.at("py")}),
                ElementsAre("sparse", "n >= p", "p", "srun", "/opt/slurm/bin/srun", "/scratch/app",
                            "dumps", "p / px"));
    EXPECT_EQ(plan.environment.at("OMP_NUM_THREADS"), "1");
    EXPECT_THAT(plan.launcher_args, ElementsAre("--mpi=pmix"));
    EXPECT_THAT(plan.sbatch_args, ElementsAre("--partition=short", "--comment=two words"));
    EXPECT_THAT(plan.model_args, ElementsAre("--at", "p=4096,n=1e6"));
    EXPECT_THAT(plan.build, ElementsAre("make", "-B"));
    EXPECT_EQ(plan.time_limit, 900);
    EXPECT_EQ(plan.seed, 7);
    EXPECT_TRUE(plan.pilot && plan.mix);
    EXPECT_EQ(schedule(plan).size(), 3 * (6 + 3) + 1U);
  }
}

TEST(PlanFile, ANoBreakSpaceSeparatesWordsOutsideQuotes) {
  EXPECT_THAT(plan_of("sbatch_args = \"-p\u00A0short\u202F -J 'à\u00A0b'\u00A0\"").sbatch_args,
              ElementsAre("-p", "short", "-J", "à\u00A0b"));
}

TEST(PlanFile, PointsAloneReplaceTheGridAndKeepItsConstants) {
  Plan plan = plan_of("parameters = {p = [2, 4], steps = 10}");
  apply_plan_text(plan, "[[points]]\np = 64\nrepetitions = 2", "advice.toml");
  EXPECT_THAT(labels_of(plan), ElementsAre("p=64,steps=10", "p=64,steps=10"));
}

TEST(PlanFile, FaultsNameTheirCause) {
  const std::map<std::string, std::string> faults = {
      {"\nversion = 2", "plan.toml:2: unknown plan version"},
      {"\nrepetition = 3", "plan.toml:2: repetition: unknown key"},
      {"[parameters]\np = [1]\nn = [1, 'x']", "plan.toml:3: parameters.n: expected a finite"},
      {"parameters.n = [nan]", "expected a finite"},
      {"parameters.n = [1, 2", "plan.toml:1: "},
      {"parameters.n = [1, 1]", "lists a value twice"},
      {"parameters.n = '9:1:1'", "does not ascend"},
      {"parameters.n = '1:1e9:1'", "more than 10000 values"},
      {"parameters.'a b' = 1", "name 'a b'"},
      {"parameters.p = 1.5", "1.5 is no number of ranks"},
      {"parameters.n = 1\ntime_limit = '1:30'", "is no duration"},
      {"parameters.n = 1\nthreads = '{n / 2}'", "0.5 is no number of threads"},
      {"parameters.n = 1\nthreads = 2\nenvironment.OMP_NUM_THREADS = 3", "sets OMP_NUM_THREADS"},
      {"points = [{p = 1, n = 1}, {p = 2, n = 1}]\nprobes = [{n = 9}]", "needs a value for p"},
      {"parameters.n = 1\nprobe_time = -1", "is no duration"},
      {"parameters.n = 1\nrepetitions = 0", "repetitions is 0"},
      {"parameters.n = 1\nwhere = 'n > 1'", "no configuration meets"},
      {"parameters.n = 1\nwhere = 'n = 2'", "compare with =="},
      {"parameters.n = 1\ncommand = ['app', '{m}']", "m is no parameter"},
      {"parameters.n = 0\ncommand = ['app', '{1/n}']", "not a finite number"},
      {"parameters.n = 1\ncommand = ['app', '{n']", "unmatched brace"},
      {"parameters.n = 1\nderived = {a = 'b', b = 'a'}", "in a circle"},
      {"points = [{p = 1}, {p = 2, n = 3}]", "p=1 has no value for n"}};
  for (const auto& [text, fault] : faults)
    EXPECT_THAT(fault_in(text), HasSubstr(fault)) << text;
}

TEST(Schedule, PassesDerivedValuesWithTheirDefinitions) {
  const auto runs = schedule(plan_of("parameters.p = 8\nderived = {a = 'p / 2', b = 'max(a,9)'}"));
  EXPECT_EQ(runs.front().environment.at("PM_DERIVED"), "a=4=p / 2;b=9=max(a,9)");
}

TEST(Schedule, ShufflesEachRoundOfRepetitions) {
  const auto runs = schedule(plan_of("repetitions = 2\nparameters.n = '1:20:1'"));
  std::map<long, std::vector<double>> rounds;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    EXPECT_EQ(runs[index].repetition, index < 20 ? 1 : 2);
    rounds[runs[index].repetition].push_back(runs[index].point.at("n"));
  }
  EXPECT_THAT(rounds[1], testing::UnorderedElementsAreArray(parse_list("1:20:1")));
  EXPECT_THAT(rounds[2], testing::UnorderedElementsAreArray(rounds[1]));
  EXPECT_NE(rounds[1], parse_list("1:20:1"));
  EXPECT_NE(rounds[1], rounds[2]);
}

TEST(Design, SparseHasLinesAndAPointForEachPair) {
  EXPECT_THAT(labels_of(plan_of("design = 'sparse'\nparameters = {a = '1:4:1', b = [3, 2, 1]}")),
              ElementsAre("a=1,b=1", "a=1,b=2", "a=1,b=3", "a=2,b=1", "a=2,b=2", "a=2,b=3",
                          "a=3,b=1", "a=3,b=2", "a=4,b=1"));
  const auto design = sparse_design({5, 5, 5});
  EXPECT_EQ(design.size(), 13U + 6U);
  EXPECT_THAT(design,
              testing::IsSupersetOf<GridIndex>({{1, 1, 0}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}}));
  EXPECT_EQ(sparse_design({5, 1}).size(), 5U);
}

TEST(Expression, FillsPlaceholders) {
  const Values values = with_derived({{"p", 216}, {"n", 1e6}}, {{"a", "2 * q"}, {"q", "cbrt(p)"}});
  EXPECT_EQ(expand("{a},{n},{n * n},{1 / 8},{0.1 * 3},{floor(n / p)}{{x}}", values),
            "12,1000000,1000000000000,0.125,0.3,4629{x}");
}

TEST(RunNames, StayTheSameSoThatOldFoldersResume) {
  const Plan plan = plan_of("command = ['./absent', '{n}']\nparameters = {p = 4, n = 0.5}");
  const RunNames names(plan);
  EXPECT_EQ(names.of(schedule(plan).front()), "n=0.5,p=4.5c40012f.r1");
  EXPECT_TRUE(names.conflicts_with("n=1.0123abcd.r2"));
  EXPECT_FALSE(names.conflicts_with("n=1.smpi-0123abcd.r2"));
  EXPECT_FALSE(names.conflicts_with("measured-by-hand"));
}

TEST(Values, RangesIncludeTheirEnd) {
  EXPECT_THAT(parse_list("0.1:0.3:0.1, 1e3"), ElementsAre(0.1, 0.2, 0.3, 1000));
  EXPECT_THAT(parse_list("10:1000:x10"), ElementsAre(10, 100, 1000));
}

TEST(Progress, UsesAConfigurationsOwnTimeWhereItIsKnown) {
  const auto runs = schedule(plan_of("parameters.n = [1, 2, 3]"));
  EXPECT_DOUBLE_EQ(seconds_left(runs, 1, {{runs[0].point, 2}, {runs[1].point, 10}}), 10 + 6);
}

} // namespace
} // namespace pm::run
