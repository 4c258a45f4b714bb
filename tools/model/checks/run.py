"""Checks the model itself: its answers against the CPU's, and each of its checks against a planted fault.

usage: ci/with model-GPU python3 tools/model/checks/run.py [UNITTEST ARGUMENT...]
"""

import functools
import itertools
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).parent
FOLDER = tempfile.TemporaryDirectory()
WORK = Path(FOLDER.name)
STOPPED = 70
BUFFER_BYTES, THREADS = 1001, 256


@functools.cache
def program(name):
    target = "--offload-arch=" + os.environ["MODEL_GPU"]
    flags = ["-std=c++17", "-O3", "-Wall", "-Werror", "-ffp-contract=off"]
    subprocess.run(["hipcc", target, *flags, HERE / f"{name}.hip", "-o", WORK / name], check=True)
    return WORK / name


def start(name, *arguments, **variables):
    """A variable that is None is removed."""
    environment = os.environ | {"MODEL_SEED": None} | variables
    return subprocess.run(
        [program(name), *map(str, arguments)],
        env={key: str(value) for key, value in environment.items() if value is not None},
        capture_output=True,
        text=True,
        check=False,
        timeout=600,
    )


class Case(unittest.TestCase):
    def output(self, name, *arguments, **variables):
        done = start(name, *arguments, **variables)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout.strip()

    def stops(self, arguments, texts, **variables):
        done = start("planted", *arguments, **variables)
        self.assertEqual(done.returncode, STOPPED, done.stderr)
        for text in texts:
            self.assertIn(text, done.stderr)


class Answers(Case):
    def test_arithmetic_has_the_cpus_bits(self):
        self.assertEqual(self.output("arithmetic"), "right")

    def test_rocprim_agrees_with_the_cpp_library(self):
        self.assertEqual(self.output("vendor"), "right")

    def test_rocprim_agrees_when_shuffled(self):
        self.assertEqual(self.output("vendor", MODEL_SEED=1), "right")


class Faults(Case):
    def test_global_memory_is_checked_to_the_byte(self):
        for access in ["read", "write"]:
            texts = [f"a {access} of 1 byte", "outside every live allocation", f"kernel {access}_byte("]
            self.output("planted", access, 0)
            self.output("planted", access, BUFFER_BYTES - 1)
            self.stops([access, BUFFER_BYTES], [*texts, "at offset 1001 of one of 1001 bytes"])
            self.stops([access, -1], texts)
            self.stops([access, 1 << 33], texts)

    def test_freed_memory(self):
        self.stops(["freed"], ["outside every live allocation", "kernel write_byte("])

    def test_a_host_pointer(self):
        self.stops(["host-pointer"], ["is a host pointer", "kernel write_byte("])

    def test_lds_out_of_range(self):
        self.output("planted", "lds", THREADS - 1)
        for word in [THREADS, -1]:
            self.stops(["lds", word], ["outside the workgroup's 1024 bytes of LDS", "kernel write_lds("])

    def test_fresh_memory_and_lds_are_not_zero(self):
        self.assertEqual(self.output("planted", "fresh-memory"), "0")
        self.assertEqual(self.output("planted", "fresh-lds"), "1")

    def test_each_missing_barrier_is_a_race_in_any_order(self):
        for seed in [None, 1, 2]:
            self.output("planted", "exchange", 0, MODEL_SEED=seed)
            for barrier in range(1, 6):
                self.stops(["exchange", barrier], ["a race in LDS", "kernel exchange("], MODEL_SEED=seed)

    def test_workgroups_race_unless_both_read_or_both_are_atomic(self):
        touches = ["plain read", "plain write", "atomic read", "atomic write", "atomic update"]
        # On these GPUs an atomic store has the code of a plain one.
        plain = ["plain read"] if os.environ["MODEL_GPU"].startswith(("gfx90a", "gfx11")) else touches[:2]
        texts = ["a race in global memory", "by workgroup 0", "kernel touch_words("]
        for number, pair in enumerate(itertools.product(touches, repeat=2)):
            with self.subTest(pair):
                if any("read" not in touch for touch in pair) and any(touch in plain for touch in pair):
                    self.stops(["same-word", number], texts, MODEL_GLOBAL_RACES="on")
                else:
                    self.output("planted", "same-word", number, MODEL_GLOBAL_RACES="on")
        self.output("planted", "next-word", MODEL_GLOBAL_RACES=" On ")

    def test_the_spare_slot_of_rocprims_sort_cannot_be_read(self):
        self.assertEqual(self.output("planted", "spare-slot", 0), "0")
        self.stops(["spare-slot", 1], ["a race in LDS"])

    def test_rocprims_segmented_sort_may_only_read_just_past_its_lds(self):
        self.output("planted", "stray-read", THREADS + 3)
        self.stops(["stray-read", THREADS + 4], ["outside the workgroup's 1024 bytes of LDS"])
        self.stops(["stray-write", THREADS], ["outside the workgroup's 1024 bytes of LDS"])

    def test_an_unknown_instruction_is_named(self):
        self.stops(["cube-face"], ["lacks the instruction `v_cubeid_f32", "kernel find_cube_face("])


