//! Sharing the host's work among rayon's threads.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The elements in a part, for work that takes about a nanosecond for each element.
pub(crate) const GRAIN: usize = 1 << 14;
/// The same, for work that runs at the speed of a copy.
pub(crate) const LONG_GRAIN: usize = 1 << 16;
/// The same, for work that takes tens of nanoseconds for each element.
pub(crate) const SHORT_GRAIN: usize = 1 << 10;
/// Waking the pool takes about as long as two parts do. So fewer parts than this stay on the calling thread.
const LEAST_SHARED_PARTS: usize = 4;

/// Mutable data that can be split in two at an element's index.
pub(crate) trait Split: Send + Sized {
    fn split(self, at: usize) -> (Self, Self);
}

impl<T: Send> Split for &mut [T] {
    fn split(self, at: usize) -> (Self, Self) {
        self.split_at_mut(at)
    }
}

impl<A: Split, B: Split> Split for (A, B) {
    fn split(self, at: usize) -> (Self, Self) {
        let ((a, c), (b, d)) = (self.0.split(at), self.1.split(at));
        ((a, b), (c, d))
    }
}

impl<S: Split> Split for Option<S> {
    fn split(self, at: usize) -> (Self, Self) {
        self.map(|data| data.split(at)).unzip()
    }
}

/// The indices `0..len`, cut into parts of `grain` indices. The last part may be shorter. The parts do not
/// depend on the number of threads, and so neither does the rounding of a float result.
#[derive(Clone, Copy)]
pub(crate) struct Parts {
    len: usize,
    grain: usize,
}

impl Parts {
    pub(crate) fn new(len: usize, grain: usize) -> Self {
        Self { len, grain: grain.max(1) }
    }

    /// Parts of `len` items, for work that visits `elements` elements in all. A part has about `grain` of
    /// those elements.
    pub(crate) fn by_work(len: usize, elements: usize, grain: usize) -> Self {
        Self::new(len, grain / (1 + elements / len.max(1)))
    }

    pub(crate) fn count(self) -> usize {
        self.len.div_ceil(self.grain)
    }

    pub(crate) fn is_shared(self) -> bool {
        self.count() >= LEAST_SHARED_PARTS
    }

    /// The number of the part that holds `index`.
    pub(crate) fn holding(self, index: usize) -> usize {
        index / self.grain
    }

    fn start_of(self, part: usize) -> usize {
        self.len.min(part.saturating_mul(self.grain))
    }

    /// Calls `work` with each part's indices, and with the elements of `data` at those indices.
    pub(crate) fn for_each<S: Split>(self, data: S, work: impl Fn(Range<usize>, S) + Sync) {
        self.for_each_from(|part| self.start_of(part), data, work);
    }

    /// Like `for_each`, but a part's data goes from `offset_of(part)` to the next part's offset. The offsets
    /// must start at 0, and not fall.
    pub(crate) fn for_each_from<S: Split>(
        self,
        offset_of: impl Fn(usize) -> usize + Sync,
        data: S,
        work: impl Fn(Range<usize>, S) + Sync,
    ) {
        if self.len != 0 {
            let data = data.split(offset_of(self.count())).0;
            self.visit(0..self.count(), &offset_of, data, &work);
        }
    }

    fn visit<S: Split>(
        self,
        parts: Range<usize>,
        offset_of: &(dyn Fn(usize) -> usize + Sync),
        data: S,
        work: &(dyn Fn(Range<usize>, S) + Sync),
    ) {
        if parts.len() == 1 {
            return work(self.start_of(parts.start)..self.start_of(parts.end), data);
        }
        let middle = parts.start + parts.len() / 2;
        let (left, right) = data.split(offset_of(middle) - offset_of(parts.start));
        let first = || self.visit(parts.start..middle, offset_of, left, work);
        let second = || self.visit(middle..parts.end, offset_of, right, work);
        if self.is_shared() {
            rayon::join(first, second);
        } else {
            first();
            second();
        }
    }

    /// The result of `work` for each part's indices, in order.
    pub(crate) fn results<R: Send>(
        self,
        work: &(dyn Fn(Range<usize>) -> R + Sync),
    ) -> impl Iterator<Item = R> + use<R> {
        let mut results: Vec<Option<R>> = (0..self.count()).map(|_| None).collect();
        self.for_each_from(
            |part| part,
            &mut results[..],
            |range, result| result[0] = Some(work(range)),
        );
        results.into_iter().flatten()
    }

    /// The first index that `find` gives for any part. The parts after a find may be skipped.
    pub(crate) fn find_first(
        self,
        find: &(dyn Fn(Range<usize>) -> Option<usize> + Sync),
    ) -> Option<usize> {
        let first = AtomicUsize::new(usize::MAX);
        self.for_each(None::<&mut [()]>, |range, _| {
            let is_wanted = range.start < first.load(Ordering::Relaxed);
            if let Some(found) = is_wanted.then(|| find(range)).flatten() {
                first.fetch_min(found, Ordering::Relaxed);
            }
        });
        Some(first.into_inner()).filter(|&first| first != usize::MAX)
    }
}
