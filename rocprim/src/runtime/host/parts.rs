//! Sharing the host's work among threads.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use parking_lot::Mutex;
use rayon::prelude::*;

use super::crew::Crew;

/// The elements in a part, for work that takes about a nanosecond for each element.
pub(crate) const GRAIN: usize = 1 << 13;
/// The same, for work that runs at the speed of a copy.
pub(crate) const LONG_GRAIN: usize = 1 << 15;
/// The same, for work that takes tens of nanoseconds for each element.
pub(crate) const SHORT_GRAIN: usize = 1 << 10;
/// Where parts are many, each thread starts with this many tasks. A thread that finishes early can
/// then take over some of another thread's work.
const TASKS_PER_THREAD: usize = 8;
const LEAST_PARTS_PER_TASK: usize = 4;
/// Where each part has a cost of its own, this many parts for each thread still balance the load.
const PARTS_PER_THREAD: usize = 4;
/// The tasks of [`map_with_state`] over which the cost of a state is spread, if there are enough tasks.
const TASKS_PER_STATE: usize = 16;
/// A thread of the crew can share work only through rayon, and sleeps meanwhile. This many parts of `LONG_GRAIN`
/// take less time than that.
const MOST_UNSHARED_PARTS: usize = 16;
/// Random writes to this many bytes stay in one core's cache.
const CACHED_BYTES: usize = 1 << 20;

/// Some consecutive parts, and their data until a thread takes it. Each task has its own cache lines.
#[repr(align(128))]
struct Task<S> {
    parts: Range<usize>,
    is_taken: AtomicBool,
    data: Mutex<Option<S>>,
}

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

/// The rows of a matrix, which are split between two columns. A row's columns are `step` elements apart, and
/// a row may end within its last step.
pub(crate) struct Rows<'a, T> {
    pub rows: Vec<&'a mut [T]>,
    pub step: usize,
}

