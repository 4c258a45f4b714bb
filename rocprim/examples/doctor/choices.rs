//! Times the method that `Auto` chooses beside the vendor's radix sort, to show whether it chooses well on this GPU.

use anyhow::Result;
use rocprim::{DeviceVec, Method, Segments, Sort, Stream};

use crate::ROW;
use crate::report::{Report, checked_time};

/// The results that a top-k keeps.
const KEPT: usize = 50;

/// The rest of the report's line, which has both times.
fn compare(
    stream: &Stream,
    sort: Sort<'_>,
    expected: &[u32],
    method_of: impl Fn(Sort<'_>) -> rocprim::Result<Option<Method>>,
    call: impl Fn(Sort<'_>) -> rocprim::Result<DeviceVec<u32>>,
) -> Result<String> {
    let time = |sort: Sort<'_>| -> Result<(f64, Method)> {
        let method = method_of(sort)?.unwrap_or(Method::Auto);
        Ok((checked_time(stream, expected, || call(sort))?, method))
    };
    let (ours_ms, ours) = time(sort)?;
    let (radix_ms, radix) = time(sort.method(Method::Radix))?;
    let vendors = match radix {
        Method::Radix => format!("{radix_ms:.3} ms by Radix"),
        _ => "the vendor's sort can hang here, and did not run".to_owned(),
    };
    Ok(format!("{ours_ms:>10.3} ms by {ours:?}, {vendors}"))
}

pub fn check(report: &mut Report, stream: &Stream, len: usize) -> Result<()> {
    report.line(format!("Auto, and then the vendor's radix sort, on {len} u32 keys"));
    let mut rng = fastrand::Rng::with_seed(2);
    let mut keys: Vec<u32> = (0..len).map(|_| rng.u32(..)).collect();
    let data = stream.upload(&keys)?;
    let method_of_sort = |sort: Sort<'_>| sort.method_for_keys::<u32>(len);
    let sorted = |sort: Sort<'_>| sort.sorted_keys(&data);

    let rows = Segments::rows(len / ROW, ROW)?;
    keys.chunks_mut(ROW).for_each(<[u32]>::sort_unstable);
    let outcome = compare(stream, stream.sort().within(&rows), &keys, method_of_sort, sorted);
    report.outcome(&format!("sort of rows of {ROW}"), outcome);

    keys.sort_unstable();
    report.outcome("whole sort", compare(stream, stream.sort(), &keys, method_of_sort, sorted));

    let method_of_top = |sort: Sort<'_>| sort.method_for_top::<u32>(KEPT, len);
    let top = |sort: Sort<'_>| Ok(sort.top(KEPT, &data)?.0);
    let outcome = compare(stream, stream.sort(), &keys[..KEPT], method_of_top, top);
    report.outcome(&format!("top {KEPT}"), outcome);
    Ok(())
}
