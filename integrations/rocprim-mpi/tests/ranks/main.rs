//! The tests, which every rank runs in the same order. With the argument `huge`, a piece is past 2³¹ bytes. With
//! `single`, MPI is started for one thread.

mod faults;

use std::env;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};

use mpi::raw::{AsRaw, FromRaw};
use mpi::topology::{Color, InterCommunicator, SimpleCommunicator};
use mpi::traits::{Communicator, CommunicatorCollectives, Root};
use rocprim::{Device, SliceSorter};
use rocprim_mpi::{Error, MpiSorter};

/// Its key, its first rank, and its first position there.
type Record = [u32; 3];

struct Test {
    world: SimpleCommunicator,
    rank: usize,
    last_rank: usize,
    sorter: SliceSorter<'static>,
}

impl Test {
    /// Every rank's share, which each can make for itself.
    fn shares(&self, len_of: impl Fn(usize) -> usize, keys: u32) -> Vec<Vec<Record>> {
        let share = |rank: usize| {
            let mut rng = fastrand::Rng::with_seed(rank as u64);
            let mut key = move || rng.u32(..keys).wrapping_mul(0x9E37_79B9);
            (0..len_of(rank) as u32).map(|i| [key(), rank as u32, i]).collect()
        };
        (0..=self.last_rank).map(share).collect()
    }

    fn own_part<'a, T>(&self, all: &'a [T], shares: &[Vec<Record>]) -> &'a [T] {
        let before = shares[..self.rank].iter().map(Vec::len).sum();
        &all[before..][..shares[self.rank].len()]
    }

    fn mpi_sorter(&self) -> MpiSorter<'_, SimpleCommunicator> {
        MpiSorter::new(&self.world, self.sorter.clone())
    }

    fn check(&self, sorter: MpiSorter<'_, SimpleCommunicator>, shares: &[Vec<Record>]) {
        let (mut own, mut all) = (shares[self.rank].clone(), shares.concat());
        sorter.sort_by_key(&mut own, |record| record[0]).unwrap();
        all.sort_by_key(|record| record[0]);
        assert!(own == self.own_part(&all, shares));
    }

    /// The shares are of one length.
    fn assert_none_lost(&self, own: &[Record], shares: &[Vec<Record>]) {
        let mut all = shares.concat();
        self.world.all_gather_into(own.as_flattened(), all.as_flattened_mut());
        all.sort_by_key(|record| (record[1], record[2]));
        assert!(all == shares.concat());
    }
}

fn even_uneven_and_empty_ranks_sort_stably(t: &Test) {
    let lens: [&dyn Fn(usize) -> usize; 5] = [
        &|_| 1000,
        &|rank| [3, 2 * SliceSorter::SHORT, 1, 700][rank % 4],
        &|rank| rank % 2 * 500,
        &|rank| (rank + 1) % 2 * 500,
        &|_| 0,
    ];
    for len_of in lens {
        for keys in [1, 5, u32::MAX] {
            t.check(t.mpi_sorter(), &t.shares(len_of, keys));
        }
    }
}

fn floats_take_the_sorters_order(t: &Test) {
    let shares = t.shares(|rank| 300 + rank, u32::MAX);
    let specials = [0.0, -0.0, f32::NAN, -f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1.5, -1.5];
    let floats = |records: &[Record]| -> Vec<f32> {
        records.iter().map(|record| specials[record[0] as usize % 8]).collect()
    };
    let mut own = floats(&shares[t.rank]);
    MpiSorter::new(&t.world, t.sorter.clone().descending().nans_last()).sort(&mut own).unwrap();
    let mut all = floats(&shares.concat());
    all.sort_by(|a, b| b.partial_cmp(a).unwrap_or(a.is_nan().cmp(&b.is_nan())));
    assert_eq!(
        bytemuck::cast_slice::<_, u32>(&own),
        bytemuck::cast_slice(t.own_part(&all, &shares))
    );
}

