//! Random sequences of calls, moves and drops, each buffer beside a vector that says what it holds.

use std::sync::Mutex;
use std::thread;

use anyhow::{Result, bail};
use fastrand::Rng;
use rayon::prelude::*;
use rocprim::op::Sum;
use rocprim::{Compare, DeviceVec, Error, Method, Segments, Stream};
use rocprim_tests::harness::{self, Suite, Test, needs};

pub fn register(suite: &mut Suite) {
    suite.add_for::<u32, _>(one_thread_agrees_with_the_model);
    suite.add_for::<u32, _>(sequences_run_inside_rayon);
    suite.add_for::<u32, _>(eight_threads_agree);
    suite.add_apart(eight_threads_give_their_memory_back, &[], 1);
}

struct Pair {
    buffer: DeviceVec<u32>,
    model: Vec<u32>,
}

/// What the threads share.
struct World {
    streams: Vec<Stream>,
    /// Buffers on their way from one thread to another.
    exchange: Mutex<Vec<Pair>>,
    /// Lengths are below 2 to this power, and mostly far below.
    length_bits: u32,
}

const METHODS: [Method; 5] =
    [Method::Auto, Method::Radix, Method::Merge, Method::Network, Method::Select];

impl Pair {
    fn check(&self) -> Result<()> {
        assert!(self.buffer.to_vec()? == self.model, "a buffer of {} differs", self.model.len());
        Ok(())
    }

    /// One call on the buffer, most of which do not wait.
    fn change(&mut self, rng: &mut Rng) -> Result<()> {
        let Self { buffer, model } = self;
        let (stream, len) = (buffer.stream().clone(), model.len());
        let mut cuts = [(); 4].map(|()| rng.usize(..=len));
        cuts.sort_unstable();
        let (part, sort) =
            (cuts[0]..cuts[3], stream.sort().method(METHODS[rng.usize(..METHODS.len())]));
        match rng.u8(..11) {
            0 => {
                sort.keys(buffer.slice_mut(part.clone()))?;
                model[part].sort_unstable();
            }
            1 => {
                sort.descending().within(&Segments::from_offsets(&stream, &cuts)?).keys(buffer)?;
                cuts.windows(2)
                    .for_each(|at| model[at[0]..at[1]].sort_unstable_by(|a, b| b.cmp(a)));
            }
            2 => {
                stream.scan(Sum).inclusive_in_place(buffer)?;
                (1..len).for_each(|i| model[i] = model[i].wrapping_add(model[i - 1]));
            }
            3 => {
                let k = rng.usize(..=len.min(40));
                let mut order: Vec<u32> = (0..len as u32).collect();
                order.sort_by_key(|&i| model[i as usize]);
                (*buffer, *model) = (sort.top(k, &*buffer)?.1, order[..k].to_vec());
            }
            4 => {
                let least = rng.u32(..1 << 30);
                *buffer = stream.select_where(&*buffer, Compare::Greater, least).run(&*buffer)?;
                model.retain(|&x| x > least);
            }
            5 => {
                *buffer = stream.unique(&*buffer)?;
                model.dedup();
            }
            6 => {
                stream.reverse_in_place(buffer.slice_mut(part.clone()))?;
                model[part].reverse();
            }
            7 => {
                let value = rng.u32(..);
                buffer.slice_mut(cuts[1]..cuts[2]).fill(value)?;
                model[cuts[1]..cuts[2]].fill(value);
            }
            8 => *buffer = buffer.to_device_vec()?,
            9 => assert_eq!(
                stream.sum(&*buffer)?,
                model.iter().fold(0u32, |sum, &x| sum.wrapping_add(x))
            ),
            _ => {
                let refused = sort.pairs(buffer, &mut stream.zeros::<u8>(len + 1)?);
                assert!(matches!(refused, Err(Error::LengthMismatch { .. })), "{refused:?}");
            }
        }
        Ok(())
    }
}

impl World {
    fn new(t: &Test) -> Result<Self> {
        let streams = vec![t.stream.clone(), t.device().stream()?];
        Ok(Self { streams, exchange: Mutex::default(), length_bits: t.scaled(10, 14, 17) })
    }

    fn run(&self, seed: u64, steps: usize) -> Result<()> {
        let (mut rng, mut held) = (Rng::with_seed(seed ^ harness::seed()), Vec::<Pair>::new());
        let mut own = self.streams[0].device().stream()?;
        for _ in 0..steps {
            let stream = self.streams.get(rng.usize(..=self.streams.len())).unwrap_or(&own);
            if held.len() < 4 {
                let bits = rng.u32(..=self.length_bits);
                let model: Vec<u32> = (0..rng.usize(..1 << bits)).map(|_| rng.u32(..)).collect();
                held.push(Pair { buffer: stream.upload(&model)?, model });
                continue;
            }
            let mut pair = held.swap_remove(rng.usize(..held.len()));
            match rng.u8(..100) {
                0..55 => pair.change(&mut rng)?,
                55..72 => pair.buffer = pair.buffer.into_stream(stream)?,
                72..82 => {
                    let mut exchange = self.exchange.lock().expect("no thread panics");
                    exchange.insert(0, pair);
                    pair = if exchange.len() > 3 {
                        exchange.pop().expect("not empty")
                    } else {
                        continue;
                    };
                }
                // With its work still queued.
                82..85 => continue,
                85..98 => {
                    pair.check()?;
                    continue;
                }
                98 => stream.trim()?,
                _ => own = own.device().stream()?,
            }
            held.push(pair);
        }
        held.iter().try_for_each(Pair::check)
    }

    fn finish(self) -> Result<()> {
        self.exchange.into_inner().expect("no thread panics").iter().try_for_each(Pair::check)
    }
}

fn one_thread_agrees_with_the_model(t: &mut Test) -> Result<()> {
    let world = World::new(t)?;
    (0..t.scaled(3, 20, 20)).try_for_each(|seed| world.run(seed, 200))?;
    world.finish()
}

fn sequences_run_inside_rayon(t: &mut Test) -> Result<()> {
    let (world, steps) = (World::new(t)?, t.scaled(30, 200, 200));
    (100..116).into_par_iter().try_for_each(|seed| world.run(seed, steps))?;
    world.finish()
}

fn run_on_eight_threads(t: &Test, steps: usize) -> Result<()> {
    let world = World::new(t)?;
    thread::scope(|scope| {
        let world = &world;
        let threads: Vec<_> =
            (0..8).map(|i| scope.spawn(move || world.run(steps as u64 + i, steps))).collect();
        threads.into_iter().try_for_each(|thread| thread.join().expect("it does not panic"))
    })?;
    world.finish()
}

fn eight_threads_agree(t: &mut Test) -> Result<()> {
    run_on_eight_threads(t, t.scaled(20, 500, 1500))
}

/// On a card, each round makes 100,000 calls.
fn eight_threads_give_their_memory_back() -> Result<()> {
    let round = |simulated_steps, card_steps| -> Result<()> {
        let t = harness::test()?;
        needs(t.is_alone(), "a GPU to itself: on a card, ROCPRIM_TEST_ALONE")
            .and(t.needs::<u32>())?;
        run_on_eight_threads(&t, t.scaled(simulated_steps, 0, card_steps))
    };
    round(10, 1000)?;
    // The runtime keeps memory for each kernel and queue that it first uses. A leak grows in every round.
    let mut seen = Vec::new();
    for _ in 0..5 {
        let before = harness::device()?.memory()?;
        round(60, 12_500)?;
        if harness::device()?.memory()? == before {
            return Ok(());
        }
        seen.push(before);
    }
    bail!("the free memory changed in every round: {seen:?}")
}
