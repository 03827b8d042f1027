"""The HTML report, opened and used in headless Chromium."""

import html
import json
import math
import os
import random
import re
import shutil
import unittest
from pathlib import Path

from harness import ProgramTest

AWKWARD = ["Key::operator<", "</script><script>document.title='hit'</script>",
           "<img src=x onerror=\"document.title='hit'\">", "<!--<script>", "a&amp;b\u2028größe"]
HELPERS = """
const texts = selector => [...document.querySelectorAll(selector)].map(node => node.textContent);
function enter(node, value, event) {
  node.value = value;
  node.dispatchEvent(new Event(event));
}
const choose = (name, value) =>
  enter(document.querySelector(`select[data-name="${name}"]`), value, 'change');
const legend = () => Chart.getChart('model-plot').legend.legendItems.map(item => item.text);
"""


def write_measurements(functions, levels=(2, 4, 8, 16, 32)):
    """Each function is its blocks at (p, n), and whether the file gives them."""
    noise = random.Random(1)
    with open("in.jsonl", "w") as file:
        for name, (blocks, is_counted) in functions.items():
            for p in levels:
                for n in (100, 200, 300, 400, 500):
                    values = {"time": 1e-6 * blocks(p, n) * noise.uniform(0.9, 1.1)}
                    if is_counted:
                        values.update(blocks=round(blocks(p, n)), visits=1)
                    for metric, value in values.items():
                        print(json.dumps({"params": {"p": p, "n": n}, "callpath": name,
                                          "metric": metric, "value": value}), file=file)


PROGRAM = {
    "main": (lambda p, n: 50, True),
    "main->compute": (lambda p, n: n * n, True),
    "main->gather": (lambda p, n: 20 * p * p, True),
    "main->uncounted": (lambda p, n: 3 * n * math.log2(p), False),
    "main->irregular": (lambda p, n: n ** 1.37 + 40 * math.sin(n * p), True),
    **{f"main->compute->{name}": (lambda p, n: n, True) for name in AWKWARD},
}


