//! Makes random calls on many threads and streams for a long time, and checks every result, byte for
//! byte, against the host back end's. It also checks that the memory in use stays level.

mod calls;
mod case;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use fastrand::Rng;
use rocprim::{Device, Error, Stream};
use rocprim_tests::harness;

use case::{Case, Outcome};

#[derive(Parser)]
struct Arguments {
    /// How many calls to check.
    #[arg(long, default_value_t = 100_000)]
    calls: u64,
    /// Each thread has a stream of its own, and shares one more with the others.
    #[arg(long, default_value_t = 16, value_parser = clap::value_parser!(u16).range(1..))]
    threads: u16,
    /// Lengths go up to 2 to this power.
    #[arg(long, default_value_t = 24, value_parser = clap::value_parser!(u32).range(..=28))]
    bits: u32,
    /// How often a case is called, on average, among others. Its answer is worked out once.
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    repeats: u32,
    /// Chooses each thread's cases and their order.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Makes every case this one, to replay a failure.
    #[arg(long, value_name = "SEED")]
    case: Option<u64>,
}

/// The memory in use is measured after each round.
const ROUNDS: u64 = 10;
/// A thread's calls go to this many cases at random, so that each meets the scratch that others left.
const OPEN_CASES: usize = 4;
/// The runtime keeps memory for each kernel that it loads, and a rare kernel may come late.
const RUNTIME_GROWTH: usize = 64 << 20;

struct Known {
    seed: u64,
    case: Case,
    expected: Outcome,
}

struct Soak {
    arguments: Arguments,
    device: Device,
    host: Stream,
    cases: AtomicU64,
    calls: AtomicU64,
    most_cached: AtomicUsize,
}

fn is_type_not_built(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(Error::TypeNotBuilt { .. }))
}

impl Soak {
    fn replay(&self, seed: u64) -> String {
        format!("replay it with --bits {} --case {seed}", self.arguments.bits)
    }

    fn check(&self, known: &Known) -> Result<()> {
        let compare = || {
            let (got, expected) = ((known.case.call)()?, &known.expected);
            if got != *expected {
                let at = got.iter().zip(expected).take_while(|(a, b)| a == b).count();
                bail!(
                    "byte {at} of {} differs from the host's {} bytes",
                    got.len(),
                    expected.len()
                );
            }
            Ok(())
        };
        compare()
            .with_context(|| format!("{}: {}", known.case.description, self.replay(known.seed)))
    }

    /// A new case, whose first call has been checked.
    fn open_case(&self, rng: &mut Rng, stream: &Stream) -> Result<Known> {
        loop {
            let (seed, bits) = (self.arguments.case.unwrap_or(rng.u64(..)), self.arguments.bits);
            let open = || -> Result<Known> {
                let expected = (Case::new(seed, bits, &self.host)?.call)()?;
                Ok(Known { seed, case: Case::new(seed, bits, stream)?, expected })
            };
            let known = open().with_context(|| self.replay(seed));
            match known.and_then(|known| self.check(&known).map(|()| known)) {
                Err(error) if is_type_not_built(&error) && self.arguments.case.is_none() => {}
                result => return result,
            }
        }
    }

    fn work(&self, mut rng: Rng, streams: [&Stream; 2], calls: u64) -> Result<()> {
        let mut open: Vec<Known> = Vec::new();
        for _ in 0..calls {
            if open.len() == OPEN_CASES && rng.u32(..self.arguments.repeats) == 0 {
                open.swap_remove(rng.usize(..OPEN_CASES));
            }
            if open.len() == OPEN_CASES {
                self.check(&open[rng.usize(..OPEN_CASES)])?;
            } else {
                let stream = streams[usize::from(rng.u8(..16) == 0)];
                open.push(self.open_case(&mut rng, stream)?);
                self.cases.fetch_add(1, Relaxed);
                self.most_cached.fetch_max(self.device.cached_bytes(), Relaxed);
            }
            self.calls.fetch_add(1, Relaxed);
        }
        Ok(())
    }

    /// The last of `streams` is the shared one.
    fn round(&self, rng: &mut Rng, streams: &[Stream]) -> Result<()> {
        let (shared, own) = streams.split_last().expect("there are streams");
        let calls = self.arguments.calls.div_ceil(ROUNDS * own.len() as u64);
        thread::scope(|scope| {
            let spawn = |stream| {
                let rng = rng.fork();
                // After a crash every thread fails, and the first to do so is the one to read.
                let print = |error: &anyhow::Error| eprintln!("soak: {error:#}");
                scope.spawn(move || self.work(rng, [stream, shared], calls).inspect_err(print))
            };
            let threads: Vec<_> = own.iter().map(spawn).collect();
            let passed = threads.into_iter().all(|thread| matches!(thread.join(), Ok(Ok(()))));
            ensure!(passed, "a call failed, with --seed {}", self.arguments.seed);
            Ok(())
        })
    }

    fn run(&self) -> Result<()> {
        let (start, mut rng) = (Instant::now(), Rng::with_seed(self.arguments.seed));
        let streams = (0..=self.arguments.threads).map(|_| self.device.stream());
        let streams = streams.collect::<rocprim::Result<Vec<_>>>()?;
        let mut first_in_use = None;
        for _ in 0..ROUNDS {
            self.round(&mut rng, &streams)?;
            streams.iter().try_for_each(Stream::trim)?;
            let in_use = self.device.memory()?.map_or(0, |memory| memory.total - memory.free);
            println!(
                "{} calls of {} cases are right after {:.0?}; at most {} MiB cached; {} MiB in use once trimmed",
                self.calls.load(Relaxed),
                self.cases.load(Relaxed),
                start.elapsed(),
                self.most_cached.swap(0, Relaxed) >> 20,
                in_use >> 20,
            );
            let level = *first_in_use.get_or_insert(in_use) + RUNTIME_GROWTH;
            ensure!(
                in_use <= level,
                "the memory in use has grown, or another program is using the GPU"
            );
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    let soak = Soak {
        arguments: Arguments::parse(),
        device: harness::device()?,
        host: Device::host().stream()?,
        cases: AtomicU64::new(0),
        calls: AtomicU64::new(0),
        most_cached: AtomicUsize::new(0),
    };
    println!("{}", soak.device);
    soak.run()
}
