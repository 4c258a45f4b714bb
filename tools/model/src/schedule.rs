//! Runs a launch, by giving its waves turns.
//!
//! Without a seed, workgroups run one after another, and the waves of each in order from barrier to
//! barrier. With a seed, several workgroups are resident, and each turn goes to a random wave for a
//! random time. Either way workgroups start in order, as on hardware: look-back scans rely on that.

use anyhow::{Context, Result};
use fastrand::Rng;

use crate::decode::program::{Program, Programs};
use crate::launch::Launch;
use crate::memory::Memories;
use crate::memory::global::GlobalMemory;
use crate::memory::lds::Lds;
use crate::memory::races::Races;
use crate::report::Work;
use crate::settings::SETTINGS;
use crate::wave::{Status, Wave};

/// How many workgroups a shuffled launch interleaves.
const RESIDENT_WORKGROUPS: usize = 16;
/// A turn ends after at most 2 to this power instructions, since a wave may be waiting for another.
const LONGEST_TURN_LOG2: u32 = 12;

#[derive(Default)]
struct Workgroup {
    id: [u32; 3],
    /// Its position in the order in which they start.
    number: u32,
    waves: Vec<Wave>,
    lds: Lds,
    /// The wave whose turn is next, unless the order is shuffled.
    next: usize,
}

impl Workgroup {
    /// The first wave from `start`, going round, that is not waiting or done.
    fn runnable_from(&mut self, start: usize) -> Option<usize> {
        let count = self.waves.len();
        let mut order = (start..start + count).map(|index| index % count);
        order.find(|&index| self.waves[index].status == Status::Running)
    }

    /// A barrier opens once every wave has reached it or has ended.
    fn open_barrier(&mut self) {
        if self.waves.iter().any(|wave| wave.status == Status::Running) {
            return;
        }
        self.lds.pass_barrier();
        for wave in self.waves.iter_mut().filter(|wave| wave.status == Status::AtBarrier) {
            wave.status = Status::Running;
        }
    }
}

pub struct Scheduler {
    programs: Programs,
    /// Chooses the order, if it is shuffled.
    shuffle: Option<Rng>,
    noise: Rng,
    idle_waves: Vec<Wave>,
    idle_workgroups: Vec<Workgroup>,
}

impl Scheduler {
    pub fn new() -> Self {
        Self {
            programs: Programs::default(),
            shuffle: SETTINGS.seed.map(Rng::with_seed),
            noise: Rng::with_seed(SETTINGS.seed.unwrap_or_default()),
            idle_waves: Vec::new(),
            idle_workgroups: Vec::new(),
        }
    }

    pub fn run(&mut self, launch: &Launch) -> Result<Work> {
        let capacity = if self.shuffle.is_some() { RESIDENT_WORKGROUPS } else { 1 };
        let mut global = GlobalMemory::new(SETTINGS.checks_global_races.then(Races::default));
        let mut work = Work::default();
        let mut waiting = launch.workgroups();
        let mut resident = Vec::new();
        let program = self.programs.holding(launch.entry())?;
        let program = &mut *program.borrow_mut();
        loop {
            for id in waiting.by_ref().take(capacity - resident.len()) {
                resident
                    .push(Workgroup { number: work.workgroups as u32, ..self.start(launch, id) });
                work.workgroups += 1;
            }
            if resident.is_empty() {
                break;
            }
            let position = self.random_below(resident.len()).unwrap_or(0);
            let group = &mut resident[position];
            let start = self.random_below(group.waves.len()).unwrap_or(group.next);
            let Some(index) = group.runnable_from(start) else {
                self.retire(resident.swap_remove(position));
                continue;
            };
            global.workgroup = group.number;
            let memories = &mut Memories { global: &mut global, lds: &mut group.lds };
            take_turn(&mut group.waves[index], memories, program, self.turn_length(), &mut work)
                .with_context(|| format!("workgroup {:?}, wave {index}", group.id))?;
            group.next = index + 1;
            group.open_barrier();
        }
        work.global_bytes_read = global.bytes_read;
        work.global_bytes_written = global.bytes_written;
        Ok(work)
    }

    /// `None` unless the order is shuffled.
    fn random_below(&mut self, end: usize) -> Option<usize> {
        self.shuffle.as_mut().map(|rng| rng.usize(..end))
    }

    /// Random lengths are spread over every scale, so that some waves get far ahead of others.
    fn turn_length(&mut self) -> u32 {
        1 << self.shuffle.as_mut().map_or(LONGEST_TURN_LOG2, |rng| rng.u32(..=LONGEST_TURN_LOG2))
    }

    fn start(&mut self, launch: &Launch, id: [u32; 3]) -> Workgroup {
        let mut group = self.idle_workgroups.pop().unwrap_or_default();
        group.id = id;
        group.next = 0;
        group.lds.reset(launch.packet.lds_bytes as usize, launch.allowance, &mut self.noise);
        for index in 0..launch.waves(id) {
            let mut wave = self.idle_waves.pop().unwrap_or_else(|| Wave::new(&mut self.noise));
            launch.start(&mut wave, id, index, &mut self.noise);
            group.waves.push(wave);
        }
        group
    }

    fn retire(&mut self, mut group: Workgroup) {
        self.idle_waves.append(&mut group.waves);
        self.idle_workgroups.push(group);
    }
}

/// Runs a wave until it waits, sleeps or ends, or for `length` instructions.
fn take_turn(
    wave: &mut Wave,
    memories: &mut Memories<'_>,
    program: &mut Program,
    length: u32,
    work: &mut Work,
) -> Result<()> {
    for _ in 0..length {
        let instruction = program.instruction_at(wave.pc)?;
        wave.pc += instruction.size;
        work.instructions[instruction.kind as usize] += 1;
        (instruction.operation)(wave, memories)
            .with_context(|| format!("`{}`", instruction.text))?;
        if wave.status != Status::Running {
            break;
        }
    }
    if wave.status == Status::Sleeping {
        wave.status = Status::Running;
    }
    Ok(())
}