class Report(ProgramTest):
    def browse(self, script, *options):
        """Opens the report, runs the body of a function in it, and gives its result."""
        self.call("pm-model", "report", "in.jsonl", *options)
        page = Path("pm-report.html").read_text().replace(
            "<title>", "<script>const errors = []; onerror = text => errors.push(text); "
            "onsecuritypolicyviolation = event => errors.push(event.blockedURI);</script><title>",
            1)
        Path("driven.html").write_text(
            f"{page}<script>{HELPERS} let result; try {{ result = (() => {{ {script} }})(); }} "
            "catch (error) { errors.push(error.stack); } setTimeout(() => document.body.append("
            "element('pre', {id: 'result'}, JSON.stringify({result, errors}))), 500);</script>")
        dom = self.call(
            shutil.which("chromium") or "chromium-browser", "--headless", "--disable-gpu",
            "--disable-quic", "--no-first-run", "--disable-background-networking",
            "--disable-component-update", "--disable-sync", f"--user-data-dir={Path.cwd()}/profile",
            *(["--no-sandbox"] if os.geteuid() == 0 else []), "--window-size=1400,1000",
            "--virtual-time-budget=2000", "--dump-dom",
            Path("driven.html").resolve().as_uri()).stdout
        outcome = json.loads(html.unescape(re.search('<pre id="result">(.*?)</pre>', dom)[1]))
        self.assertEqual(outcome["errors"], [])
        return outcome["result"]

    def test_controls_rerank_search_and_plot(self):
        write_measurements(PROGRAM)
        seen = self.browse("""
            const seen = {first: texts('#ranking .name b')[0], legend: legend(),
                          target: byId('target-0').value, formulas: texts('#formulas .formula'),
                          cells: texts('#heat-map td.measured').length,
                          predicted: texts('#heat-map td.predicted').length};
            enter(byId('target-0'), '1e4', 'change');
            seen.typed = texts('#ranking tbody tr:first-child td');
            enter(byId('target-0'), 'many', 'change');
            seen.invalid = [byId('target-0').getAttribute('aria-invalid'), state.target[0]];
            enter(document.querySelectorAll('input[type=range]')[1], 96, 'input');
            seen.slid = texts('#ranking .name b')[0];
            enter(byId('search'), 'GATH', 'input');
            seen.found = texts('.node .name');
            document.querySelector('.node:last-child').click();
            choose('Metric', 'blocks');
            seen.counts = [byId('detail-name').textContent, ...legend()];
            document.querySelector('.node').click();
            choose('Heat map of the', 'error of the model');
            seen.errors = texts('#heat-map td');
            return seen;""", "--at", "p=64")
        self.assertEqual((seen["first"], seen["target"]), ("compute", "64"))
        self.assertEqual(seen["legend"], ["Measured", "Prior model", "95 % band", "Classic model"])
        self.assertIn("n^2", seen["formulas"])
        self.assertEqual((seen["cells"], seen["predicted"]), (25, 5))
        self.assertEqual(seen["typed"][2:4], ["gather in main", "p^2"])
        self.assertRegex(seen["typed"][-1], "^p ≈ 1[012]0$")
        self.assertEqual(seen["invalid"], ["true", 10000])
        self.assertEqual(seen["slid"], "compute")
        self.assertEqual(seen["found"], ["Whole program", "main", "gather"])
        self.assertEqual(seen["counts"], ["main->gather", "Measured", "Model"])
        self.assertEqual(len(seen["errors"]), 25)

    def test_names_stay_text_and_intervals_equal_those_of_fit(self):
        """If the intervals differ, page/models.js lags behind FittedModel::predict."""
        write_measurements(PROGRAM)
        with open("in.jsonl", "a") as file:
            for n in (100, 200, 300, 400, 500):
                for p in (2, 4, 8, 16, 32):
                    print(json.dumps({"params": {"p": p, "n": n}, "callpath": "main",
                                      "metric": "heap_bytes", "value": 8 * n * n}), file=file)
        seen = self.browse("""
            drawSection({title: '<b>law</b>', paragraphs: [], table: [['<i>']], plots: [{
              title: 'speedup', x: {label: 'p', logarithmic: true}, y: {label: 's'},
              series: [{label: 's', style: 'line', points: [{x: 1, y: 1}, {x: 8, y: 5}]}]}]});
            return {title: document.title, images: document.images.length,
                    section: texts('#sections > :last-child :is(h2, th)'),
                    names: paths.map(path => (select(path), byId('detail-name').textContent)),
                    intervals: paths.map(path => state.then.evaluator.interval(path.costFit))};
            """, "--at", "p=1000,n=3000", "--title", "</title><img>")
        self.assertEqual(seen["title"], "</title><img> – PriorModel")
        self.assertEqual(seen["images"], 0)
        self.assertEqual(seen["section"], ["<b>law</b>", "<i>"])
        self.assertCountEqual(seen["names"], PROGRAM)

        fit = self.call("pm-model", "in.jsonl", "--at", "p=1000,n=3000", "--format", "json")
        expected = {model["callpath"]: model["predictions"][0]
                    for model in json.loads(fit.stdout)["models"] if model["metric"] == "time"}
        for name, interval in zip(seen["names"], seen["intervals"]):
            for key in ("value", "low", "high"):
                self.assertAlmostEqual(interval[key], expected[name][key], msg=f"{name} {key}",
                                       delta=1e-3 * expected[name]["high"])

    def test_a_large_tree_has_few_elements_and_one_parameter_no_heat_map(self):
        write_measurements({f"main->f{i}": (lambda p, n, i=i: (i + 1) * n, True)
                            for i in range(2000)}, levels=[1])
        seen = self.browse("""
            const before = document.querySelectorAll('*').length;
            enter(byId('search'), 'f1234', 'input');
            return [before, texts('.node .name'), byId('heat-figure').hidden];""")
        self.assertLess(seen[0], 1000)
        self.assertEqual(seen[1:], [["Whole program", "f1234"], True])


if __name__ == "__main__":
    unittest.main()
