"""Removes each barrier of our kernels in turn, and expects a test to fail on the model.

Most fail by the model's report of a race in LDS. Some go out of bounds, or give a wrong result, before that.

usage: ci/with model-gfx942 python3 ci/checks/barriers.py [PATTERN], for only the files whose path matches.

The suite is built once, in a copy whose barriers each follow a no-op that holds their number. A mutant is
that program with the barriers of one number overwritten.
"""

import json
import os
import re
import shutil
import struct
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COPY = ROOT / "target" / "barriers"
KERNELS = "shim/device/"
BARRIER = "__syncthreads()"
TYPES = "f16,f32,u32,u64"
RACE = "a race in LDS"

# The encodings on gfx942. The compiler's own no-ops have small operands.
S_NOP, S_BARRIER = 0xBF800000, 0xBF8A0000
FIRST_MARK = 0x7000

NETWORKS = [
    "sort::network::networks_sort_every_width_and_merge_depth<u32>",
    "sort::methods::own_methods_take_any_segments<u32>",
    "sort::network::networks_sort_every_width_and_merge_depth<u64>",
    "sort::network::networks_move_values_of_any_size_through_a_spare<u32>",
]
ROWS = ["sort::network::networks_sort_rows_on_both_sides_of_each_width"]
DESCENTS = ["top::paths::a_descent_takes_each_number_of_levels<u32>"]
BLOCK_SELECTS = [
    "top::paths::a_block_selects_whole_and_in_slices<u32>",
    "top::paths::a_misleading_sample_changes_no_result<u32>",
    "top::paths::clustered_keys_are_still_sorted",
]
SELECTIONS = ["top::paths::selection_is_exact_on_any_data<u32>", *BLOCK_SELECTS, *DESCENTS]
DISTRIBUTIONS = [
    "sort::distribution::any_pattern_is_split_stably<u32>",
    "sort::distribution::bins_of_every_length_are_ordered<u32>",
    "sort::distribution::nested_clusters_need_every_level<u32>",
    "sort::distribution::segments_around_a_leaf_and_a_tile<u32>",
    "sort::distribution::two_levels_start_in_the_output<u32>",
    "sort::distribution::zeros_of_both_signs_keep_their_order<f32>",
]
FOLDS = [
    "fold::scans_and_reductions::chunks_of_several_tiles<u32>",
    "fold::scans_and_reductions::every_kind_of_segments<u32>",
    "fold::scans_and_reductions::thousands_of_mixed_and_empty_segments<u32>",
]
RUNNING_SUMS = ["fold::floats::a_running_sum_is_monotone_and_repeats<f32>"]
COUNTS = ["sort::counting::counting_keeps_every_key_and_the_order_of_zeros<f16>"]
COMPARISONS = ["closure::sorts::a_comparison_sorts_stably", "closure::sorts::a_comparison_that_is_no"]
SAMPLES = [
    "sample::draws::each_draw_picks_the_token_of_the_reference<f32>",
    "sample::parameters::ties_and_limits",
    "sample::draws::many_rows",
]
SHORTLISTS = ["sample::draws::flat_rows_pick_as_the_host_does<f32>"]
SAMPLE_SORTS = [
    "sort::sample_sort::clusters_crowd_the_bins_of_a_leaf<u32>",
    "sort::sample_sort::keys_chosen_against_the_sample_overflow_a_leaf<u32>",
]
SPARE_SORTS = ["sort::values::values_of_any_size_follow_their_keys"]

