"""Checks ci/header_changes.py on altered copies of the C header."""

import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RAISED = (r"(ABI_VERSION )(\d+)", r"\g<1>9\2")
ADDED = (r"(ROCPRIM_SHIM_OP_MAX = 3)", r"\1, ROCPRIM_SHIM_XOR = 99")


def with_options(fields):
    declaration = f"typedef struct rocprim_shim_new_options {{ {fields} }} rocprim_shim_new_options;"
    return (r"(typedef uint32_t rocprim_shim_method;)", rf"\1 {declaration}")


def copy_header(folder, changes):
    shutil.copytree(ROOT / "shim/include", folder, dirs_exist_ok=True)
    for header in Path(folder).rglob("*.h"):
        for pattern, replacement in changes:
            header.write_text(re.sub(pattern, replacement, header.read_text()))


def complaints(*changes, released=()):
    with tempfile.TemporaryDirectory() as old, tempfile.TemporaryDirectory() as new:
        copy_header(old, released)
        copy_header(new, changes)
        command = [sys.executable, ROOT / "ci/header_changes.py", old, new]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert bool(result.returncode) == bool(result.stderr)
    return result.stderr


class Changes(unittest.TestCase):
    def test_comments_and_spacing_are_free(self):
        self.assertEqual(complaints((r"\);\n", " /* new */\n);\n")), "")

    def test_an_addition_needs_a_new_version(self):
        self.assertIn("without raising", complaints(ADDED))
        self.assertEqual(complaints(ADDED, RAISED), "")

    def test_a_changed_field_value_or_function_is_a_break(self):
        for change, name in [
            (("uint32_t end_bit;", "uint64_t end_bit;"), "rocprim_shim_sort_options"),
            (
                ("ROCPRIM_SHIM_METHOD_MERGE = 2", "ROCPRIM_SHIM_METHOD_MERGE = 20"),
                "ROCPRIM_SHIM_METHOD_MERGE",
            ),
            ((r"rocprim_shim_free\(", "rocprim_shim_release("), "rocprim_shim_free"),
            (("2147418112", "5"), "SEGMENT_LIMIT"),
        ]:
            self.assertRegex(complaints(change, RAISED), f"changed or gone: .*{name}")

    def test_new_options_begin_with_their_size(self):
        self.assertIn("does not begin with", complaints(with_options("int a;"), RAISED))
        self.assertEqual(complaints(with_options("size_t struct_size; int a;"), RAISED), "")

    def test_options_with_a_size_grow_only_at_their_end(self):
        released = [with_options("size_t struct_size; int a;")]
        at_end = with_options("size_t struct_size; int a; int b;")
        in_middle = with_options("size_t struct_size; int b; int a;")
        self.assertEqual(complaints(at_end, RAISED, released=released), "")
        self.assertIn("changed or gone", complaints(in_middle, RAISED, released=released))


unittest.main()
