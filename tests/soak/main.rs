//! Makes random calls on many threads and streams for a long time, and checks every result against
//! the host back end's. It also checks that the memory in use stays level.

mod calls;
mod case;
mod checksum;
mod closures;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use fastrand::Rng;
use rocprim::{Device, Error, Stream};
use rocprim_tests::harness;

use case::{Call, Case};
use checksum::Checksum;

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
    #[arg(long, default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..))]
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

struct OpenCase {
    /// What it is, and how to replay it.
    label: String,
    call: Call,
    checksum: Checksum,
}

impl OpenCase {
    fn call(&mut self) -> Result<()> {
        let added =
            (self.call)().map_err(Into::into).and_then(|outputs| self.checksum.add(outputs));
        added.with_context(|| self.label.clone())
    }

    fn verify(&self) -> Result<()> {
        self.checksum.verify().with_context(|| self.label.clone())
    }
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
    /// A new case, whose first call has been verified.
    fn open_case(&self, rng: &mut Rng, stream: &Stream) -> Result<OpenCase> {
        loop {
            let (seed, bits) = (self.arguments.case.unwrap_or(rng.u64(..)), self.arguments.bits);
            let replay = format!("replay it with --bits {bits} --case {seed}");
            let open = || -> Result<OpenCase> {
                let checksum = Checksum::new(stream, (Case::new(seed, bits, &self.host)?.call)()?)?;
                let Case { description, call } = Case::new(seed, bits, stream)?;
                Ok(OpenCase { label: format!("{description}: {replay}"), call, checksum })
            };
            let verified = open().context(replay.clone()).and_then(|mut case| {
                case.call()?;
                case.verify()?;
                Ok(case)
            });
            match verified {
                Err(error) if is_type_not_built(&error) && self.arguments.case.is_none() => {}
                result => return result,
            }
        }
    }

    /// Makes calls until all the threads together have made `end`.
    fn work(&self, mut rng: Rng, streams: [&Stream; 2], end: u64) -> Result<()> {
        let claim = |made: u64| (made < end).then_some(made + 1);
        let mut open: Vec<OpenCase> = Vec::new();
        while self.calls.fetch_update(Relaxed, Relaxed, claim).is_ok() {
            if open.len() == OPEN_CASES && rng.u32(..self.arguments.repeats) == 0 {
                open.swap_remove(rng.usize(..OPEN_CASES)).verify()?;
            }
            if open.len() == OPEN_CASES {
                open[rng.usize(..OPEN_CASES)].call()?;
            } else {
                let stream = streams[usize::from(rng.u8(..16) == 0)];
                open.push(self.open_case(&mut rng, stream)?);
                self.cases.fetch_add(1, Relaxed);
                self.most_cached.fetch_max(self.device.cached_bytes(), Relaxed);
            }
        }
        open.iter().try_for_each(OpenCase::verify)
    }

    /// The last of `streams` is the shared one.
    fn round(&self, rng: &mut Rng, streams: &[Stream]) -> Result<()> {
        let (shared, own) = streams.split_last().expect("there are streams");
        let end = self.calls.load(Relaxed) + self.arguments.calls.div_ceil(ROUNDS);
        thread::scope(|scope| {
            let spawn = |stream| {
                let rng = rng.fork();
                // After a crash every thread fails, and the first to do so is the one to read.
                let print = |error: &anyhow::Error| eprintln!("soak: {error:#}");
                scope.spawn(move || self.work(rng, [stream, shared], end).inspect_err(print))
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
    // SAFETY: there is no other thread yet.
    unsafe { harness::ignore_users_files_unless_asked() };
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
