"""Checks the `npy` example against NumPy, on files as NumPy saves them.

usage: npy_example.py [--table TABLE.npy] COMMAND...

With a table of floats that has no NaN, it checks that file instead: its sorts and its top-k under every
method against NumPy's, and its sorts against `torch.sort(stable=True)` on the GPU.
"""

import argparse
import importlib.util
import itertools
import resource
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

METHODS = [
    "Auto",
    "Radix",
    "Merge",
    "Network",
    "Counting",
    "Prefix",
    "RowByRow",
    "Select",
    "Distribution",
    "SampleSort",
]

parser = argparse.ArgumentParser()
parser.add_argument("--table")
parser.add_argument("command", nargs=argparse.REMAINDER)
ARGUMENTS = parser.parse_args()


class Case(unittest.TestCase):
    def setUp(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.input, self.output = folder / "in put.npy", folder / "out.npy"

    def start(self, words):
        command = [*ARGUMENTS.command, *words.split(), self.input, self.output]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def check(self, array, words, expected):
        np.save(self.input, array)
        done = self.start(words)
        self.assertEqual(done.returncode, 0, done.stderr)
        got = np.load(self.output)
        self.assertEqual((got.shape, got.tobytes()), (expected.shape, expected.tobytes()), words)
        return done.stderr.strip()

    def check_ranking(self, table, method, k):
        """Sorts and top-k, whole and by row. Returns the example's line about the device."""
        for rows, array in [("", table.ravel()), ("--rows", table)]:
            order = np.argsort(array, kind="stable")
            best = np.argsort(-array, kind="stable")[..., :k]
            for action, expected in [
                ("sort", np.take_along_axis(array, order, -1)),
                ("argsort", order),
                (f"top -k {k}", np.take_along_axis(array, best, -1)),
                (f"argtop -k {k}", best),
            ]:
                device = self.check(table, f"{action} {rows} --method {method}", expected)
        return device

    def refused(self, words, text):
        done = self.start(words)
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn(text, done.stderr)
        self.assertFalse(self.output.exists())


class MadeUpFiles(Case):
    def test_every_dtype_layout_and_byte_order(self):
        for dtype in ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8"]:
            a = np.random.default_rng(1).integers(0, 9, (2, 3, 7)).astype(dtype)
            for saved in [a, np.asfortranarray(a), a.astype(">" + dtype)]:
                self.check(saved, "sort", np.sort(a, axis=None, kind="stable"))
                self.check(saved, "ArgSort --rows", np.argsort(a, kind="stable"))
                self.check(saved, "scan --rows", np.cumsum(a, -1))
                self.check(saved, "reduce --op MAX", a.max())
                self.check(saved, "reduce --rows --op argmin", a.argmin(-1))

    def test_small_integers_add_and_multiply_in_64_bits(self):
        self.check(np.full(1000, 200, "u1"), "reduce", np.uint64(200_000))
        self.check(np.full(5, -100, "i1"), "scan --op product", np.cumprod(np.full(5, -100, "i8")))

    def test_a_write_that_fails_leaves_the_old_file_whole(self):
        def limit_file_size():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        a = np.arange(1000)[::-1]
        np.save(self.input, a)
        self.input.chmod(0o600)
        command = [*ARGUMENTS.command, "sort", self.input, self.input]
        done = subprocess.run(
            command, capture_output=True, text=True, check=False, preexec_fn=limit_file_size
        )
        self.assertIn("cannot write", done.stderr)
        self.assertEqual(np.load(self.input).tolist(), a.tolist())
        self.assertEqual(list(self.input.parent.iterdir()), [self.input])

        subprocess.run(command, capture_output=True, check=True)
        self.assertEqual(np.load(self.input).tolist(), sorted(a))
        self.assertEqual(self.input.stat().st_mode & 0o777, 0o600)

    def test_every_method_however_it_is_typed(self):
        table = np.random.default_rng(1).integers(-9, 9, (2, 3, 40)).astype("f2")
        for method in [*METHODS, "row-by-row", "RADIX"]:
            self.check_ranking(table, method, 5)

    def test_nans_order_as_in_numpy(self):
        for dtype in ["f2", "f4", "f8"]:
            a = np.array([np.copysign(np.nan, -1), 1, -1, np.nan, 1], dtype)
            self.check(a, "sort", np.sort(a, kind="stable"))
            self.check(a, "argsort", np.argsort(a, kind="stable"))
            self.check(a, "argsort --descending", np.argsort(-a, kind="stable"))

    def test_a_file_larger_than_the_memory_limit(self):
        a = np.random.default_rng(1).standard_normal((3, 100_000)).astype("f4")
        a[1, ::1000] = np.nan
        for limit in ["1MiB", "900kb", "1000000"]:
            self.check(a, f"sort --memory-limit {limit}", np.sort(a, axis=None, kind="stable"))
        self.check(a, "sort --descending --memory-limit 1MiB", -np.sort(-a, axis=None, kind="stable"))
        self.output.unlink()
        self.refused("sort --memory-limit 10", "10 bytes")
        self.refused("sort --rows --memory-limit 1MiB", "--memory-limit goes with")

    def test_top_k_of_none_and_of_all(self):
        for k in [0, 3]:
            self.check_ranking(np.float32([[1, 3, 2], [0, -0.0, 0]]), "auto", k)

    def test_an_option_that_does_not_fit_says_why(self):
        np.save(self.input, np.zeros((2, 3)))
        self.refused("top", "need -k")
        self.refused("top -k 4 --rows", "-k is 4, but there are 3")
        self.refused("top -k 1 --descending", "--descending goes with")
        self.refused("sort -k 1", "-k goes with")
        self.refused("sort --op max", "--op goes with")
        self.refused("scan --method radix", "--method does not go with")

    def test_scalars_and_empty_arrays(self):
        self.check(np.float32(3), "sort", np.float32([3]))
        self.check(np.zeros((0, 4), "f4"), "sort --rows", np.zeros((0, 4), "f4"))
        self.check(np.zeros((2, 0), "f4"), "reduce --rows", np.zeros(2, "f4"))

    def test_nothing_has_no_least_or_greatest(self):
        for shape, rows in [((0,), ""), ((2, 0), "--rows"), ((0, 0), "--rows")]:
            np.save(self.input, np.zeros(shape))
            for op in ["min", "max", "argmin", "argmax"]:
                self.refused(f"reduce --op {op} {rows}", "no least or greatest")
        self.check(np.zeros((0, 4)), "reduce --op max --rows", np.zeros(0))
        self.check(np.zeros(0), "scan --op max", np.zeros(0))

    def test_a_shape_that_overflows_is_refused(self):
        for shape in [(2**63 + 1, 2), (2**32, 2**32), (2**62, 4, 0)]:
            for is_fortran in [False, True]:
                with self.input.open("wb") as file:
                    header = {"descr": "<u1", "fortran_order": is_fortran, "shape": shape}
                    np.lib.format.write_array_header_1_0(file, header)
                    file.write(b"ab")
                self.refused("sort", "too large")

    def test_a_file_it_cannot_take_says_why(self):
        self.refused("sort", "cannot read it")
        for dtype in ["?", "c8", "U3", "O", "i4,f4", "M8[s]"]:
            np.save(self.input, np.zeros(3, dtype))
            self.refused("sort", "its dtype is")
        np.save(self.input, np.arange(9))
        self.refused("scan --op argmax", "go with `reduce`")
        self.input.write_bytes(self.input.read_bytes()[:-9])
        self.refused("sort", "ends after 7 elements")
        with self.input.open("wb") as file:
            np.savez(file, np.arange(9))
        self.refused("sort", ".npz")
        self.input.write_text("1,2,3\n")
        self.refused("sort", "not a valid .npy")


class Table(Case):
    def test_every_method_equals_numpy(self):
        table = np.load(ARGUMENTS.table)
        for method in METHODS:
            print(f"{method}, {table.dtype}: {self.check_ranking(table, method, 50)}", flush=True)

    @unittest.skipUnless(importlib.util.find_spec("torch"), "needs PyTorch and a GPU")
    def test_sorts_equal_pytorchs(self):
        import torch

        table = np.load(ARGUMENTS.table)
        for rows, descending in itertools.product([False, True], repeat=2):
            tensor = torch.from_numpy(table if rows else table.ravel()).cuda()
            values, indices = torch.sort(tensor, stable=True, descending=descending)
            options = " --rows" * rows + " --descending" * descending
            self.check(table, "sort" + options, values.cpu().numpy())
            self.check(table, "argsort" + options, indices.cpu().numpy())


unittest.main(argv=[parser.prog, "Table" if ARGUMENTS.table else "MadeUpFiles"], verbosity=2)
