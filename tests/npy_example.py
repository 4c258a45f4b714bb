"""Checks the `npy` example against NumPy, on files as NumPy saves them.

usage: npy_example.py PROGRAM [TABLE.npy]

With a table, it checks instead that its sorts equal `torch.sort(stable=True)` on the GPU.
"""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np

PROGRAM, TABLE = (*sys.argv[1:], None)[:2]


class NpyExample(unittest.TestCase):
    def setUp(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.input, self.output = folder / "in put.npy", folder / "out.npy"

    def start(self, words):
        command = [PROGRAM, *words.split(), self.input, self.output]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def check(self, array, words, expected):
        np.save(self.input, array)
        done = self.start(words)
        self.assertEqual(done.returncode, 0, done.stderr)
        got = np.load(self.output)
        self.assertEqual((got.shape, got.tobytes()), (expected.shape, expected.tobytes()), words)

    def refused(self, words, text):
        done = self.start(words)
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn(text, done.stderr)
        self.assertFalse(self.output.exists())

    def test_every_dtype_layout_and_byte_order(self):
        for dtype in ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8"]:
            a = np.random.default_rng(1).integers(0, 9, (2, 3, 7)).astype(dtype)
            for saved in [a, np.asfortranarray(a), a.astype(">" + dtype)]:
                self.check(saved, "sort", np.sort(a, axis=None))
                self.check(saved, "ArgSort --rows", np.argsort(a, kind="stable"))
                self.check(saved, "scan --rows", np.cumsum(a, -1, dtype))
                self.check(saved, "reduce --op MAX", a.max())
                self.check(saved, "reduce --rows --op argmin", a.argmin(-1))

    def test_scalars_and_empty_arrays(self):
        self.check(np.float32(3), "sort", np.float32([3]))
        self.check(np.zeros((0, 4), "f4"), "sort --rows", np.zeros((0, 4), "f4"))
        self.check(np.zeros((2, 0), "f4"), "reduce --rows", np.zeros(2, "f4"))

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

    @unittest.skipUnless(TABLE, "needs a table, PyTorch and a GPU")
    def test_sorts_equal_pytorchs(self):
        import torch

        table = np.load(TABLE)
        for rows in [False, True]:
            for descending in [False, True]:
                tensor = torch.from_numpy(table if rows else table.ravel()).cuda()
                values, indices = torch.sort(tensor, stable=True, descending=descending)
                options = " --rows" * rows + " --descending" * descending
                self.check(table, "sort" + options, values.cpu().numpy())
                self.check(table, "argsort" + options, indices.cpu().numpy())


unittest.main(argv=[sys.argv[0], *(["-k", "pytorch"] if TABLE else [])], verbosity=2)
