//! Sending each piece of a run to its rank.

use mpi::request::{self, WaitGuard};
use mpi::traits::{Communicator, Destination, Source};
use rocprim::Pod;

use crate::Error;
use crate::agreement::{on_all, swap_with_each};

/// Replaces the data by the pieces that are this rank's, in the order of the ranks that had them.
pub(crate) fn send_pieces<T: Pod>(
    ranks: &impl Communicator,
    data: &mut [T],
    cuts: &[usize],
    message_limit: usize,
) -> Result<(), Error> {
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(data);
    let piece_for =
        |rank: usize| &bytes[cuts[rank] * size_of::<T>()..cuts[rank + 1] * size_of::<T>()];
    let (own, count) = (ranks.rank() as usize, ranks.size() as usize);
    let sizes_sent: Vec<usize> = (0..count).map(|rank| piece_for(rank).len()).collect();
    let sizes_got = swap_with_each(ranks, &sizes_sent);

    let mut got: Vec<u8> = on_all(ranks, || {
        bytemuck::try_zeroed_vec(bytes.len()).map_err(|()| Error::OutOfMemory(bytes.len()))
    })?;
    let mut rest = &mut got[..];
    let room_for = |&size| rest.split_off_mut(..size).expect("the splitters are exact");
    let mut pieces_got: Vec<&mut [u8]> = sizes_got.iter().map(room_for).collect();

    // In each round, every rank sends to one and hears from one.
    pieces_got[own].copy_from_slice(piece_for(own));
    for distance in 1..count {
        let (to, from) = ((own + distance) % count, (own + count - distance) % count);
        let [receiver, sender] = [to, from].map(|rank| ranks.process_at_rank(rank as mpi::Rank));
        let mut sent = piece_for(to).chunks(message_limit);
        let mut received = pieces_got[from].chunks_mut(message_limit);
        for _ in 0..sent.len().max(received.len()) {
            request::scope(|scope| {
                let _sending = sent
                    .next()
                    .map(|message| WaitGuard::from(receiver.immediate_send(scope, message)));
                if let Some(message) = received.next() {
                    sender.receive_into(message);
                }
            });
        }
    }
    bytes.copy_from_slice(&got);
    Ok(())
}
