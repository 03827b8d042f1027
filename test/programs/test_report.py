"""The HTML report, used with keys and clicks in Chromium and in Firefox."""

import csv
import io
import json
import math
import random
import re
import struct
import subprocess
import tempfile
import unittest
import zlib
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

from browsers import BACKSPACE, DOWN, ENTER, RIGHT, TAB, UP, Chromium, Firefox, wait_for
from harness import SOURCE

TEMPORARY = tempfile.TemporaryDirectory(prefix="pm report ", ignore_cleanup_errors=True)
FOLDER = Path(TEMPORARY.name)
PROBED = SOURCE / "test/programs/data/convergence-v1.pm-models"
AWKWARD = ["Key::operator<", "</script><script>document.title='hit'</script>", "=1+1,\"x\"",
           "<img src=x onerror=\"document.title='hit'\">", "<!--<script>", "a&amp;b\u2028größe#%"]
GRIDS = {2: (2, 1), 4: (2, 2), 8: (4, 2), 16: (4, 4), 32: (8, 4)}
SECONDS = {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1, "h": 3600, "days": 86400}


def write_solver(p, n, noise):
    """A simulated run. `smooth` has two callers, and each function a loop on the next line."""
    rounds = round(3 * math.sqrt(n) + noise.uniform(-2, 2))
    tree = [  # The parent, the function, its calls, and its loop's trips in each.
        (-1, "main", 1, 0), (0, "setup", 1, (n + 15) // 16), (1, "smooth", 1, n * n),
        (0, "solve", 1, rounds), (3, "smooth", rounds, n * n), (3, "halo", rounds, GRIDS[p][0] * n),
        (0, "gather", 1, 2000 * p * p)]
    names = list(dict.fromkeys(name for _, name, _, _ in tree))
    regions = [{"name": name, "file": "src/solver.c", "line": 10 * i + 10}
               for i, name in enumerate(names)]
    counters = []
    for name, region in zip(names, regions):
        body = {"id": name, "file": region["file"], "line": region["line"], "function": name}
        loop = {**body, "id": f"{name}.L1", "line": region["line"] + 1, "kind": "loop", "weight": 1,
                "trips": "data" if name == "solve" else "fixed"}
        (loop if name == "solve" else body)["calls"] = [
            callee for parent, callee, _, _ in tree if parent >= 0 and tree[parent][1] == name]
        counters += [{**body, "kind": "body"}, loop]
    paths = []
    for parent, name, calls, trips in tree:
        region = names.index(name)
        metrics = {"visits": calls, "blocks": calls * (1 + trips),
                   "time": 1e-8 * calls * (20 + trips) * noise.uniform(0.95, 1.05),
                   **({"heap_bytes": 8 * n * n} if name in ("main", "setup") else {})}
        paths.append({
            "parent": parent, "region": region, "ranks": p,
            "metrics": {metric: [p * value, value] for metric, value in metrics.items()},
            "counters": [[2 * region, p * calls, calls],
                         [2 * region + 1, p * calls * trips, calls * trips]][:2 if trips else 1],
            "loops": [[2 * region + 1, p * calls, calls]] if trips else []})
    (FOLDER / f"solver/{p}-{n}.pm.json").write_text(json.dumps({
        "format": "priormodel-dump", "version": 1, "run": f"{p}-{n}", "times": "real",
        "parameters": {"p": p, "n": n}, "ranks": p, "first_rank": 0, "rank_count": p,
        "derived": {"px": {"value": GRIDS[p][0], "definition": "grid(p,2,1)"}},
        "regions": regions, "counters": counters, "paths": paths}))


def write_lines(name, functions):
    """Each function gives its metrics at n."""
    (FOLDER / name).write_text("".join(
        json.dumps({"params": {"n": n}, "callpath": path, "metric": metric, "value": value}) + "\n"
        for path, metrics in functions.items() for n in (100, 200, 300, 400, 500)
        for metric, value in metrics(n).items()))


def setUpModule():
    noise = random.Random(1)
    (FOLDER / "solver").mkdir()
    for p in GRIDS:
        for n in (100, 200, 300, 400, 500):
            write_solver(p, n, noise)
    write_lines("noisy.jsonl", {
        "main": lambda n: {"time": 1e-6 * n * n * noise.uniform(0.8, 1.2), "drift": 350 - n},
        "main->fading": lambda n: {"time": 1 - n / 1000 + noise.uniform(0, 0.01)},
        "main->irregular": lambda n: {"blocks": round(n ** 1.37 + 200 * math.sin(n)),
                                      "time": 1e-6 * n ** 1.37 * noise.uniform(0.9, 1.1)}})
    write_lines("awkward.jsonl", {f"main->{name}": lambda n: {"time": n} for name in AWKWARD})
    write_lines("large.jsonl", {f"main->f{i}": lambda n, i=i: {"blocks": (i + 1) * n}
                                for i in range(2000)})


def tearDownModule():
    TEMPORARY.cleanup()


def pm_model(*words):
    return subprocess.run(["pm-model", *words], cwd=FOLDER, check=True, text=True,
                          capture_output=True).stdout


@cache
def report(*words):
    """The URL of a report."""
    path = FOLDER / f"report{len(list(FOLDER.glob('*.html')))}.html"
    pm_model("report", *words, "--out", path)
    return path.as_uri()


@cache
def fit(*words):
    return json.loads(pm_model(*words, "--top", "0", "--format", "json"))


def predictions(*words):
    return {(model["callpath"], model["metric"]): model["predictions"][0]
            for model in fit(*words)["models"]}


def seconds_in(text):
    return [float(amount) * SECONDS[unit]
            for amount, unit in re.findall(rf"([\d.e]+) ({'|'.join(SECONDS)})\b", text)]


class ReportTests:
    """What holds in every browser, each of which starts once."""

    @classmethod
    def setUpClass(cls):
        cls.page = cls.browser(FOLDER / cls.__name__)
        cls.addClassCleanup(cls.page.close)

    def tearDown(self):
        self.page.value("0")
        errors, self.page.errors = self.page.errors, []
        self.assertEqual(errors, [])

    def open_solver(self, fragment="", **size):
        self.page.open(report("solver", "--at", "p=64,n=600") + fragment, **size)

    def text(self, selector):
        return self.page.texts(selector)[0]

    def ranking(self):
        return self.page.texts("#ranking .link")

    def type_target(self, parameter, text):
        self.page.click(f"#target-{parameter}")
        self.page.value("document.activeElement.select()")
        self.page.press(BACKSPACE + text)

    def tab_to(self, selector):
        for _ in range(40):
            self.page.press(TAB)
            if self.page.value(f"document.activeElement.matches({json.dumps(selector)})"):
                return
        self.fail(f"Tab does not reach {selector}")

    def saved_rows(self, figure):
        _, content = self.page.download(f"{figure} [data-name=CSV]", ".csv")
        return list(csv.DictReader(io.StringIO(content.decode())))

    def assert_same(self, seen, expected, what):
        for key in ("value", "low", "high"):
            self.assertAlmostEqual(seen[key], expected[key], msg=f"{key} of {what}",
                                   delta=2e-5 * max(abs(expected[key]), abs(expected["value"])))

    def assert_shows(self, text, expected):
        """Bounds are rounded outwards."""
        value, low, high = seconds_in(text)
        self.assertAlmostEqual(value / expected["value"], 1, delta=0.005)
        self.assertTrue(0.99 * expected["low"] <= low <= expected["low"], (text, expected))
        self.assertTrue(expected["high"] <= high <= 1.01 * expected["high"], (text, expected))

    def test_numbers_equal_those_of_the_command_at_targets_that_it_was_not_given(self):
        everyway = [("callpath", False), ("callpath", True), ("function", False),
                    ("function", True), ("loop", False)]
        for source, target, ways in [
                ("solver", "p=48,n=1234", everyway), ("solver", "p=1e5,n=20", everyway[:1]),
                (PROBED, "n=700", everyway), (PROBED, "n=1e5", everyway[:1]),
                ("noisy.jsonl", "n=600", everyway[:2]), ("noisy.jsonl", "n=1e5", everyway[:2])]:
            self.page.open(f"{report(source)}#at.{target.replace(',', '&at.')}")
            for by, inclusive in ways:
                words = (source, "--at", target, "--by", by, *["--inclusive"] * inclusive)
                expected = predictions(*words)
                seen = self.page.value(f"""groupings.get('{by}').flatMap(item =>
                    View.formulasOf(item, {int(inclusive)}).map(({{name}}) => [item.name, name,
                      state.then.interval(new View(item, name, {int(inclusive)}).fits)]))""")
                self.assertEqual({name for name, metric, _ in seen if metric == "time"},
                                 {name for name, metric in expected if metric == "time"})
                for name, metric, interval in seen:
                    self.assert_same(interval, expected[name, metric], (name, metric, words))
            self.assert_same(self.page.value("state.then.interval(totalFits)"),
                             fit(*words)["forecasts"][0], words)
            self.assertEqual(self.text("#total") == "Cannot tell",
                             pm_model(source, "--at", target).startswith("Cannot tell"), words)

    def test_keys_alone_find_a_functions_total_and_the_url_shows_the_same(self):
        self.open_solver()
        self.tab_to("#target-1")
        self.page.press("1500")
        self.tab_to("[data-name=By]")
        self.page.press(DOWN + TAB + TAB + "SMOO" + ENTER)
        expected = predictions("solver", "--at", "p=64,n=1500", "--by", "function")
        self.assertEqual(self.ranking(), ["smooth"])
        for selector in ("#ranking .cost div", "#prediction"):
            self.assert_shows(" ".join(self.page.texts(selector)), expected["smooth", "time"])
        self.assertEqual(self.page.texts("#members .name .quiet"),
                         ["main->solve · solver.c:30", "main->setup · solver.c:30"])

        def all_shown():
            return (self.page.texts("#answer, #ranking, #detail-card, .node .name"),
                    self.page.each("input:not([type=range]), select", "node.value"))
        before = all_shown()
        url = wait_for(lambda: "function=smooth" in (url := self.page.value("location.href"))
                       and url)
        self.page.open(url)
        self.assertEqual(all_shown(), before)

    def test_a_link_names_what_this_report_lacks_and_an_edited_url_takes_effect(self):
        self.open_solver("#at.q=3&function=gone&by=loop")
        self.assertEqual([text.split()[4] for text in self.page.texts("#lost li")],
                         ["at.q=3,", "function=gone,"])
        self.assertEqual(self.ranking()[0], "loop in smooth")
        self.page.value("location.hash = 'at.p=1e4'")
        wait_for(lambda: self.ranking()[0] == "gather")
        self.assertEqual(self.page.texts("#lost li"), [])
        self.assertRegex(self.text("#ranking .growth"), r"^p\^2p ≈ [\d]+, n ≈ 5\d0$")

    def test_tab_goes_through_the_bottlenecks_and_arrows_through_the_tree(self):
        self.open_solver()
        self.tab_to("#ranking .link")
        self.page.press(TAB + ENTER + TAB)
        self.assertEqual(self.text("#detail-name"), "main->gather")
        self.assertEqual(self.page.value("document.activeElement.textContent"), self.ranking()[2])
        self.tab_to("#tree")
        self.page.press(UP + UP)
        self.assertEqual(self.text("#detail-name"), "Whole program")

    def test_the_first_click_after_typing_counts(self):
        self.open_solver()
        for selector, shown in [("#ranking tbody tr:nth-child(2) .cost", "main->gather"),
                                (".node .name", "Whole program")]:
            self.type_target(1, "700")
            self.page.click(selector)
            self.assertEqual(self.text("#detail-name"), shown)
        self.type_target(1, "800")
        self.page.click("[data-name=logarithmic]")
        self.assertEqual(self.page.each("[data-name=logarithmic]", "node.checked"), [False])

    def test_a_bad_target_gets_a_message_and_no_answer(self):
        self.open_solver()
        for typed, message in [("many", "not “many”"), ("-4", "above 0"), ("", "above 0"),
                               ("1,000", "not “1,000”"), ("1e300", "overflow")]:
            self.type_target(0, typed)
            self.assertIn(message, self.text("#problem"))
            self.assertEqual(self.page.texts("#total, #total-interval"), ["No prediction", ""])
            self.assertEqual(len(self.page.texts(".stale")), 1)
        self.page.click("#reset")
        self.assertEqual(self.page.texts("#problem, .stale"), [""])
        self.assert_shows(self.text("#answer p"),
                          fit("solver", "--at", "p=64,n=600")["forecasts"][0])
        self.tab_to("[type=range]")
        self.page.press(RIGHT * 8)
        self.assertIn("p = 128, n = 600", self.text("#total-label"))

    def test_a_far_target_says_so_and_a_wide_interval_is_no_answer(self):
        self.page.open(report("noisy.jsonl", "--at", "n=1e6"))
        self.assertEqual(self.text("#total"), "Cannot tell")
        self.assertRegex(self.text("#remarks"), r"A run at n=[\de.+]+ should settle it")
        self.type_target(0, "1e30")
        self.assertRegex(self.text("#remarks"), "far outside the runs, 2e27 times.*--at n=1e30")
        self.assertIn("cannot tell", self.text("#ranking .cost"))
        self.type_target(0, "450")
        self.assertEqual(self.text("#remarks"), "")
        self.assertRegex(self.text("#total"), r"^[\d.]+ m?s$")

    def test_no_rounding_narrows_an_interval(self):
        self.open_solver()
        noise = random.Random(2)
        bounds = [*(10 ** noise.uniform(-8, 6) for _ in range(300)), 0.9996, 999.4, 7199.9, 1e-3]
        texts = self.page.value(
            f"{bounds}.map(x => intervalText({{low: x, high: x}}, 'seconds', 2))")
        for bound, text in zip(bounds, texts):
            low, high = seconds_in(text.replace("\u00a0", " "))
            self.assertTrue(0.9 * bound < low <= bound * (1 + 1e-9), (bound, text))
            self.assertTrue(bound * (1 - 1e-9) <= high < 1.11 * bound, (bound, text))

    def test_formulas_of_sums_and_of_rounded_counts(self):
        def formulas(fragment):
            self.open_solver(fragment)
            rows = self.page.each("#formulas tr", "[...node.cells].map(cell => cell.textContent)")
            return {name: rest for name, *rest in rows}
        own = formulas("#callpath=main->setup")
        self.assertEqual(own["loop solver.c:21"], ["ceil(n/16)", "exact, rounded"])
        self.assertNotIn("n^2", own["blocks"][0])
        self.assertIn("n^2", formulas("#callpath=main->setup&callees=yes")["blocks"][0])
        whole = formulas("#program=all")
        self.assertIn("2000*p^2", whole["blocks"][0])
        self.assertIn("p^2", whole["time"][0])
        self.assertEqual(whole["heap_bytes"][0], "16*n^2")

    def test_the_plot_follows_the_parameter_that_moves_furthest_and_is_saved(self):
        self.open_solver("#at.p=64&at.n=5000")
        self.assertIn("at p = 64", self.page.texts("#model-plot text"))
        self.open_solver("#at.p=640&at.n=600&callpath=main->gather")
        name, svg = self.page.download("#model-plot [data-name=SVG]", ".svg")
        texts = [node.text.replace("\u00a0", " ")
                 for node in ElementTree.fromstring(svg).findall(".//{*}text")]
        self.assertEqual(name, "time-of-main-gather.svg")
        self.assertEqual(texts[:2], ["time of main->gather", "at n = 600"])
        self.assertEqual(texts[-5:], ["Measured at n = 500", "Model at n = 500",
                                      "Model with 95 % band", "Classic model", "Target"])

        _, png = self.page.download("#model-plot [data-name=PNG]", ".png")
        self.assertEqual(struct.unpack(">I", png[16:20]), (2100,))
        self.assertEqual(struct.unpack(">4sIIBI", png[37:54]),
                         (b"pHYs", 11811, 11811, 1, zlib.crc32(png[37:50])))
        self.assertGreater(len(png), 50000)

        rows = self.saved_rows("#model-plot")
        self.assertEqual([(row["n"], row["p"]) for row in rows[:5]],
                         [("500", str(p)) for p in GRIDS])
        self.assertEqual([rows[-1][key] for key in ("series", "n", "p")], ["Target", "600", "640"])
        self.assert_same({"value": float(rows[-1]["time (seconds)"]), "low": float(rows[-1]["low"]),
                          "high": float(rows[-1]["high"])},
                         predictions("solver", "--at", "p=640,n=600")["main->gather", "time"], "")

    def test_the_stacked_plot_adds_up_to_the_whole(self):
        self.open_solver("#at.p=640&at.n=600&by=function")
        rows = self.saved_rows("#stacked-plot")
        shares = {(row["series"], row["p"]): float(row["share of time (%)"]) for row in rows}
        self.assertGreater(shares["smooth", "2"], 90)
        self.assertGreater(shares["gather", "640"], 90)
        for p in {row["p"] for row in rows}:
            self.assertAlmostEqual(sum(share for key, share in shares.items() if key[1] == p), 100)

    def test_the_speedup_reaches_the_starting_target_and_says_that_it_stays_there(self):
        self.page.open(report("solver", "--at", "p=640"))
        section = next(f"#sections > :nth-child({i + 1})"
                       for i, title in enumerate(self.page.texts("#sections h2"))
                       if "law" in title)
        self.assertEqual(self.page.texts(f"{section} td:first-child")[-1], "640")
        self.assertAlmostEqual(max(float(row["p"]) for row in self.saved_rows(section)), 640)
        _, svg = self.page.download(f"{section} [data-name=SVG]", ".svg")
        self.assertIn("at n=500", ElementTree.fromstring(svg).find(".//{*}text").text)
        self.assertEqual(self.page.each("#sections-target", "node.hidden"), [True])
        self.type_target(0, "64")
        self.assertEqual(self.page.each("#sections-target", "node.hidden"), [False])
        self.assertIn("p = 640", self.text("#sections-target"))

    def test_the_heat_map_shows_runs_predictions_and_errors(self):
        self.open_solver()
        self.assertEqual([len(self.page.texts(f"#heat-map .{kind}"))
                          for kind in ("measured", "predicted")], [25, 11])
        self.open_solver("#heat=error&program=all")
        errors = [abs(float(text.removesuffix(" %").lstrip("<")))
                  for text in self.page.texts("#heat-map td")]
        self.assertEqual(len(errors), 25)
        self.assertLess(max(errors), 20)

    def test_nothing_is_cut_off_on_a_phone(self):
        self.open_solver("#at.n=1e5&function=smooth", width=390, height=800)
        self.assertEqual(self.page.value("document.documentElement.scrollWidth - "
                                         "document.documentElement.clientWidth"), 0)
        parts = "#answer *, .cost div, #formulas td, #sections td, .plot text"
        overhangs = self.page.each(parts, """(() => {
            const range = document.createRange();
            range.selectNodeContents(node);
            const own = range.getBoundingClientRect();
            const room = node.closest('.plot, .card').getBoundingClientRect();
            return own.width > 0 && (own.left < room.left - 1 || own.right > room.right + 1)
              ? node.textContent : null; })()""")
        self.assertGreater(len(overhangs), 50)
        self.assertEqual([text for text in overhangs if text], [])

    def test_points_stay_visible_after_a_switch_to_dark(self):
        def brightness(selector, part):
            colour = self.page.each(selector, f"getComputedStyle(node).{part}")[0]
            return sum(map(int, re.findall(r"\d+", colour)[:3])) / 3
        self.page.open_framed(report("solver"), "light")
        point = "#model-plot circle[r='3']"
        self.assertGreater(brightness(".card", "backgroundColor") - brightness(point, "fill"), 150)
        self.page.set_scheme("dark")
        wait_for(lambda: brightness(".card", "backgroundColor") < 100)
        self.assertGreater(brightness(point, "fill") - brightness(".card", "backgroundColor"), 150)

    def test_names_stay_text_in_the_page_its_url_and_its_files(self):
        self.page.open(report("awkward.jsonl", "--title", "</title><img>"))
        names = []
        for row in range(len(AWKWARD)):
            self.page.click("#ranking .link", row)
            names.append(self.text("#detail-name"))
            self.assertEqual(self.page.value("(history.replaceState(null, '', fragmentOfState()), "
                                             "choicesOfFragment().selected.name)"), names[-1])
        self.assertCountEqual(names, [f"main->{name}" for name in AWKWARD])
        self.assertEqual(self.page.value("[document.title, document.images.length]"),
                         ["</title><img> – PriorModel", 0])
        self.page.open(report("awkward.jsonl", "--title", "</title><img>") + "#by=function")
        self.assertIn("'=1+1,\"x\"", {row["series"] for row in self.saved_rows("#stacked-plot")})
        _, svg = self.page.download("#stacked-plot [data-name=SVG]", ".svg")
        self.assertIn("<!--<script>", ElementTree.fromstring(svg).itertext())

    def test_a_large_tree_has_few_elements_and_one_parameter_no_heat_map(self):
        self.page.open(report("large.jsonl"))
        self.assertLess(self.page.value("document.querySelectorAll('*').length"), 1500)
        self.page.click("#search")
        self.page.press("f1234")
        self.assertEqual(self.page.texts(".node .name"), ["Whole program", "f1234"])
        self.assertEqual(self.page.each("#heat-figure", "node.hidden"), [True])


class InChromium(ReportTests, unittest.TestCase):
    browser = Chromium


class InFirefox(ReportTests, unittest.TestCase):
    browser = Firefox


if __name__ == "__main__":
    unittest.main()
