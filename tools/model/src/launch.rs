//! A launch's shape, and the state in which its waves start.
//!
//! The layouts are those of HSA's dispatch packet, and of "Kernel Descriptor" and "Initial Kernel
//! Execution State" in LLVM's guide to the AMDGPU back end.

use std::array;

use anyhow::Result;
use fastrand::Rng;

use crate::memory::lds::Allowance;
use crate::memory::{PRIVATE_BUFFER, global};
use crate::runtime::kernels;
use crate::settings::{Generation, SETTINGS};
use crate::wave::{EXEC, Status, TTMP, Wave, lanes};

#[derive(Clone, Copy)]
#[repr(C)]
pub struct DispatchPacket {
    header: u16,
    setup: u16,
    workgroup_size: [u16; 3],
    reserved: u16,
    /// In work-items, and not always a multiple of the workgroup's size.
    grid_size: [u32; 3],
    private_bytes: u32,
    pub lds_bytes: u32,
    /// The address of the kernel's descriptor.
    pub kernel: u64,
    arguments: u64,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Descriptor {
    sizes: [u32; 4],
    entry_offset: i64,
    reserved: [u32; 5],
    rsrc3: u32,
    rsrc1: u32,
    rsrc2: u32,
    properties: u16,
}

// Fields of `rsrc2`.
const USER_SGPR_COUNT_SHIFT: u32 = 1;
const USER_SGPR_COUNT_MASK: u32 = 31;
const WORKGROUP_ID_X_BIT: usize = 7;
// A bit of `properties`.
const WAVE32_BIT: u16 = 10;
// Where gfx12 puts the wave's index in `ttmp8`.
const WAVE_INDEX_SHIFT: u32 = 25;
// `v0` holds a work-item's x, y and z, in this many bits each.
const WORK_ITEM_ID_BITS: u32 = 10;

pub struct Launch {
    pub packet: DispatchPacket,
    pub allowance: Option<Allowance>,
    descriptor: Descriptor,
    /// The registers from `s0`, which are the same in every wave.
    user_sgprs: Vec<u32>,
}

impl Launch {
    /// Reads packet number `id` of the queue at `queue`.
    pub fn read(packet_address: u64, queue: u64, id: u64) -> Result<Self> {
        let packet: DispatchPacket = read(packet_address)?;
        let descriptor: Descriptor = read(packet.kernel)?;
        // Each bit of `properties` asks for some registers. The zeros give the place of private memory, which the
        // model does not need.
        let pair = |value: u64| [value as u32, (value >> 32) as u32];
        let on_offer: [&[u32]; _] = [
            &PRIVATE_BUFFER,
            &pair(packet_address),
            &pair(queue),
            &pair(packet.arguments),
            &pair(id),
            &[0, 0],
            &[packet.private_bytes],
        ];
        let mut user_sgprs = Vec::new();
        for (bit, registers) in on_offer.into_iter().enumerate() {
            if descriptor.properties >> bit & 1 == 1 {
                user_sgprs.extend(registers);
            }
        }
        Ok(Self { packet, allowance: allowance_for(packet.kernel), descriptor, user_sgprs })
    }

    pub fn entry(&self) -> u64 {
        self.packet.kernel.wrapping_add_signed(self.descriptor.entry_offset)
    }

    fn wave_width(&self) -> usize {
        if self.descriptor.properties >> WAVE32_BIT & 1 == 1 { 32 } else { 64 }
    }

    /// Each workgroup's coordinates, in the order in which hardware starts them.
    pub fn workgroups(&self) -> impl Iterator<Item = [u32; 3]> + use<> {
        let DispatchPacket { grid_size, workgroup_size, .. } = self.packet;
        let [nx, ny, nz] =
            array::from_fn(|axis| grid_size[axis].div_ceil(workgroup_size[axis].into()));
        (0..nz).flat_map(move |z| (0..ny).flat_map(move |y| (0..nx).map(move |x| [x, y, z])))
    }

