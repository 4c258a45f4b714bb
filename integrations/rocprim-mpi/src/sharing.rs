//! Finds the ranks that share a GPU. Otherwise each of those ranks would expect to have all of the
//! GPU's free memory.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use mpi::collective::SystemOperation;
use rocprim::Device;

use crate::Error;
use crate::agreement::on_all;
use crate::ranks::Ranks;

/// Pads the list of a rank that has fewer GPUs than another.
const NO_GPU: u64 = 0;

/// The greatest number of ranks that use any one of these devices, counting this rank.
pub(crate) fn count_sharers(ranks: &Ranks, devices: &[Device]) -> Result<usize, Error> {
    let own = on_all(ranks, || identify_gpus(devices))?;
    let longest = ranks.all_reduce(&[own.len() as u64], SystemOperation::max());
    let longest = on_all(ranks, || Ok(longest.map_or(0, |longest| longest[0] as usize)))?;
    let mut padded: Vec<u64> = own.iter().copied().collect();
    padded.resize(longest, NO_GPU);
    Ok(most_users(&own, &ranks.all_gather(&padded)))
}

/// An id for each distinct GPU, which is the same in every process that uses that GPU. The
/// integrated GPUs of a machine all share the machine's memory, so they get the same id.
fn identify_gpus(devices: &[Device]) -> Result<BTreeSet<u64>, Error> {
    let machine = mpi::environment::processor_name().unwrap_or_default();
    let mut gpus = BTreeSet::new();
    for device in devices {
        let hash =
            |address| BuildHasherDefault::<DefaultHasher>::default().hash_one((&machine, address));
        let address =
            if device.is_integrated() { Some(String::new()) } else { device.pci_address()? };
        gpus.extend(address.map(hash));
    }
    Ok(gpus)
}

fn most_users(own: &BTreeSet<u64>, of_all_ranks: &[u64]) -> usize {
    let users = |gpu: &u64| of_all_ranks.iter().filter(|&other| other == gpu).count();
    own.iter().map(users).max().unwrap_or(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_busiest_of_a_ranks_own_gpus_counts() {
        let of_all_ranks = [7, 8, 8, NO_GPU, 9, 8, 9, NO_GPU];
        assert_eq!(most_users(&[7, 8].into(), &of_all_ranks), 3);
        assert_eq!(most_users(&[9].into(), &of_all_ranks), 2);
        assert_eq!(most_users(&[].into(), &of_all_ranks), 1);
    }
}
