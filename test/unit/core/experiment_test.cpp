#include "core/experiment_builder.hpp"
#include "core/names.hpp"

#include <gmock/gmock.h>

namespace pm {
namespace {

using testing::ElementsAre;

TEST(ExperimentBuilder, OrdersPointsAndLinksTheNearestAncestor) {
  ExperimentBuilder builder({"n"});
  builder.add("main->a->b", "time", {8}, 2);
  builder.add("main->a->b", "time", {4}, 1);
  builder.add("main", "time", {4}, 3);
  const Experiment experiment = std::move(builder).finish();

  EXPECT_THAT(experiment.points, ElementsAre(Point{4}, Point{8}));
  ASSERT_EQ(experiment.call_paths.size(), 2U);
  const CallPath& leaf = experiment.call_paths[1];
  EXPECT_EQ(leaf.region, "b");
  EXPECT_EQ(leaf.parent, 0U);
  EXPECT_EQ(leaf.metrics.at("time")[0].value, 1);
  EXPECT_EQ(leaf.metrics.at("time")[1].point, 1U);
}

TEST(Parameters, KeepTheirRolesWhenOthersAreFixed) {
  Parameters parameters({"a", "p", "t"});
  parameters.set_threads(parameters.require("t"));
  parameters.fix(0, 7);
  EXPECT_EQ(parameters.ranks(), 0U);
  EXPECT_EQ(parameters.threads(), 1U);

  parameters.fix(0, 64);
  EXPECT_EQ(parameters.ranks(), std::nullopt);
  EXPECT_EQ(parameters.fixed_ranks, 64);
  EXPECT_EQ(parameters.threads(), 0U);
  EXPECT_THAT(parameters.names(), ElementsAre("t"));
  EXPECT_THAT(parameters.fixed(), ElementsAre(testing::Pair("a", 7), testing::Pair("p", 64)));
}

TEST(Names, OperatorArrowsDoNotSplit) {
  EXPECT_THAT(split_call_path("main->P::operator->->f"), ElementsAre("main", "P::operator->", "f"));
  EXPECT_THAT(split_call_path("P::operator->()->f"), ElementsAre("P::operator->()", "f"));
  EXPECT_THAT(split_call_path("P::operator-->f"), ElementsAre("P::operator-", "f"));
  EXPECT_THAT(split_call_path("P::operator--->f"), ElementsAre("P::operator--", "f"));
  EXPECT_THAT(split_call_path("operator->f"), ElementsAre("operator", "f"));
  EXPECT_THAT(split_call_path("step (1->f"), ElementsAre("step (1", "f"));
}

TEST(Names, ShortensSignaturesButNotLabels) {
  EXPECT_EQ(short_region_name("void ns::Grid<std::pair<int, int> >::fill(int) const"),
            "ns::Grid::fill");
  EXPECT_EQ(short_region_name("(anonymous namespace)::solve(double*)"), "solve");
  EXPECT_EQ(short_region_name("bool Key::operator<(Key const&) const"), "Key::operator<");
  EXPECT_EQ(short_region_name("Find targets (w/ RMA)"), "Find targets (w/ RMA)");
}

} // namespace
} // namespace pm
