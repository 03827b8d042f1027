"""The laws, on simulated measurements whose answers are known, and pm-machine on this machine."""

import json
import math
import os
import shutil
import unittest
from pathlib import Path

from harness import BUILD, SOURCE, ProgramTest

MACHINE = SOURCE / "test/unit/laws/data/machine-v1.json"
SIZES = [100, 200, 300, 400, 500]


def write_measurements(points, program):
    """`program` maps a point's parameters to {call path: {metric: value}}."""
    Path("in.jsonl").write_text("".join(
        json.dumps({"params": point, "callpath": path, "metric": metric, "value": value}) + "\n"
        for point in points for path, metrics in program(**point).items()
        for metric, value in metrics.items()))


def write_machine(name, **parts):
    Path(name).write_text(json.dumps({**json.loads(MACHINE.read_text()), **parts}))


class LawTest(ProgramTest):
    def law(self, *words):
        return json.loads(self.call("pm-model", *words, "--format", "json").stdout)

    def error(self, *words):
        return self.call("pm-model", *words, status=2).stderr

    def assert_close(self, value, expected, share=1e-6):
        self.assertAlmostEqual(value, expected, delta=share * expected)


class Amdahl(LawTest):
    ranks = [{"p": p} for p in (2, 4, 8, 16, 32)]

    @staticmethod
    def program(p, n=1):
        return {"main->read": {"time": 4}, "main->solve": {"time": 1 + 95 * n / p}}

    def test_five_percent_gives_a_limit_of_twenty(self):
        write_measurements(self.ranks, self.program)
        result = self.law("amdahl", "in.jsonl", "--at", "p=19")
        self.assert_close(result["serial_fraction"], 0.05)
        self.assert_close(result["speedup_limit"], 20)
        self.assert_close(result["points"][-1]["speedup"], 10)
        self.assertEqual([(part["callpath"], round(part["share"], 6))
                          for part in result["serial_parts"]],
                         [("main->read", 0.8), ("main->solve", 0.2)])
        self.assertIn("1/s: 20\n", self.call("pm-model", "amdahl", "in.jsonl").stdout)
        self.assertIn("Limit 1/s", self.call("pm-model", "report", "in.jsonl", "-o", "-").stdout)

    def test_a_chosen_measure_stands_for_the_runs(self):
        write_measurements(self.ranks, lambda p: {"main": {"time": [5 + 95 / p, 200, 300]}})
        self.assert_close(self.law("amdahl", "in.jsonl", "--measure", "minimum")["serial_fraction"],
                          0.05)

    def test_other_parameters_are_held(self):
        write_measurements([{**point, "n": n} for point in self.ranks for n in (1, 2)],
                           self.program)
        self.assertEqual(self.law("amdahl", "in.jsonl")["where"], {"n": 2})
        result = self.law("amdahl", "in.jsonl", "--where", "n=1", "--scaling", "strong")
        self.assert_close(result["serial_fraction"], 0.05)

    def test_weak_scaling_is_recognised_and_said(self):
        write_measurements([{**point, "n": point["p"]} for point in self.ranks],
                           lambda p, n: {"main": {"time": 10},
                                         "main->sum": {"time": math.log2(p)}})
        result = self.law("amdahl", "in.jsonl")
        self.assertIn("weak scaling", result["warnings"][0])
        self.assert_close(result["points"][-1]["scaled_speedup"], 32 * 10 / 15)
        self.assertEqual([part["callpath"] for part in result["serial_parts"]], ["main->sum"])

    def test_work_of_one_rank_is_blamed_and_not_the_wait_for_it(self):
        def path(parent, region, total, largest, **more):
            return {"parent": parent, "region": region, "ranks": p,
                    "metrics": {"time": [total, largest], "visits": [p, 1], **more}}

        os.mkdir("dumps")
        for p in (1, 2, 4, 8, 16):
            Path(f"dumps/{p}.pm.json").write_text(json.dumps({
                "format": "priormodel-dump", "version": 1, "run": str(p), "ranks": p,
                "first_rank": 0, "rank_count": p, "parameters": {"p": p}, "counters": [],
                "times": "real" if p < 16 else "oversubscribed",
                "regions": [{"name": name} for name in ("main", "read", "MPI_Bcast")],
                "paths": [path(-1, 0, 90, 90 / p, blocks=[1600, 1600 // p]),
                          path(0, 1, 10, 10, blocks=[160, 160]),
                          path(0, 2, 10 * (p - 1), 10, bytes=[8 * p, 8])]}))
        result = self.law("amdahl", "dumps")
        self.assert_close(result["serial_fraction"], 0.1)
        self.assertEqual([point["ranks"] for point in result["points"]], [1, 2, 4, 8])
        self.assertEqual([part["callpath"] for part in result["serial_parts"]], ["main->read"])

    def test_missing_data_is_named(self):
        write_measurements([{"p": 4, "n": n} for n in SIZES], self.program)
        self.assertIn("two or more rank counts", self.error("amdahl", "in.jsonl"))
        write_measurements(self.ranks, lambda p: {"main": {"visits": 64 / p}})
        self.assertIn("needs times", self.error("amdahl", "in.jsonl"))
        write_measurements(self.ranks, lambda p: {"main": {"speedup": p / 2}})
        self.assertIn("is a rate", self.error("amdahl", "in.jsonl"))

    def test_a_kernel_whose_blocks_halve_is_not_serial(self):
        """It fills the memory's bandwidth from four ranks on, so its time stays."""
        write_measurements([{"p": p} for p in (1, 2, 4, 8, 16)], lambda p: {
            "main->read": {"time": 1, "blocks": 100},
            "main->stream": {"time": 99 / min(p, 4), "blocks": 6400 / p}})
        result = self.law("amdahl", "in.jsonl", "--at", "p=64")
        self.assert_close(result["serial_fraction"], 0.01)
        self.assertGreater(result["apparent_serial_fraction"], 0.1)
        self.assertEqual([part["callpath"] for part in result["serial_parts"]], ["main->read"])
        [slowed] = result["slowed_parts"]
        self.assertEqual(slowed["callpath"], "main->stream")
        self.assert_close(slowed["factor"], 4)
        for point in result["points"]:
            self.assert_close(point["law_time"], point["time"])
        self.assert_close(result["points"][-1]["time"], 1 + 4 * 99 / 64)
        # If the slowdown goes on, the measured speedup is about all that there is.
        self.assertLess(result["speedup_limit_low"], 10)
        text = self.call("pm-model", "amdahl", "in.jsonl").stdout
        self.assertRegex(text, r"^Cannot tell the limit of the speedup.*\nA run at p=32 ")

    def test_threads_do_not_escape_a_slowdown(self):
        write_measurements([{"threads": t} for t in (1, 2, 4, 8)], lambda threads: {
            "stream": {"time": 100 / min(threads, 2), "blocks": 6400 / threads}})
        result = self.law("amdahl", "in.jsonl", "--at", "threads=64")
        self.assertLess(result["serial_fraction_high"], 0.01)
        self.assert_close(result["points"][-1]["time"], 50)

    def test_time_that_no_blocks_explain_is_left_to_the_times(self):
        write_measurements(self.ranks, lambda p: {
            "main->read": {"time": 5, "blocks": 10},
            "main->library": {"time": 95 / p, "blocks": 10}})
        result = self.law("amdahl", "in.jsonl")
        self.assert_close(result["serial_fraction"], 0.05)
        self.assertEqual((result["slowed_parts"], result["cannot_tell"]), ([], False))

    def test_blocks_stand_for_missing_times(self):
        write_measurements(self.ranks, lambda p: {"main->read": {"blocks": 200},
                                                  "main->solve": {"blocks": 800 / p}})
        result = self.law("amdahl", "in.jsonl")
        self.assertEqual(result["metric"], "blocks")
        self.assert_close(result["serial_fraction"], 0.2)
        text = self.call("pm-model", "amdahl", "in.jsonl").stdout
        self.assertIn("Blocks on one rank, fitted: 1e+03\n", text)
        self.assertNotRegex(text, r"\d s\b")


class Roofline(LawTest):
    @staticmethod
    def program(n):
        def kernel(flops, size, time):
            return {"flops": flops, "memory_bytes": size, "time": time, "blocks": flops}

        return {"triad": kernel(2 * n, 24 * n, 24 * n / 8e9),
                "cached": kernel(2 * n, 24 * n, 24 * n / 4e10),
                "dense": kernel(2 * n**3, 24 * n**2, 2 * n**3 / 1e10)}

    def roofs(self, *words):
        result = self.law("roofline", "in.jsonl", "--machine", MACHINE, *words)
        return {kernel["callpath"]: kernel["points"][-1] for kernel in result["kernels"]}

    def test_misses_give_the_traffic_of_the_slowest_level(self):
        def program(n):
            asked = {"flops": 2 * n, "memory_bytes": 64 * n, "time": 1e-7 * n, "blocks": n}
            return {"resident": {**asked, "misses:L1": n, "misses:L2": 0, "misses:L3": 0},
                    "streaming": {**asked, "misses:L1": n, "misses:L2": n / 2, "misses:L3": n / 2}}

        write_measurements([{"n": 500}], program)
        kernels = self.roofs()
        self.assertEqual({name: point["roof"] for name, point in kernels.items()},
                         {"resident": "L2", "streaming": "memory"})
        self.assertEqual(kernels["streaming"]["memory_bytes"], 64 * 500)
        self.assertEqual(kernels["streaming"]["traffic_bytes"], 32 * 500)
        self.assert_close(kernels["streaming"]["bound"], 1e10 / 16)

    def test_each_kernel_gets_its_roof_from_one_run(self):
        write_measurements([{"n": 500}], self.program)
        kernels = self.roofs()
        self.assertEqual({name: point["roof"] for name, point in kernels.items()},
                         {"triad": "memory", "cached": "L2", "dense": "compute"})
        self.assert_close(kernels["triad"]["intensity"], 1 / 12)
        self.assert_close(kernels["triad"]["achieved"], 8e9 / 12)
        self.assert_close(kernels["triad"]["bound"], 1e10 / 12)
        self.assert_close(kernels["dense"]["bound"], 4e10)
        fixed = self.call("pm-model", "roofline", "in.jsonl", "--machine", MACHINE,
                          "--level", "memory")
        self.assertIn("cached is above its roof", fixed.stderr)

    def test_the_roof_changes_with_a_predicted_size(self):
        write_measurements([{"n": n} for n in (8, 12, 16, 20, 24)], self.program)
        self.assertNotEqual(self.roofs("--level", "memory")["dense"]["roof"], "compute")
        dense = self.roofs("--level", "memory", "--at", "n=1200")["dense"]
        self.assertEqual((dense["predicted"], dense["roof"]), (True, "compute"))
        self.assert_close(dense["intensity"], 100)
        self.assert_close(dense["achieved"], 1e10, 1e-3)
        self.assertIn("Operational intensity", self.call(
            "pm-model", "report", "in.jsonl", "--machine", MACHINE, "-o", "-").stdout)

    def test_missing_data_is_named(self):
        write_measurements([{"n": 5}], lambda n: {"main": {"time": n}})
        self.assertIn("pm-machine -o", self.error("roofline", "in.jsonl"))
        self.assertIn("PM_REQUIREMENTS=1", self.error("roofline", "in.jsonl", "--machine", MACHINE))
        write_machine("half.json", memory=[])
        self.assertIn("--only memory", self.error("roofline", "in.jsonl", "--machine", "half.json"))


class Regimes(LawTest):
    def test_the_report_plots_a_cost_that_changes_with_size(self):
        for second_cost in (62.4e-6, 92e-6):
            write_measurements([{"v": 500 * i} for i in range(1, 21)], lambda v: {"force": {
                "blocks": v, "time": 62.4e-6 * min(v, 4000) + second_cost * max(0, v - 4000)}})
            page = self.call("pm-model", "report", "in.jsonl", "-o", "-").stdout
            self.assertEqual("Cache regimes" in page, second_cost > 62.4e-6)

    def note(self, path, metric, size):
        """On a cost per unit that triples between n=1000 and n=1100."""
        write_measurements([{"n": 100 * i} for i in range(1, 21)], lambda n: {path: {
            "visits": 1, metric: size(n), "time": 1e-8 * size(n) * (1 if n <= 1000 else 3)}})
        return self.call("pm-model", "in.jsonl", "--format", "json").stdout

    def test_a_note_names_the_likely_cause_and_a_short_size(self):
        self.assertIn("3-fold between n = 1000 and 1100, as when data outgrows a cache",
                      self.note("copy", "blocks", lambda n: 8 * n))
        self.assertIn("3-fold between n=1000 and n=1100, as when MPI changes its protocol",
                      self.note("MPI_Send", "bytes", lambda n: n**3 + 700 * n**2 + 90001 * n))


class WholeProgram(LawTest):
    """One exchange of 8 n bytes behind 1 ns of computation for each of n cells, and an Allreduce,
    on a network with L = 1 us, o = g = 0.25 us and G = 1 ns."""

    @staticmethod
    def network(factor=1, overlap=1):
        return [{"L": 1e-6 / factor, "o": 2.5e-7 / factor, "g": 2.5e-7 / factor,
                 "G": 1e-9 / factor, "overlap": overlap}]

    @staticmethod
    def program(p, n, waiting=0):
        def call(size, time, **more):
            return {"visits": 1, "bytes": size, "time": time, **more}

        return {"main": {"visits": 1, "blocks": n, "time": 1e-9 * n, "flops": n,
                         "memory_bytes": 8 * n},
                "main->MPI_Irecv": call(8 * n, 2.5e-7, messages=1),
                "main->MPI_Isend": call(8 * n, 2.5e-7, messages=1),
                "main->MPI_Waitall": call(16 * n, 1e-6 + 7e-9 * n, messages=2,
                                          overlap_time=1e-9 * n),
                "main->MPI_Allreduce": call(8, (1.5e-6 + 8e-9) * math.log2(p) + waiting,
                                            comm_size=p)}

    def setUp(self):
        super().setUp()
        self.grid = [{"p": p, "n": n} for p in (2, 4, 8, 16, 32) for n in SIZES]
        write_measurements(self.grid, self.program)
        write_machine("here.json", network=self.network())
        write_machine("fast.json", network=self.network(2))

    def target(self, machine, *words):
        return self.law("loggp", "in.jsonl", "--machine", machine, "--at", "p=1024,n=10000",
                        *words)["points"][-1]

    def test_the_model_meets_the_runs_and_predicts(self):
        result = self.law("loggp", "in.jsonl", "--machine", "here.json")
        for point in result["points"]:
            self.assert_close(point["time"], point["measured_time"])
        self.assertEqual([fit["mismatch"] for fit in result["network"]], [False, False])
        nonblocking = next(fit for fit in result["network"] if fit["callpath"] is None)
        self.assert_close(nonblocking["latency"], 1.5e-6)
        self.assert_close(nonblocking["bandwidth"], 8 / 7e-9)
        target = self.target("here.json")
        self.assert_close(target["communication"], 11 * 1.5e-6 + 80080e-9)
        self.assert_close(target["overlap"], 1e-5)
        self.assert_close(target["time"], target["fitted_time"], 1e-3)

    def test_a_network_twice_as_fast_halves_communication_only(self):
        here, fast = self.target("here.json"), self.target("fast.json")
        self.assert_close(fast["communication"], here["communication"] / 2)
        self.assertEqual(fast["computation"], here["computation"])
        fit = self.law("in.jsonl", "--machine", "fast.json", "--at", "p=1024,n=10000")
        self.assertEqual(fit["loggp"]["points"][-1], fast)
        self.assertTrue(fit["models"] and fit["roofline"]["kernels"])

    def test_a_node_shares_its_link_in_an_all_to_all(self):
        write_measurements(self.grid, lambda p, n: {
            "MPI_Alltoall": {"visits": 1, "bytes": p * n, "time": 1e-9 * p * n}})
        # Of a rank's 1,023 blocks, 7 stay on its node; its 8 ranks send the others over one link.
        self.assert_close(self.target("here.json")["communication"],
                          1023 * 1.5e-6 + (7 + 8 * 1016) * 10000e-9)

    def test_counts_without_a_formula_are_not_trusted(self):
        def program(p, n):
            size = 1000 * n * (1 + p * n % 7 / 50)
            return {"MPI_Send": {"visits": 1, "bytes": size, "time": size * 1e-9,
                                 "partners": min(p, 6)}}

        write_measurements(self.grid, program)
        result = self.law("loggp", "in.jsonl", "--machine", "here.json", "--at", "p=1024")
        self.assertEqual(result["points"][-1]["callpaths"][0]["partners"], 6)
        self.assertIn("MPI_Send has no exact formula", result["warnings"][-1])

    def test_nothing_is_hidden_where_mpi_makes_no_progress(self):
        write_machine("stalled.json", network=self.network(overlap=0))
        self.assertEqual(self.target("stalled.json")["overlap"], 0)

    def test_waiting_stands_out_and_can_be_kept(self):
        write_measurements(self.grid, lambda p, n: self.program(p, n, waiting=1e-4))
        done = self.call("pm-model", "loggp", "in.jsonl", "--machine", "here.json")
        self.assertRegex(done.stdout, "MPI_Allreduce.*MISMATCH")
        self.assertIn("--measured-on", done.stderr)
        target = self.target("fast.json", "--measured-on", "here.json")
        self.assert_close(target["waiting"], 1e-4, 0.01)
        self.assert_close(target["speedup"], 196.5 / 148.25, 0.01)

    def test_kernels_follow_their_roofs_to_another_machine(self):
        write_machine("hbm.json", network=self.network(), memory=[{"one_core": 5e10}])
        target = self.target("hbm.json", "--measured-on", "here.json")
        # Eight ranks a node pass the roof of memory, so this kernel's is L2's 5e10 B/s.
        self.assert_close(target["computation"], 1e-5)
        write_machine("slow.json", network=self.network(), memory=[{"one_core": 1e10}])
        self.assert_close(self.target("slow.json", "--measured-on", "here.json")["computation"],
                          5e-5)

    def test_missing_data_is_named(self):
        write_machine("node.json", network=[])
        self.assertIn("--only network", self.error("loggp", "in.jsonl", "--machine", "node.json"))
        self.assertIn("text and json",
                      self.error("in.jsonl", "--machine", "here.json", "--format", "csv"))
        write_measurements(self.grid, lambda p, n: {"main": {"time": n}})
        self.assertIn("needs MPI calls", self.error("in.jsonl", "--machine", "here.json"))


@unittest.skipUnless((BUILD / "lib/PMPass.so").exists(), "built without the plugin")
class Examples(LawTest):
    def test_the_triad_has_two_operations_for_24_bytes(self):
        for requirements in ({}, {"PM_REQUIREMENTS": "1"}):
            environment = {**os.environ, **requirements, "PM_PARAMS": "n=1000"}
            self.call("pm-cc", "-O2", SOURCE / "examples/stream/stream.c", env=environment)
            self.call("./a.out", 1000, 10, env=environment)
        result = self.law("roofline", "pm-dumps", "--machine", MACHINE, "--select", "triad")
        point, = result["kernels"][0]["points"]
        self.assertEqual((point["flops"], point["memory_bytes"]), (20000, 240000))

    def test_the_stencils_messages_are_priced(self):
        self.call("mpicc", "-O2", SOURCE / "examples/stencil/stencil.c",
                  env={**os.environ, "OMPI_CC": "pm-cc"})
        self.call("mpirun", "--oversubscribe", "-n", 2, "./a.out", 100, 10)
        point, = self.law("loggp", "pm-dumps", "--machine", MACHINE,
                          "--oversubscribed-times", "use")["points"]
        # A step has four posts, a wait for two pairs of 800 bytes, and one round of 8 bytes.
        step = 4 * 2.5e-7 + (1e-6 + 2.5e-7 + 1600 * 2e-10) + (1.5e-6 + 8 * 2e-10)
        self.assert_close(point["communication"], 10 * step)
        self.assertGreater(point["overlap"], 0)


class Machine(ProgramTest):
    def test_the_node_is_measured_and_other_parts_are_kept(self):
        shutil.copy(MACHINE, "m.json")
        self.call("pm-machine", "--only", "compute,memory", "--seconds", "0", "-o", "m.json")
        machine = json.loads(Path("m.json").read_text())
        self.assertEqual([roof["name"] for roof in machine["compute"][:2]], ["scalar", "vector"])
        self.assertEqual(machine["memory"][-1]["name"], "memory")
        self.assertEqual(machine["network"], json.loads(MACHINE.read_text())["network"])
        self.assertIn("GFlop/s", self.call("pm-machine", "--show", "m.json").stdout)

    @unittest.skipUnless((BUILD / "bin/pm-machine-probe").exists(), "built without MPI")
    def test_the_network_is_measured_between_two_ranks(self):
        mpirun = ["pm-machine", "--only", "network", "--seconds", "0", "-o", "m.json", "--",
                  "mpirun", "--oversubscribe", "--mca", "mpi_yield_when_idle", "1", "-n"]
        self.assertIn("exactly 2 ranks", self.call(*mpirun, 1, status=2).stderr)
        self.assertFalse(Path("m.json").exists())
        self.call(*mpirun, 2)
        self.assertIn("LogGP", self.call("pm-machine", "--show", "m.json").stdout)

    def test_a_failed_launcher_loses_nothing(self):
        done = self.call("pm-machine", "--only", "compute,network", "--seconds", "0", "--", "false",
                         status=2)
        self.assertIn("the network is left out", done.stderr)
        self.assertIn("compute", json.loads(done.stdout))


if __name__ == "__main__":
    unittest.main()