class Settings(Case):
    def test_a_seed_shuffles_and_repeats(self):
        for case in ["order-of-waves", "order-of-workgroups"]:
            plain, first, again, second = (
                list(map(int, self.output("planted", case, 16, MODEL_SEED=seed).split()))
                for seed in [None, 1, " 1 ", 2]
            )
            self.assertEqual(plain, list(range(16)))
            self.assertEqual(sorted(first), plain)
            self.assertEqual(first, again)
            self.assertNotEqual(first, plain)
            self.assertNotEqual(first, second)

    def test_a_fault_gives_its_seed(self):
        self.stops(["host-pointer"], ["with MODEL_SEED=7"], MODEL_SEED=7)

    def test_a_seed_must_be_a_number(self):
        self.stops(["write"], ["MODEL_SEED", "whole number"], MODEL_SEED="random")

    def report_of_copy(self, workgroups):
        path = WORK / f"report of {workgroups}.jsonl"
        self.output("planted", "copy", workgroups, MODEL_REPORT=path)
        launches = map(json.loads, path.read_text().splitlines())
        [launch] = [launch for launch in launches if launch["kernel"].startswith("copy_words(")]
        return launch

    def test_the_report_counts_a_launch(self):
        one, ten = self.report_of_copy(1), self.report_of_copy(10)
        waves = THREADS // (64 if os.environ["MODEL_GPU"].startswith("gfx9") else 32)
        self.assertEqual(ten["workgroups"], 10)
        self.assertEqual(one["global_bytes_written"], 4 * THREADS)
        # Each wave also reads the two pointers, with one load.
        self.assertEqual(one["global_bytes_read"], 4 * THREADS + 16 * waves)
        self.assertEqual(one["instructions"]["memory"], 3 * waves)
        self.assertEqual(one["instructions"]["lds"], 0)
        self.assertGreater(one["instructions"]["vector"], 0)
        self.assertEqual(ten["instructions"], {kind: 10 * n for kind, n in one["instructions"].items()})


class Hook(Case):
    def test_a_runtime_that_ignores_the_hook(self):
        self.stops(["write"], ["the hook's interface has changed"], HSA_MODEL_TOPOLOGY=None)

    def test_another_version_of_the_hook(self):
        library = WORK / "other_hook.so"
        subprocess.run(["cc", "-shared", "-fPIC", HERE / "other_hook.c", "-o", library], check=True)
        done = start("planted", "write", HSA_MODEL_LIB=library)
        self.assertNotEqual(done.returncode, 0)
        self.assertRegex(done.stderr, r"interface version 77\.0, need version 0\.4")


with FOLDER:
    unittest.main(verbosity=2)