fn a_long_piece_is_split_into_messages(t: &Test) {
    t.check(t.mpi_sorter().message_limit(1001), &t.shares(|rank| 2000 * rank + 9, u32::MAX));
    for limit in [0, 1 << 31] {
        let error = t.mpi_sorter().message_limit(limit).sort(&mut [1u32]).unwrap_err();
        assert!(error.to_string().contains("`message_limit` is"), "{error}");
    }
}

fn an_error_on_one_rank_is_one_on_all(t: &Test) {
    let fails = t.rank == t.last_rank;
    let sorter = if fails { SliceSorter::new(&[]) } else { t.sorter.clone() };
    let error = MpiSorter::new(&t.world, sorter).sort(&mut [2u32, 1]).unwrap_err();
    assert!(error.to_string().contains("at least one device"), "{error}");
    match error {
        Error::OtherRank { rank, .. } => assert!(!fails && rank as usize == t.last_rank),
        error => assert!(fails && matches!(error, Error::Local(_))),
    }
}

/// In the first sort, in the search and in the last sort.
fn a_panic_at_any_step_stops_all_and_loses_nothing(t: &Test) {
    let (shares, calls) = (t.shares(|_| 50, 20), AtomicUsize::new(0));
    let is_first = t.rank == 0;
    let sort = |own: &mut [Record], failing_call| {
        calls.store(0, Ordering::Relaxed);
        t.mpi_sorter().sort_by_key(own, |record| {
            if is_first && calls.fetch_add(1, Ordering::Relaxed) == failing_call {
                std::panic::resume_unwind(Box::new("no key"));
            }
            record[0]
        })
    };
    sort(&mut shares[t.rank].clone(), usize::MAX).unwrap();
    let last_call = calls.load(Ordering::Relaxed).saturating_sub(1);
    for tenths in 0..=10 {
        let mut own = shares[t.rank].clone();
        match catch_unwind(AssertUnwindSafe(|| sort(&mut own, last_call * tenths / 10))) {
            Ok(result) => {
                assert_eq!(result.unwrap_err().to_string(), "rank 0 failed: a closure panicked")
            }
            Err(_) => assert!(is_first),
        }
        t.assert_none_lost(&own, &shares);
    }
}

/// The pieces are too long for MPI to send before their receives have started.
fn a_failure_of_any_mpi_call_is_an_error_and_loses_nothing(t: &Test) {
    let shares = t.shares(|_| 6000, u32::MAX);
    let sort = |own: &mut [Record]| t.mpi_sorter().sort_by_key(own, |record| record[0] as u8);
    let (_, mut call_count) =
        faults::with_failing_call(usize::MAX, || sort(&mut shares[t.rank].clone()));
    t.world.process_at_rank(0).broadcast_into(&mut call_count);
    for call in 0..call_count {
        let mut own = shares[t.rank].clone();
        let failing_call = if t.rank == 0 { call } else { usize::MAX };
        match faults::with_failing_call(failing_call, || sort(&mut own)).0 {
            Err(Error::Mpi { .. }) => assert_eq!(t.rank, 0),
            Err(Error::OtherRank { rank: 0, why, .. }) => assert!(why.starts_with("MPI_"), "{why}"),
            // Only the last agreement has no other after it, by which its failure could be told.
            other => {
                assert!(other.is_ok() && t.rank != 0 && call + 1 == call_count, "{call}: {other:?}")
            }
        }
        t.assert_none_lost(&own, &shares);
    }
}

fn an_inter_communicator_is_refused(t: &Test) {
    let side = t.rank as i32 % 2;
    let own_side = t.world.split_by_color(Color::with_value(side)).unwrap();
    // SAFETY: the handles are live, and the new one is ours.
    let between_sides = unsafe {
        let mut handle = mpi::ffi::RSMPI_COMM_NULL;
        mpi::ffi::MPI_Intercomm_create(
            own_side.as_raw(),
            0,
            t.world.as_raw(),
            1 - side,
            0,
            &mut handle,
        );
        InterCommunicator::from_raw(handle)
    };
    let error = MpiSorter::new(&between_sides, t.sorter.clone()).sort(&mut [2u32, 1]).unwrap_err();
    assert!(error.to_string().contains("inter-communicator"), "{error}");
}

