//! Checks and times copies between the host and the GPU, by the host's clock.

use std::time::Instant;

use anyhow::Result;
use rocprim::Stream;

use crate::report::{Report, ensure_equal};

/// The crate stages a copy of 32 MiB or more through pinned buffers, on several threads. It leaves a piece of this length to
/// the runtime.
const UNSTAGED_LEN: usize = (16 << 20) / size_of::<u32>();

/// Runs `copy` twice, and gives the second run's time in milliseconds.
fn time(mut copy: impl FnMut() -> rocprim::Result<()>) -> Result<f64> {
    copy()?;
    let start = Instant::now();
    copy()?;
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

fn round_trip(stream: &Stream, words: &[u32], piece_len: usize) -> Result<String> {
    let mut on_device = stream.zeros::<u32>(words.len())?;
    let mut returned = vec![0; words.len()];
    let starts = || (0..).step_by(piece_len);
    let up_ms = time(|| {
        words.chunks(piece_len).zip(starts()).try_for_each(|(piece, start)| {
            on_device.slice_mut(start..start + piece.len()).copy_from_host(piece)
        })
    })?;
    let down_ms = time(|| {
        returned.chunks_mut(piece_len).zip(starts()).try_for_each(|(piece, start)| {
            on_device.slice(start..start + piece.len()).copy_to_host(piece)
        })
    })?;
    ensure_equal(&returned, words)?;
    Ok(format!("{up_ms:>10.3} ms up, {down_ms:.3} ms down"))
}

pub fn check(report: &mut Report, stream: &Stream, len: usize) {
    let words: Vec<u32> = (1..=len as u32).collect();
    report
        .line(format!("copies of {} bytes, which are staged from 32 MiB", size_of_val(&words[..])));
    report.outcome("at once", round_trip(stream, &words, len));
    report.outcome("in unstaged pieces", round_trip(stream, &words, UNSTAGED_LEN));
}