# For each file, filters for the tests that should notice, in the order in which they are tried.
TESTS = {
    "block/bucket_sort.hpp": BLOCK_SELECTS + DESCENTS + SAMPLE_SORTS,
    "block/candidates.hpp": SELECTIONS,
    "block/collectives.hpp": SELECTIONS + SPARE_SORTS + FOLDS + COUNTS + DISTRIBUTIONS,
    "block/compact.hpp": ["select::selection::comparisons_are_rusts<u32>"],
    "block/extent.hpp": DISTRIBUTIONS,
    "block/histogram_search.hpp": BLOCK_SELECTS + SAMPLES,
    "block/in_order.hpp": ["closure::folds::operands_keep_their_order"],
    "block/sampled_buckets.hpp": SAMPLE_SORTS + BLOCK_SELECTS,
    "block/segmented_tile.hpp": [*FOLDS, "fold::reversed::a_reversed_scan_starts_from_the_end<u32>"],
    "block/single_pass_compact.hpp": ["closure::chains::a_filter_keeps_the_order"],
    "closure/merge_sort.hpp": COMPARISONS,
    "closure/tile_merger.hpp": COMPARISONS,
    "closure/totals.hpp": ["closure::totals::each_item_gets_its_segments_total"],
    "fold/by_atomics.hpp": ["fold::by_index::"],
    "fold/by_index.hpp": ["fold::by_index::float_sums_repeat", "fold::floats::long_sums_of_one_number"],
    "fold/chunked_reduce.hpp": FOLDS,
    "fold/reduce_by_key.hpp": ["fold::by_key::folds_restart_at_each_key<u32>"],
    "fold/segmented_scan.hpp": RUNNING_SUMS,
    "fold/single_pass_scan.hpp": RUNNING_SUMS,
    "fold/tile_scan.hpp": RUNNING_SUMS,
    "histogram/histogram.hpp": ["bincount::bincount_counts_each_value", "bincount::busy_bins"],
    "movement/scatter.hpp": ["movement::gather_and_scatter::elements_move_as_in_a_loop"],
    "movement/transpose.hpp": ["movement::transpose::any_shape_leaves_its_padding"],
    "sample/pick.hpp": SHORTLISTS,
    "sample/ranges.hpp": ["sample::draws::a_small_top_k_is_found_throughout"],
    "sample/row_search.hpp": SAMPLES + SHORTLISTS,
    "sample/shortlist.hpp": SHORTLISTS,
    "sample/survey.hpp": SAMPLES,
    "segments/bin_segments.hpp": NETWORKS,
    "sort/byte_pass.hpp": ["sort::counting::passes_by_bytes_are_stable<f16>"],
    "sort/counting.hpp": COUNTS,
    "sort/digit_order.hpp": DISTRIBUTIONS,
    "sort/distribution/join_parts.hpp": DISTRIBUTIONS,
    "sort/distribution/leaves.hpp": DISTRIBUTIONS,
    "sort/distribution/piece_reader.hpp": DISTRIBUTIONS,
    "sort/distribution/split.hpp": DISTRIBUTIONS,
    "sort/distribution/start.hpp": DISTRIBUTIONS,
    "sort/distribution/window_sort.hpp": DISTRIBUTIONS,
    "sort/distribution/work.hpp": DISTRIBUTIONS,
    "sort/network.hpp": NETWORKS + SELECTIONS,
    "sort/radix_pass.hpp": SPARE_SORTS,
    "sort/rank_merger.hpp": NETWORKS,
    "sort/rank_sort.hpp": ROWS,
    "sort/sample/fragments.hpp": SAMPLE_SORTS,
    "sort/sample/items.hpp": ["sort::sample_sort::any_pattern_is_sorted_stably<u32>"],
    "sort/sample/leaves.hpp": SAMPLE_SORTS,
    "sort/sample/rank_sample.hpp": SAMPLE_SORTS,
    "sort/sample/split.hpp": SAMPLE_SORTS,
    "sort/tile_sort.hpp": NETWORKS + ROWS,
    "top/block_radix_select.hpp": BLOCK_SELECTS,
    "top/block_select.hpp": BLOCK_SELECTS,
    "top/descend.hpp": SELECTIONS,
    "top/insertion.hpp": ["top::paths::insertion_takes_segments_of_any_mix_of_lengths<u32>"],
    "top/radix_select.hpp": ["top::paths::a_radix_select_keeps_the_first_ties<u32>"],
    "top/segment_lister.hpp": BLOCK_SELECTS,
}

# Barriers whose loss no test can see on a wave of 64, by file and place among that file's barriers.
EXCEPTIONS = {
    ("block/in_order.hpp", 2): "no block yet calls one instance of the function twice",
    ("block/sampled_buckets.hpp", 2): "it orders the first 64 threads, which are one wave",
    ("sample/shortlist.hpp", 2): "it orders only global stores, whose races within a block are unchecked",
    ("sort/distribution/leaves.hpp", 5): "each step before it ends with a barrier that orders the same",
    ("sort/distribution/start.hpp", 3): "a group has over 64 tiles only in a far longer array",
    ("top/segment_lister.hpp", 3): "only a list longer than AMD's lets a retry pass no other barrier",
    ("sort/radix_pass.hpp", 1): "it orders 16 lanes of one wave",
    ("sort/radix_pass.hpp", 2): "the barriers of the next scan order the same accesses",
    ("sort/radix_pass.hpp", 4): "the barriers of the next scan order the same accesses",
}