    /// The last workgroup along an axis may be smaller than the others.
    fn shape(&self, workgroup: [u32; 3]) -> [u32; 3] {
        array::from_fn(|axis| {
            let size = u32::from(self.packet.workgroup_size[axis]);
            size.min(self.packet.grid_size[axis] - workgroup[axis] * size)
        })
    }

    fn work_items(&self, workgroup: [u32; 3]) -> usize {
        self.shape(workgroup).iter().product::<u32>() as usize
    }

    pub fn waves(&self, workgroup: [u32; 3]) -> usize {
        self.work_items(workgroup).div_ceil(self.wave_width())
    }

    /// Makes `wave` the one with that index in `workgroup`. Its other registers keep their junk.
    pub fn start(&self, wave: &mut Wave, workgroup: [u32; 3], index: usize, noise: &mut Rng) {
        wave.width = self.wave_width();
        wave.index = index as u8;
        wave.pc = self.entry();
        wave.status = Status::Running;
        wave.private_bytes_per_lane = self.packet.private_bytes as usize;
        wave.private.resize(wave.private_bytes_per_lane * wave.width, 0);
        noise.fill(&mut wave.private);

        wave.sgprs[..self.user_sgprs.len()].copy_from_slice(&self.user_sgprs);
        self.set_workgroup_id(wave, workgroup);

        let first = index * wave.width;
        let active = wave.width.min(self.work_items(workgroup) - first);
        wave.set_sgpr_pair(EXEC, u64::MAX >> (64 - active));
        wave.vgprs[0] = lanes(|lane| (first + lane) as u32);
        let [nx, ny, nz] = self.shape(workgroup);
        if ny * nz > 1 {
            for item in &mut wave.vgprs[0] {
                let (x, y, z) = (*item % nx, *item / nx % ny, *item / nx / ny);
                *item = x | y << WORK_ITEM_ID_BITS | z << (2 * WORK_ITEM_ID_BITS);
            }
        }
    }

    fn set_workgroup_id(&self, wave: &mut Wave, workgroup: [u32; 3]) {
        if SETTINGS.generation == Generation::Rdna4 {
            let [x, y, z] = workgroup;
            wave.sgprs[TTMP + 7] = y | z << 16;
            wave.sgprs[TTMP + 8] = u32::from(wave.index) << WAVE_INDEX_SHIFT;
            wave.sgprs[TTMP + 9] = x;
            return;
        }
        // The coordinates that the kernel asks for follow the user registers.
        let rsrc2 = self.descriptor.rsrc2;
        let first = (rsrc2 >> USER_SGPR_COUNT_SHIFT & USER_SGPR_COUNT_MASK) as usize;
        let wanted = (0..3).filter(|axis| rsrc2 >> (WORKGROUP_ID_X_BIT + axis) & 1 == 1);
        for (register, axis) in (first..).zip(wanted) {
            wave.sgprs[register] = workgroup[axis];
        }
    }
}

fn allowance_for(kernel: u64) -> Option<Allowance> {
    let allowances = [
        // Except on CDNA 3, rocPRIM's radix sort saves a branch by sending unwanted items to one spare slot.
        ("radix_sort_onesweep_iteration", Allowance::ClashingWrites),
        // Its segmented sort has the whole block run a scan that is made for a thread for each digit. Where digits
        // are fewer, as on gfx90a, the last waves read past the scan's memory, and do not use their results.
        ("segmented_radix_sort_impl", Allowance::StrayReads),
    ];
    let found = allowances.into_iter().find(|(name, _)| kernels::symbol_contains(kernel, name));
    found.map(|(_, allowance)| allowance)
}

/// `T` is a structure of integers.
fn read<T: Copy>(address: u64) -> Result<T> {
    global::find(address, size_of::<T>())?;
    // SAFETY: it lies in a live allocation, and any bytes make a `T`.
    Ok(unsafe { global::pointer::<T>(address).read_unaligned() })
}
