//! Words that have a bit for each of 64 positions.

pub(crate) const WORD_BITS: usize = u64::BITS as usize;

/// Packs the lowest bit of each byte into a word.
#[inline]
pub(crate) fn packed(flags: &[u8; WORD_BITS]) -> u64 {
    let mut word = 0;
    for (&eight, shift) in flags.as_chunks().0.iter().zip((0..).step_by(8)) {
        // The product has the lowest bit of each of 8 bytes in its top byte.
        let product =
            (u64::from_le_bytes(eight) & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080);
        word |= product >> 56 << shift;
    }
    word
}

/// A bit for each of up to 64 elements, which is set if the element passes a test.
#[inline(always)]
pub(crate) fn bits_where<T: Copy>(elements: &[T], test: impl Fn(T) -> bool) -> u64 {
    let mut flags = [0; WORD_BITS];
    flags.iter_mut().zip(elements).for_each(|(flag, &element)| *flag = test(element).into());
    packed(&flags)
}

/// The positions of a word's set bits, in rising order.
#[inline]
pub(crate) fn set_bits(mut word: u64) -> impl ExactSizeIterator<Item = usize> {
    (0..word.count_ones()).map(move |_| {
        let position = word.trailing_zeros() as usize;
        word &= word - 1;
        position
    })
}