fn ranks_that_make_different_calls_are_refused(t: &Test) {
    let is_odd_one = t.rank == 1;
    let order = if is_odd_one { t.sorter.clone().descending() } else { t.sorter.clone() };
    let descending = t.sorter.clone().descending();
    let nans = if is_odd_one { descending.nans_last() } else { descending };
    let results = [
        MpiSorter::new(&t.world, nans).sort(&mut [1f32]),
        if is_odd_one {
            t.mpi_sorter().sort(&mut [rocprim::f16::ONE])
        } else {
            t.mpi_sorter().sort(&mut [rocprim::bf16::ONE])
        },
        MpiSorter::new(&t.world, order).sort(&mut [1u32]),
        if is_odd_one {
            t.mpi_sorter().sort(&mut [1u64])
        } else {
            t.mpi_sorter().sort(&mut [1u32])
        },
        if is_odd_one {
            t.mpi_sorter().sort(&mut [1f32])
        } else {
            t.mpi_sorter().sort(&mut [1u32])
        },
        t.mpi_sorter().message_limit(1 + t.rank).sort(&mut [1u32]),
    ];
    for result in results {
        assert_eq!(matches!(result, Err(Error::Mismatch(_))), t.last_rank > 0, "{result:?}");
    }
}

fn an_mpi_with_no_threads_is_refused(t: &Test) {
    let error = t.mpi_sorter().sort(&mut [2u32, 1]).unwrap_err();
    assert!(error.to_string().contains("Funneled"), "{error}");
}

/// The first two ranks swap all that they have.
fn a_piece_past_mpis_counts_arrives_whole(t: &Test) {
    let len = if t.rank < 2 { (1 << 28) + 1000 } else { 0 };
    let from = |rank: usize| (rank * len) as u64..((rank + 1) * len) as u64;
    let mut own: Vec<u64> = from(t.rank ^ 1).collect();
    t.mpi_sorter().sort(&mut own).unwrap();
    assert!(own.into_iter().eq(from(t.rank)));
}

fn main() -> anyhow::Result<()> {
    let is_single_threaded = env::args().any(|argument| argument == "single");
    let threading =
        if is_single_threaded { mpi::Threading::Single } else { mpi::Threading::Funneled };
    let (universe, _) = mpi::initialize_with_threading(threading).unwrap();
    let world = universe.world();
    let is_gpu = cfg!(any(feature = "rocm", feature = "cuda"));
    let device = if is_gpu { Device::gpu(0)? } else { Device::host() };
    let (rank, last_rank) = (world.rank() as usize, world.size() as usize - 1);
    let test = Test { world, rank, last_rank, sorter: SliceSorter::new(&[device]) };

    let run = |name: &str, body: &dyn Fn(&Test)| {
        // A rank that failed alone would wait for the others in `MPI_Finalize`.
        if catch_unwind(AssertUnwindSafe(|| body(&test))).is_err() {
            test.world.abort(1);
        }
        test.world.barrier();
        if rank == 0 {
            println!("test {name}, on {} ranks ... ok", last_rank + 1);
        }
    };
    macro_rules! run {
        ($($body:ident),*) => { $(run(stringify!($body), &$body);)* };
    }
    if is_single_threaded {
        run!(an_mpi_with_no_threads_is_refused);
        return Ok(());
    }
    if env::args().any(|argument| argument == "huge") {
        anyhow::ensure!(last_rank > 0, "`huge` needs two ranks");
        run!(a_piece_past_mpis_counts_arrives_whole);
        return Ok(());
    }
    run!(
        even_uneven_and_empty_ranks_sort_stably,
        floats_take_the_sorters_order,
        a_long_piece_is_split_into_messages,
        an_error_on_one_rank_is_one_on_all,
        a_panic_at_any_step_stops_all_and_loses_nothing,
        a_failure_of_any_mpi_call_is_an_error_and_loses_nothing,
        ranks_that_make_different_calls_are_refused
    );
    if last_rank > 0 {
        run!(an_inter_communicator_is_refused);
    } else {
        println!("test an_inter_communicator_is_refused, on 1 rank ... ignored");
    }
    Ok(())
}
