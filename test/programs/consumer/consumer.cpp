// Uses every part of the public API on simulated times, and prints what it gets.

#include <priormodel/documents.hpp>

#include <iostream>
#include <sstream>

namespace {

/// `solve` runs n^2 / p blocks of 10 ns for each of two callers, and `main` runs 100 n.
priormodel::Input runs(std::initializer_list<int> sizes) {
  std::ostringstream table;
  table << "callpath,p,n,blocks,time\n";
  for (const int p : {1, 2, 4, 8, 16})
    for (const int n : sizes)
      for (const std::string path : {"main", "main->solve", "main->setup->solve"}) {
        const int blocks = path == "main" ? 100 * n : n * n / p;
        table << path << ',' << p << ',' << n << ',' << blocks << ',' << 1e-8 * blocks << '\n';
      }
  return priormodel::Input::text(table.str());
}

template <typename Value>
void show(const char* name, const Value& value) {
  std::cout << name << '=' << value << '\n';
}

} // namespace

int main() {
  const priormodel::Input input = runs({100, 200, 300, 400, 500});
  priormodel::fit(input, {{"measure", "median"}}).save("saved");
  const priormodel::Models models = priormodel::load("saved");
  const priormodel::Point target{{"p", 4}, {"n", 2000}};

  show("version", priormodel::version());
  show("rows", priormodel::read(input, {{"where", "p=2"}}).rows.size());
  show("parameter", models.parameters().at(1));
  show("points", models.points().size());
  show("cost", models.cost_metric());
  show("warnings", models.warnings().size());
  show("total", models.predict(target).value);

  const priormodel::Model solve = models.model("solve", {{"metric", "blocks"}});
  show("model", solve.metric() + " of " + solve.name() + " " + solve.formula());
  show("blocks", solve.predict(target).value);
  show("measured", solve.measurements().number(0, "value"));
  show("method", models.formulas({{"metric", "blocks"}}).text(0, "method"));
  const priormodel::Table bottlenecks = models.bottlenecks(target, {{"by", "function"}});
  show("dearest", bottlenecks.text(0, "name"));
  show("share", bottlenecks.number(0, "share"));
  show("planned", models.plan("p", {1, 4}, {{"n", 2000}}).number(1, "time"));
  show("advised", models.advise(target, 1e-12).rows.size());
  show("left_out", priormodel::validate(input).totals.rows.size());
  show("error", models.validate(runs({1000})).totals.number(0, "error"));
  show("listed", priormodel::documents::listing(models, {{"print", "parameters"}}).text.front());
  try {
    show("refused", models.predict({{"q", 1}}).value);
  } catch (const priormodel::Error& error) {
    show("refused", error.what());
  }
}
