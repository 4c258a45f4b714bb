//! Sends each piece of this rank's sorted slice to the rank that it belongs to.

use std::mem;

use rocprim::Pod;

use crate::Error;
use crate::agreement::{have_all_succeeded, on_all};
use crate::ranks::Ranks;

/// Replaces `data` with the pieces that belong to this rank, in the order of the ranks that sent
/// them. If any rank fails to receive all its pieces, every rank keeps its original data.
pub(crate) fn send_pieces<T: Pod>(
    ranks: &Ranks,
    data: &mut [T],
    cuts: &[usize],
    message_limit: usize,
) -> Result<(), Error> {
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(data);
    let piece_for = |rank: usize| cuts[rank] * size_of::<T>()..cuts[rank + 1] * size_of::<T>();
    let (own, count) = (ranks.own(), ranks.count());
    let sizes_sent: Vec<usize> = (0..count).map(|rank| piece_for(rank).len()).collect();
    let sizes_got = ranks.swap_with_each(&sizes_sent);

    // The sends read a copy of the data, so that the copy can be leaked if a send never completes.
    let outgoing = on_all(ranks, || copy_of(bytes))?;
    let mut rest = &mut *bytes;
    let room_for = |&size| rest.split_off_mut(..size).expect("the splitters are exact");
    let mut pieces_got: Vec<&mut [u8]> = sizes_got.iter().map(room_for).collect();

    // In each round, every rank sends to one rank and receives from one rank. No rank waits for its
    // sends until all the ranks have received, since a send whose receive fails may never complete.
    pieces_got[own].copy_from_slice(&outgoing[piece_for(own)]);
    let mut sends = Vec::new();
    for distance in 1..count {
        let (to, from) = ((own + distance) % count, (own + count - distance) % count);
        let mut sent = outgoing[piece_for(to)].chunks(message_limit);
        let mut received = pieces_got[from].chunks_mut(message_limit);
        for _ in 0..sent.len().max(received.len()) {
            sends.extend(sent.next().and_then(|message| ranks.start_send(message, to)));
            if let Some(message) = received.next() {
                ranks.receive(message, from);
            }
        }
    }
    if have_all_succeeded(ranks) {
        sends.into_iter().for_each(|sending| ranks.finish(sending));
    } else {
        bytes.copy_from_slice(&outgoing);
        // SAFETY: the sends read only `outgoing`, which is never written. It is leaked below unless
        // every send has completed.
        let have_ended = unsafe { ranks.abandon(sends) };
        if !have_ended {
            mem::forget(outgoing);
        }
    }
    on_all(ranks, || Ok(()))
}

fn copy_of(bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let mut copy = Vec::new();
    copy.try_reserve_exact(bytes.len()).map_err(|_| Error::OutOfMemory(bytes.len()))?;
    copy.extend_from_slice(bytes);
    Ok(copy)
}
