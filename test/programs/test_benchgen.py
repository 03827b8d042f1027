import math
import statistics
import unittest
from collections import defaultdict
from pathlib import Path

from harness import ProgramTest, json_lines, measures


class BenchgenTest(ProgramTest):
    def simulate(self, flags):
        self.call("pm-benchgen", "simulate", "-o", "out", "--functions", 28, *flags.split())
        rows = json_lines(Path("out/measurements.jsonl").read_text())
        return measures.Truth.read(Path("out")), rows

    def noise_factors(self, flags):
        truth, rows = self.simulate("--counts none --repetitions 3 " + flags)
        return [row["value"] / measures.value_of(truth.callpaths[row["callpath"]]["time"],
                                                 row["params"]) for row in rows]

    def test_noise_free_measurements_equal_the_truth(self):
        for flags in ("", "--parameters 1", "--parameters 4 --design sparse", "--strong-scaling",
                      "--many-visits"):
            truth, rows = self.simulate("--level 0 " + flags)
            blocks = defaultdict(int)
            for row in rows:
                key = (row["callpath"], str(row["params"]))
                if row["metric"].startswith("blocks"):
                    blocks[key] += row["value"] * (-1 if row["metric"] == "blocks" else 1)
                else:
                    formula = truth.callpaths[row["callpath"]][row["metric"]]
                    self.assertAlmostEqual(
                        row["value"] / measures.value_of(formula, row["params"]), 1, 7, row)
            self.assertEqual(set(blocks.values()), {0})

    def test_other_values_measure_the_same_functions(self):
        truth, _ = self.simulate("--level 0")
        other, rows = self.simulate("--level 0 --measure-at p=2,64,4096")
        self.assertEqual((other.callpaths, other.far_point), (truth.callpaths, truth.far_point))
        self.assertEqual({row["params"]["p"] for row in rows}, {2, 64, 4096})
        self.assertGreaterEqual(min(row["value"] for row in rows), 0)

    def test_growth_is_that_of_the_time_formula(self):
        truth, _ = self.simulate("--counts none")
        for name, path in truth.callpaths.items():
            for parameter in truth.parameters:
                power, log = truth.growth(name).get(parameter, measures.CONSTANT)
                xs = (2.0**60, 2.0**140, 2.0**220)
                times = [measures.value_of(path["time"], {**truth.points[0], parameter: x})
                         for x in xs]
                if (power, log) == measures.CONSTANT:
                    self.assertAlmostEqual(times[2] / times[0], 1, msg=(name, parameter))
                    continue
                # Differences, because a logarithm need not outgrow the constant even here.
                factors = [x ** float(power) * math.log2(x) ** log for x in xs]
                low, high = ((times[i] - times[0]) / (factors[i] - factors[0]) for i in (1, 2))
                self.assertAlmostEqual(high / low, 1, delta=0.2, msg=(name, parameter))

    def test_every_operation_appears(self):
        truth, _ = self.simulate("--counts none")
        self.assertEqual({name.split("_")[1] for name in truth.of_kind("communication")},
                         {"Send", "Recv", "Bcast", "Scatter", "Gather", "Allgather", "Reduce",
                          "Allreduce"})

    def test_noise_has_the_size_asked_for(self):
        uniform = self.noise_factors("--level 0.5")
        self.assertAlmostEqual(min(uniform), 0.5, 2)
        self.assertAlmostEqual(max(uniform), 1.5, 2)
        spikes = self.noise_factors("--noise spikes --level 0.15")
        self.assertAlmostEqual(statistics.fmean(one > 1.02 for one in spikes), 0.15, delta=0.02)
        self.assertAlmostEqual(max(spikes), 3, delta=0.1)
        lognormal = self.noise_factors("--noise lognormal --level 0.2")
        self.assertAlmostEqual(statistics.stdev(map(math.log, lognormal)), 0.2, delta=0.01)

    def test_times_depend_on_the_seed_but_not_on_counts_or_repetitions(self):
        def times(flags):
            return {str(row) for row in self.simulate(flags)[1] if row["metric"] == "time"}
        self.assertLess(times(""), times("--counts none --repetitions 2"))
        self.assertFalse(times("") & times("--seed 2"))

    def test_bad_parameters_are_named(self):
        for flags, message in (("--param n=3,2,4", "must ascend"), ("--param n=2,3", "three"),
                               ("--param n=2,3,4", "needs the parameter p")):
            errors = self.call("pm-benchgen", "program", "-o", "out", *flags.split(), status=2)
            self.assertIn(message, errors.stderr)

    def test_measures_read_extraps_models(self):
        growth = measures.growth_from_extrap(
            "-1e-05+2e-08*p**(3/4)*log2(p)**(1)-6.3e-13*log2(p)**(2)*n**(2)+1*log2(m)**(1)")
        self.assertEqual(growth, {"p": (0.75, 1), "n": (2, 0), "m": (0, 1)})

    def test_measures_score_known_errors(self):
        truth, _ = self.simulate("--counts none")
        models = {name: measures.Model(f"1.25*({path['time']})", truth.growth(name))
                  for name, path in truth.callpaths.items()}
        power, log = truth.growth("main->F0").get("n", measures.CONSTANT)
        models["main->F0"].growth["n"] = (power + 1, log)
        score = measures.score(models, truth, "computation")
        self.assertAlmostEqual(score.next_error, 0.25)
        self.assertAlmostEqual(score.far_error, 0.25)
        self.assertEqual(score.deviations, {"p": 0, "n": 1 / 28})
        self.assertAlmostEqual(score.right_growth, 27 / 28)


if __name__ == "__main__":
    unittest.main()
