//! Multi-sequence selection: finds where to cut sorted runs, so that an exact number of elements
//! lie before the cuts.

/// For each merge pass, the number of runs that the pass merges into one. Finding a range's
/// splitters takes a binary search of each run in the group, for each bit of the key. The widths
/// keep that time small beside the time to sort the range.
pub(super) fn merge_widths(run_count: usize, chunk_len: usize) -> Vec<usize> {
    const ELEMENTS_FOR_EACH_RUN: usize = 1024;
    const LEAST_WIDTH: usize = 64;
    if run_count <= LEAST_WIDTH.max(chunk_len / ELEMENTS_FOR_EACH_RUN) {
        return vec![run_count];
    }
    let first = run_count.isqrt();
    vec![first, run_count.div_ceil(first)]
}

/// Removes from the runs the first `count` elements of their stable merge, and returns the
/// non-empty pieces. The runs must hold at least `count` elements. The pieces add up to `count`
/// even if `rank` is inconsistent.
pub(super) fn take_first<'a, T>(
    runs: &mut [&'a [T]],
    count: usize,
    rank_bits: u32,
    rank: impl Fn(&T) -> u64,
) -> Vec<&'a [T]> {
    // The cut of run `i` lies in `lows[i]..=highs[i]`. The lows add up to at most `count`, and the
    // highs to at least `count`.
    let mut lows = vec![0; runs.len()];
    let mut highs: Vec<usize> = runs.iter().map(|run| run.len().min(count)).collect();
    let mut splitter = 0;
    for bit in (0..rank_bits).rev() {
        let candidate = splitter | 1 << bit;
        let count_below = |((run, &low), &high): ((&&[T], &usize), &usize)| {
            low + run[low..high].partition_point(|element| rank(element) < candidate)
        };
        let below: Vec<usize> = runs.iter().zip(&lows).zip(&highs).map(count_below).collect();
        if below.iter().sum::<usize>() <= count {
            splitter = candidate;
            lows = below;
        } else {
            highs = below;
        }
    }

    // The elements between a low and its high tie with the splitter. For stability, ties are taken
    // from the earlier runs first.
    let mut ties_wanted = count - lows.iter().sum::<usize>();
    let mut pieces = Vec::new();
    for ((run, low), high) in runs.iter_mut().zip(lows).zip(highs) {
        let ties = ties_wanted.min(high - low);
        ties_wanted -= ties;
        pieces.extend(run.split_off(..low + ties).filter(|piece| !piece.is_empty()));
    }
    pieces
}
