//! The command processor: one thread that takes a packet from each queue in turn.
//!
//! The packets are those of HSA's architected queuing language (AQL), and two of AMD's own.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU16, AtomicU64, Ordering};
use std::time::Duration;
use std::{panic, thread};

use anyhow::{Result, anyhow, bail};

use super::kernels;
use super::signal::{self, Signal};
use crate::launch::Launch;
use crate::memory::global;
use crate::report;
use crate::schedule::Scheduler;
use crate::settings::SETTINGS;

/// Nothing tells the model of a new packet, so it looks this often.
const IDLE_PAUSE: Duration = Duration::from_micros(20);

const AQL_QUEUE: u32 = 2;
/// Where `amd_queue_t`, which a kernel may ask for, has its read index.
const READ_INDEX_OFFSET: u64 = 128;

/// A packet's first byte is its type, and its last word is the signal that it completes.
type Packet = [u64; 8];
const VENDOR_SPECIFIC: u8 = 0;
const INVALID: u8 = 1;
const KERNEL_DISPATCH: u8 = 2;
const BARRIER_AND: u8 = 3;
// The formats of AMD's packets, in the third byte.
const PM4: u8 = 1;
const BARRIER_VALUE: u8 = 2;

/// `hsakmt_model_queue_info`. The addresses are the GPU's.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct QueueInfo {
    pub ring: u64,
    write_index: u64,
    read_index: u64,
    doorbell: usize,
    ring_bytes: u32,
    kind: u32,
}

static QUEUES: Mutex<Vec<QueueInfo>> = Mutex::new(Vec::new());
/// Held while a packet is served, so that its queue is not destroyed meanwhile.
static SERVING: Mutex<()> = Mutex::new(());

pub fn add(queue: QueueInfo) {
    if queue.kind != AQL_QUEUE {
        crate::stop("the runtime made a queue for a copy engine, which the model lacks");
    }
    QUEUES.lock().unwrap().push(queue);
}

pub fn remove(ring: u64) {
    QUEUES.lock().unwrap().retain(|queue| queue.ring != ring);
    drop(SERVING.lock());
}

pub fn start_serving() {
    thread::spawn(|| {
        // The host would wait for ever for a thread that had died.
        let why = panic::catch_unwind(serve).unwrap_or_else(|_| anyhow!("the model has a bug"));
        crate::stop(why)
    });
}

/// Returns only with the fault that stops the program.
fn serve() -> anyhow::Error {
    let mut scheduler = Scheduler::new();
    loop {
        let mut is_idle = true;
        for position in 0.. {
            let _serving = SERVING.lock();
            let Some(queue) = QUEUES.lock().unwrap().get(position).copied() else { break };
            match serve_packet(&queue, &mut scheduler) {
                Ok(served) => is_idle &= !served,
                Err(fault) => return fault,
            }
        }
        if is_idle {
            thread::sleep(IDLE_PAUSE);
        }
    }
}

/// Whether the queue had a packet that could be completed.
fn serve_packet(queue: &QueueInfo, scheduler: &mut Scheduler) -> Result<bool> {
    // SAFETY: the queue is live, and the runtime accesses its indices atomically.
    let [read_index, write_index] = [queue.read_index, queue.write_index]
        .map(|address| unsafe { AtomicU64::from_ptr(global::pointer(address)) });
    let id = read_index.load(Ordering::Relaxed);
    let address = queue.ring + id * size_of::<Packet>() as u64 % u64::from(queue.ring_bytes);
    // SAFETY: that is in the ring, and the runtime writes a header atomically.
    let header = unsafe { AtomicU16::from_ptr(global::pointer(address)) };
    if id >= write_index.load(Ordering::Acquire) || header.load(Ordering::Acquire) as u8 == INVALID
    {
        return Ok(false);
    }
    // SAFETY: the runtime writes the header last, and then leaves the packet alone.
    let packet: Packet = unsafe { global::pointer::<Packet>(address).read() };
    // SAFETY: the runtime keeps a packet's signals until it is complete.
    let signal_in = |word: usize| unsafe { Signal::from_handle(packet[word]) };

    let start_time = signal::now();
    let [kind, _, format, ..] = packet[0].to_le_bytes();
    let is_complete = match (kind, format) {
        (KERNEL_DISPATCH, _) => {
            let launch = Launch::read(address, queue.read_index - READ_INDEX_OFFSET, id)?;
            dispatch(&launch, scheduler)?;
            true
        }
        (BARRIER_AND, _) => (1..=5).filter_map(signal_in).all(|signal| signal.value() == 0),
        (VENDOR_SPECIFIC, BARRIER_VALUE) => {
            signal_in(1).is_none_or(|signal| meets_condition(signal, &packet))
        }
        // ROCr sends these to flush caches.
        (VENDOR_SPECIFIC, PM4) => true,
        _ => bail!("the model lacks the packet of type {kind} and format {format}"),
    };
    if is_complete {
        header.store(INVALID.into(), Ordering::Release);
        read_index.store(id + 1, Ordering::Release);
        if let Some(completion) = signal_in(7) {
            completion.complete(start_time);
        }
    }
    Ok(is_complete)
}

/// The test of `hsa_amd_barrier_value_packet_t`.
fn meets_condition(signal: &Signal, packet: &Packet) -> bool {
    let [_, _, wanted, mask, condition, ..] = *packet;
    let (value, wanted) = (signal.value() & mask as i64, wanted as i64);
    match condition as u32 {
        0 => value == wanted,
        1 => value != wanted,
        2 => value < wanted,
        _ => value >= wanted,
    }
}

fn dispatch(launch: &Launch, scheduler: &mut Scheduler) -> Result<()> {
    let name = || kernels::name(launch.packet.kernel);
    let work = scheduler.run(launch).map_err(|fault| {
        let seed = SETTINGS.seed.map(|seed| format!("\n  with MODEL_SEED={seed}"));
        anyhow!("{fault:#}\n  in the kernel {}{}", name(), seed.unwrap_or_default())
    })?;
    SETTINGS.report.as_ref().map_or(Ok(()), |path| report::append(path, &name(), &work))
}