@dataclass(frozen=True)
class Site:
    file: str
    line: int
    place: int  # among the file's barriers, from 1
    mark: int


def copy_with_marks() -> list[Site]:
    """Copies the tracked files, and numbers the barriers there."""
    shutil.rmtree(COPY, ignore_errors=True)
    sites: list[Site] = []
    for name in subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines():
        copied = COPY / name
        copied.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(ROOT / name, copied, follow_symlinks=False)
        if name.startswith(KERNELS) and BARRIER in copied.read_text():
            lines = copied.read_text().splitlines(keepends=True)
            indices = [index for index, line in enumerate(lines) if BARRIER in line]
            for place, index in enumerate(indices, 1):
                site = Site(name.removeprefix(KERNELS), index + 1, place, FIRST_MARK + len(sites))
                lines[index] = lines[index].replace(BARRIER, marked_barrier(site))
                sites.append(site)
            copied.write_text("".join(lines))
    return sites


def marked_assembly(site: Site) -> str:
    return f"s_nop {site.mark}\\n s_barrier"


def marked_barrier(site: Site) -> str:
    release = '__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");'
    barrier = f'asm volatile("{marked_assembly(site)}" ::: "memory");'
    acquire = '__builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");'
    return f"do {{ {release} {barrier} {acquire} }} while (false)"


def build_suite() -> Path:
    command = ["cargo", "test", "--features=rocm", "--test=conformance", "--no-run"]
    settings = {
        "ROCPRIM_TYPES": TYPES,
        "CARGO_TARGET_DIR": f"{COPY}-build",
        "CARGO_PROFILE_DEV_OPT_LEVEL": "0",
        # The barriers are found and overwritten in the program's bytes.
        "HIPCC_COMPILE_FLAGS_APPEND": "--no-offload-compress",
    }
    output = subprocess.check_output(
        [*command, "--message-format=json-render-diagnostics"], cwd=COPY, env=os.environ | settings, text=True
    )
    (program,) = filter(None, (json.loads(line).get("executable") for line in output.splitlines()))
    return Path(program)


def require_passes(suite: Path, filters: set[str]) -> None:
    """A test that fails anyway would seem to catch every mutant."""
    for text in sorted(filters):
        subprocess.run([suite, "--quiet", text], check=True)


def write_mutant(suite: Path, site: Site) -> Path:
    code = suite.read_bytes()
    marked = struct.pack("<II", S_NOP + site.mark, S_BARRIER)
    mutated = code.replace(marked, struct.pack("<II", S_NOP, S_NOP))
    # The kernels of closures are in the program as source.
    marked_source = marked_assembly(site).encode()
    mutated = mutated.replace(marked_source, b"s_nop 0".ljust(len(marked_source)))
    if mutated == code:
        sys.exit(f"the barrier at {site.file}:{site.line} is not in the program")
    mutant = COPY / "mutant"
    mutant.write_bytes(mutated)
    mutant.chmod(0o755)
    return mutant


def first_failure(mutant: Path, filters: list[str]) -> str | None:
    """Says which test failed, and whether by a race."""
    for text in filters:
        listed = subprocess.run([mutant, "--list", text], capture_output=True, text=True, check=True)
        for test in re.findall(r"^(.*): test$", listed.stdout, re.MULTILINE):
            done = subprocess.run([mutant, "--exact", test], capture_output=True, text=True, check=False)
            if done.returncode != 0:
                return f"{RACE if RACE in done.stdout else 'another failure'}, in {test}"
    return None


def main() -> None:
    pattern = sys.argv[1] if len(sys.argv) > 1 else ""
    sites = [site for site in copy_with_marks() if re.search(pattern, site.file)]
    suite = build_suite()
    require_passes(suite, {text for site in sites for text in TESTS[site.file]})
    missed = 0
    for site in sites:
        if reason := EXCEPTIONS.get((site.file, site.place)):
            outcome = f"skipped, since {reason}"
        elif failure := first_failure(write_mutant(suite, site), TESTS[site.file]):
            outcome = failure
        else:
            outcome = "NOT CAUGHT"
            missed += 1
        print(f"{site.file}:{site.line}: {outcome}", flush=True)
    if missed:
        sys.exit(f"{missed} of {len(sites)} barriers can be removed unnoticed")


if __name__ == "__main__":
    main()
