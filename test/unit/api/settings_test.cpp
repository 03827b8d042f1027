#include "api/settings.hpp"

#include "core/input_error.hpp"
#include "modeling_support.hpp"

namespace pm::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::ThrowsMessage;

Settings with(const OptionValues& options) {
  Settings settings;
  for (const auto& [name, value] : options)
    settings.set(name, value);
  return settings;
}

TEST(Settings, SaveOnlyWhatShapesTheModels) {
  EXPECT_THAT(with({{"method", "auto"}, {"threads", "2"}, {"decimal", "comma"}}).to_save(),
              testing::IsEmpty());
  EXPECT_THAT(with({{"noise-free", "a, b"}, {"method", "Classic"}, {"tune", "window=8"}}).to_save(),
              ElementsAre(Pair("method", "classic"), Pair("tune", "window=8"),
                          Pair("noise-free", "a"), Pair("noise-free", "b")));
}

TEST(Settings, AdoptWhatTheUserLeftOpen) {
  const OptionValues saved = with({{"measure", "median"},
                                   {"scaling", "strong"},
                                   {"where", "p=8,t=2"},
                                   {"derive", "q=min(p,4)"},
                                   {"assume", "a.c:4=min(n,9)"},
                                   {"include-partial", "true"}})
                                 .to_save();
  Settings open;
  open.adopt(saved);
  open.adopt(saved);
  EXPECT_EQ(open.to_save(), saved);

  Settings own = with({{"ranks", "mean"}, {"where", "p=16"}});
  own.adopt(saved);
  EXPECT_EQ(own.reading.ranks, RankReduction::mean);
  EXPECT_EQ(own.where, "p=16");
  EXPECT_EQ(own.model.measure, Measure::median);
}

TEST(Settings, RefuseToChangeSavedModels) {
  const OptionValues saved = with({{"ranks", "max"}}).to_save();
  with({{"ranks", "max"}, {"method", "auto"}, {"threads", "1"}}).require_agreement(saved, "file");
  for (const auto& option :
       OptionValues{{"ranks", "mean"}, {"scaling", "strong"}, {"where", "p=2"}, {"metric", "x"}})
    EXPECT_THAT([&] { with({option}).require_agreement(saved, "file"); },
                ThrowsMessage<InputError>(
                    HasSubstr("fitted with --ranks max, and --" + option.first + " cannot")));
}

TEST(Settings, NameABadOption) {
  for (const auto& [name, value, cause] : std::vector<std::array<std::string, 3>>{
           {"methd", "classic", "there is no option 'methd'; there are method,"},
           {"method", "best", "'best' is not one of auto, prior"},
           {"threads", "1.5", "not a whole number"},
           {"assume", "2000", "write it as solver.c:41=2000"},
           {"tune", "window=-1", "window goes from 0"}}) {
    const OptionValues options{{name, value}};
    EXPECT_THAT([&] { with(options); }, ThrowsMessage<InputError>(HasSubstr(cause)));
  }
}

TEST(Settings, KeepTheRunsThatWhereNames) {
  Simulation simulation({"p", "n"}, grid({ranks, sizes}));
  simulation.add("main", "time", [](const Point& at) { return at[0] * at[1]; });
  ReadOptions seen;
  const Experiment runs =
      read_measurements(with({{"where", "p=8"}, {"where", "solver=cg"}, {"derive", "V=n^3"}}),
                        [&](const ReadOptions& options) {
                          seen = options;
                          return simulation.experiment();
                        });
  EXPECT_THAT(seen.where, ElementsAre(Pair("solver", "cg")));
  EXPECT_EQ(runs.points, grid({{8}, sizes}));
  EXPECT_EQ(runs.derived.at(0).name, "V");

  const Experiment again = measurements_of(model_experiment(runs));
  EXPECT_THAT(again.parameters.names(), ElementsAre("n", "p"));
  EXPECT_EQ(again.points, grid({sizes, {8}}));
  EXPECT_EQ(again.ranks_at(again.points[0]), 8);
}

} // namespace
} // namespace pm::test