impl<T: Send> Split for Rows<'_, T> {
    fn split(self, at: usize) -> (Self, Self) {
        let step = self.step;
        let halves = self.rows.into_iter().map(|row| row.split_at_mut(row.len().min(at * step)));
        let (front, back) = halves.unzip();
        (Self { rows: front, step }, Self { rows: back, step })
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

    /// Parts of `len` targets of `size` bytes, to which `moves` elements go at random. Each part must read all
    /// the indices to find its own moves. So there are several parts only where the writes would miss the cache.
    pub(crate) fn of_targets(len: usize, size: usize, moves: usize) -> Self {
        let most = if moves < LONG_GRAIN { 1 } else { rayon::current_num_threads() };
        let to_fit_cache = (len * size).div_ceil(CACHED_BYTES);
        Self::new(len, len.div_ceil(to_fit_cache.clamp(1, most)))
    }

    /// At most a few parts for each thread, each of at least `least_grain` indices. These parts depend on the
    /// number of threads, so they suit only work whose result is exact.
    pub(crate) fn for_threads(len: usize, least_grain: usize) -> Self {
        Self::new(
            len,
            len.div_ceil(PARTS_PER_THREAD * rayon::current_num_threads()).max(least_grain),
        )
    }

    /// Like `for_threads`, for `len` segments that have `elements` elements in all. A part has at least about
    /// `least_grain` of those elements.
    pub(crate) fn of_segments(len: usize, elements: usize, least_grain: usize) -> Self {
        Self::for_threads(len, len.div_ceil((elements / least_grain).max(1)))
    }

    pub(crate) fn count(self) -> usize {
        self.len.div_ceil(self.grain)
    }

    pub(crate) fn is_shared(self) -> bool {
        self.count() > 1
    }

    /// The number of the part that holds `index`.
    pub(crate) fn holding(self, index: usize) -> usize {
        index / self.grain
    }

    pub(crate) fn start_of(self, part: usize) -> usize {
        self.len.min(part.saturating_mul(self.grain))
    }

    /// Calls `work` with each part's indices, and with the elements of `data` at those indices.
    pub(crate) fn for_each<S: Split>(self, data: S, work: impl Fn(Range<usize>, S) + Sync) {
        self.for_each_from(|part| self.start_of(part), data, work);
    }

    /// Like `for_each`, on this thread alone. `work` may then have the other threads.
    pub(crate) fn for_each_in_turn<S: Split>(self, data: S, work: impl Fn(Range<usize>, S) + Sync) {
        self.run_in_turn(0..self.count(), &|part| self.start_of(part), data, &work);
    }

    /// Like `for_each`, but a part's data goes from `offset_of(part)` to the next part's offset. The offsets
    /// must start at 0, and not fall.
    pub(crate) fn for_each_from<S: Split>(
        self,
        offset_of: impl Fn(usize) -> usize + Sync,
        data: S,
        work: impl Fn(Range<usize>, S) + Sync,
    ) {
        self.run(&offset_of, data, &work);
    }

    /// Like `for_each_from`, but each part also gets its own one of `states`.
    pub(crate) fn for_each_with_state<State: Send, S: Split>(
        self,
        states: impl IntoIterator<Item = State>,
        (offset_of, data): (impl Fn(usize) -> usize + Sync, S),
        work: impl Fn(Range<usize>, &mut State, S) + Sync,
    ) {
        let states: Vec<Mutex<State>> = states.into_iter().map(Mutex::new).collect();
        self.for_each_from(offset_of, data, |indices, data| {
            let mut state = states[self.holding(indices.start)].lock();
            work(indices, &mut state, data);
        });
    }

    fn indices_of(self, part: usize) -> Range<usize> {
        self.start_of(part)..self.start_of(part + 1)
    }

    fn is_short(self, data_len: usize) -> bool {
        self.count() <= MOST_UNSHARED_PARTS
            && self.len.max(data_len) <= MOST_UNSHARED_PARTS * LONG_GRAIN
    }

    /// Each caller has closures of its own. A copy of this function for each caller would lengthen the build.
    #[inline(never)]
    fn run<S: Split>(
        self,
        offset_of: &(dyn Fn(usize) -> usize + Sync),
        data: S,
        work: &(dyn Fn(Range<usize>, S) + Sync),
    ) {
        if self.len == 0 {
            return;
        }
        let data_len = offset_of(self.count());
        let data = data.split(data_len).0;
        let crew = self.is_shared().then(Crew::hire).flatten();
        let stays_in_seat = || crew.is_none() && self.is_short(data_len) && Crew::has_this_thread();
        if !self.is_shared() || stays_in_seat() {
            self.run_in_turn(0..self.count(), offset_of, data, work);
        } else {
            self.share(crew, offset_of, data, work);
        }
    }

    fn run_in_turn<S: Split>(
        self,
        parts: Range<usize>,
        offset_of: &(dyn Fn(usize) -> usize + Sync),
        mut data: S,
        work: &(dyn Fn(Range<usize>, S) + Sync),
    ) {
        for part in parts {
            let own;
            (own, data) = data.split(offset_of(part + 1) - offset_of(part));
            work(self.indices_of(part), own);
        }
    }

    /// With no crew, rayon's threads take the seats.
    fn share<S: Split>(
        self,
        crew: Option<Crew>,
        offset_of: &(dyn Fn(usize) -> usize + Sync),
        data: S,
        work: &(dyn Fn(Range<usize>, S) + Sync),
    ) {
        let take_front = |data: &mut Option<S>, parts: &Range<usize>| {
            let front;
            (front, *data) = data.take().split(offset_of(parts.end) - offset_of(parts.start));
            front
        };
        let count = self.count();
        let threads = crew.as_ref().map_or_else(rayon::current_num_threads, Crew::size).min(count);
        let per_thread = (count / threads / LEAST_PARTS_PER_TASK).clamp(1, TASKS_PER_THREAD);
        let (task_count, mut rest) = (threads * per_thread, Some(data));
        let task_of = |number: usize| {
            let parts = number * count / task_count..(number + 1) * count / task_count;
            Task { data: take_front(&mut rest, &parts).into(), parts, is_taken: false.into() }
        };
        let tasks: Vec<Task<S>> = (0..task_count).map(task_of).collect();
        let untaken = AtomicUsize::new(task_count);
        run_in_seats(crew, threads, &|seat| {
            let (before, from_own) = tasks.split_at(seat * per_thread);
            let (own, after) = from_own.split_at(per_thread);
            // Other threads' tasks are taken from the end, which those threads reach last.
            let others = before.iter().rev().chain(after.iter().rev());
            for task in
                own.iter().chain(others).take_while(|_| untaken.load(Ordering::Relaxed) != 0)
            {
                if task.is_taken.load(Ordering::Relaxed)
                    || task.is_taken.swap(true, Ordering::Relaxed)
                {
                    continue;
                }
                untaken.fetch_sub(1, Ordering::Relaxed);
                let data = task.data.lock().take().expect("a task has its data");
                self.run_in_turn(task.parts.clone(), offset_of, data, work);
            }
        });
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

fn run_in_seats(crew: Option<Crew>, seats: usize, job: &(dyn Fn(usize) + Sync)) {
    match crew {
        Some(crew) => crew.run(seats, job),
        None => (0..seats).into_par_iter().with_max_len(1).for_each(job),
    }
}

/// Calls `work` with each task's number and the task. A thread makes one state by `start` for a group of
/// consecutive tasks. Returns the results in order.
pub(crate) fn map_with_state<T: Send, State, R: Send>(
    tasks: impl IntoIterator<Item = T>,
    start: impl Fn() -> State + Sync,
    work: impl Fn(&mut State, usize, T) -> R + Sync,
) -> Vec<R> {
    let mut slots: Vec<(Option<T>, Option<R>)> =
        tasks.into_iter().map(|task| (Some(task), None)).collect();
    let threads = rayon::current_num_threads();
    let groups_per_thread =
        (slots.len() / threads / TASKS_PER_STATE).clamp(1, TASKS_PER_THREAD * LEAST_PARTS_PER_TASK);
    let groups = Parts::new(slots.len(), slots.len().div_ceil(threads * groups_per_thread));
    groups.for_each(&mut slots[..], |numbers, slots| {
        let mut state = start();
        for (number, (task, result)) in numbers.zip(slots) {
            *result = task.take().map(|task| work(&mut state, number, task));
        }
    });
    slots.into_iter().filter_map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    #[test]
    fn short_work_within_a_part_stays_on_its_thread() {
        let are_on_one_thread = |_| {
            let (is_in_crew, own) = (Crew::has_this_thread(), thread::current().id());
            let mut threads =
                Parts::new(3 * LONG_GRAIN, LONG_GRAIN).results(&|_| thread::current().id());
            is_in_crew.then(|| threads.all(|thread| thread == own))
        };
        // Another test may have the crew.
        let attempts = std::iter::repeat_with(|| Parts::new(4, 1).results(&are_on_one_thread));
        assert!(attempts.flatten().flatten().take(8).all(|is_on_one_thread| is_on_one_thread));
        assert!(!Crew::has_this_thread());
    }
}
