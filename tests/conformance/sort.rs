//! Sorts, whole and segmented.

use std::fmt::Debug;
use std::ops::Range;

use anyhow::Result;
use bytemuck::Pod;
use rocprim::{DeviceSliceMut, Integer, Method, f16};
use rocprim_tests::guarded::Guarded;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::layouts::{Layout, assorted, mixed_lengths};
use rocprim_tests::oracle::{gather, sort_order};
use rocprim_tests::sample::{PATTERNS, Pattern, Sample, assert_same, noise};
use rocprim_tests::{for_types, within};

pub fn register(suite: &mut Suite) {
    for_types!(
        suite,
        [
            every_method_order_and_form_agrees,
            every_pattern_sorts_stably,
            sizes_around_each_change_of_algorithm,
            every_kind_of_segments_in_every_form,
            segment_lengths_around_each_change_of_algorithm,
            thousands_of_mixed_and_empty_segments,
        ]
    );
    for_types!(suite, [u8, i8, u16, i16, u32, i32, u64, i64], [any_bit_range_orders_by_those_bits]);
    for_types!(
        suite,
        [i8, f16, u32, f64],
        [values_of_any_size_follow_their_keys, indices_of_any_integer_type]
    );
    suite.add_for::<u32, _>(an_empty_bit_range_copies_a_long_input);
    suite.add_for::<u32, _>(word_sized_values_need_no_alignment);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    InPlace,
    Into,
    Allocating,
    WithSpare,
}

pub const FORMS: [Form; 4] = [Form::InPlace, Form::Into, Form::Allocating, Form::WithSpare];
const METHODS: [Method; 3] = [Method::Auto, Method::Radix, Method::Merge];

/// Keys, options, and the right order.
pub struct Case<'a, K> {
    pub keys: Vec<K>,
    layout: &'a Layout,
    pub descending: bool,
    bits: Option<Range<u32>>,
    pub method: Method,
    pub order: Vec<usize>,
}

impl<K: Sample> Debug for Case<'_, K> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { layout, descending, bits, method, .. } = self;
        write!(f, "{layout:?}, descending {descending}, bits {bits:?}, {method:?}")
    }
}

impl<'a, K: Sample> Case<'a, K> {
    pub fn new(
        keys: Vec<K>,
        layout: &'a Layout,
        descending: bool,
        bits: Option<Range<u32>>,
    ) -> Self {
        let order = sort_order(&keys, layout, descending, bits.clone());
        Self { keys, layout, descending, bits, method: Method::Auto, order }
    }

    /// With a random direction and method. Half the keys are random, and the rest tie a lot.
    pub fn random(t: &mut Test, layout: &'a Layout, bits: Option<Range<u32>>) -> Self {
        let [a, b] = [Pattern::Random, Pattern::Special]
            .map(|pattern| pattern.make::<K>(&mut t.rng, layout.len));
        let keys = a.into_iter().zip(b).map(|(a, b)| if t.rng.bool() { a } else { b }).collect();
        Self { method: METHODS[t.rng.usize(..3)], ..Self::new(keys, layout, t.rng.bool(), bits) }
    }

    pub fn by(self, method: Method) -> Self {
        Self { method, ..self }
    }

    pub fn sort<'s>(&'s self, t: &'s Test) -> rocprim::Sort<'s> {
        let sort = within!(t.stream.sort().method(self.method), self.layout);
        let sort = if self.descending { sort.descending() } else { sort };
        self.bits.clone().map_or(sort, |bits| sort.bits(bits))
    }

    pub fn check_keys(&self, t: &mut Test, form: Form) -> Result<()> {
        let (mut keys, mut other) =
            (Guarded::new(t, &self.keys)?, Guarded::output(t, self.keys.len())?);
        let sort = self.sort(t);
        let sorted = match form {
            Form::InPlace => sort.keys(keys.view_mut()).map(|()| keys.read())?,
            Form::Into => sort.keys_into(keys.view(), other.view_mut()).map(|()| other.read())?,
            Form::Allocating => Ok(sort.sorted_keys(keys.view())?.to_vec()?),
            Form::WithSpare => {
                sort.keys_with_spare(keys.view_mut(), other.view_mut())?;
                other.read().and(keys.read())
            }
        };
        assert_same(&sorted?, &gather(&self.keys, &self.order), (self, form));
        if matches!(form, Form::Into | Form::Allocating) {
            assert_same(&keys.read()?, &self.keys, "the input");
        }
        Ok(())
    }

    pub fn check_pairs<V: Pod + Debug>(&self, t: &mut Test, form: Form) -> Result<()> {
        let (len, data) = (self.keys.len(), noise::<V>(&mut t.rng, self.keys.len()));
        let (mut k, mut v) = (Guarded::new(t, &self.keys)?, Guarded::new(t, &data)?);
        let (mut k2, mut v2) = (Guarded::output(t, len)?, Guarded::output(t, len)?);
        let sort = self.sort(t);
        let (keys, values) = match form {
            Form::InPlace => {
                sort.pairs(k.view_mut(), v.view_mut())?;
                (k.read()?, v.read()?)
            }
            Form::Into => {
                sort.pairs_into(k.view(), v.view(), k2.view_mut(), v2.view_mut())?;
                assert_same(&k.read()?, &self.keys, "the input keys");
                assert_same(&v.read()?, &data, "the input values");
                (k2.read()?, v2.read()?)
            }
            Form::Allocating => {
                let (keys, values) = sort.sorted_pairs(k.view(), v.view())?;
                (keys.to_vec()?, values.to_vec()?)
            }
            Form::WithSpare => {
                sort.pairs_with_spare(k.view_mut(), v.view_mut(), k2.view_mut(), v2.view_mut())?;
                (k2.read().and(k.read())?, v2.read().and(v.read())?)
            }
        };
        let case = (self, form, std::any::type_name::<V>());
        assert_same(&keys, &gather(&self.keys, &self.order), case);
        assert_same(&values, &gather(&data, &self.order), case);
        Ok(())
    }

    fn check_indices<I: Sample + Integer>(&self, t: &mut Test) -> Result<()> {
        let (keys, mut indices) =
            (Guarded::new(t, &self.keys)?, Guarded::<I>::output(t, self.keys.len())?);
        self.sort(t).indices_into(keys.view(), indices.view_mut())?;
        let local = |range: &Range<usize>| {
            self.order[range.clone()]
                .iter()
                .map(|i| I::of_int((i - range.start) as i128))
                .collect::<Vec<_>>()
        };
        assert_same(
            &indices.read()?,
            &self.layout.ranges.iter().flat_map(local).collect::<Vec<_>>(),
            self,
        );
        assert_same(&keys.read()?, &self.keys, "the input");
        Ok(())
    }

    /// By `top` from position 0, and otherwise by `nth`.
    pub fn check_top(&self, t: &mut Test, kept: Range<usize>) -> Result<()> {
        let keys = Guarded::new(t, &self.keys)?;
        let picked = self.layout.ranges.iter().flat_map(|range| {
            self.order[range.clone()][kept.clone()].iter().map(|&i| (i, range.start))
        });
        let (best, at): (Vec<K>, Vec<u32>) =
            picked.map(|(i, begin)| (self.keys[i], (i - begin) as u32)).unzip();
        let got = match kept.start {
            0 => self.sort(t).top(kept.end, keys.view())?,
            n => self.sort(t).nth(n, keys.view())?,
        };
        assert_same(&got.0.to_vec()?, &best, (self, &kept));
        assert_same(&got.1.to_vec()?, &at, (self, &kept));
        if kept == (0..1) {
            let (mut values, mut indices) =
                (Guarded::output(t, at.len())?, Guarded::<i64>::output(t, at.len())?);
            self.sort(t).top_into(1, keys.view(), values.view_mut(), indices.view_mut())?;
            assert_same(&values.read()?, &best, self);
            assert!(indices.read()?.into_iter().eq(at.iter().map(|&i| i64::from(i))));
        }
        Ok(())
    }

    /// Keys, pairs of both word sizes, and indices.
    pub fn check_all(&self, t: &mut Test, forms: &[Form]) -> Result<()> {
        for &form in forms {
            self.check_keys(t, form)?;
            self.check_pairs::<u32>(t, form)?;
            self.check_pairs::<u64>(t, form)?;
        }
        if self.layout.has_gaps() { Ok(()) } else { self.check_indices::<u32>(t) }
    }
}

pub fn any_form(t: &mut Test) -> Form {
    FORMS[t.rng.usize(..FORMS.len())]
}

fn every_method_order_and_form_agrees<K: Sample>(t: &mut Test) -> Result<()> {
    for &len in t.scaled(&[0, 1, 77][..], &[0, 1, 2, 77, 5003], &[0, 1, 2, 77, 5003, 70_001]) {
        let layout = Layout::whole(len);
        for descending in [false, true] {
            let mut case =
                Case::new(Case::<K>::random(t, &layout, None).keys, &layout, descending, None);
            for method in METHODS {
                case.method = method;
                case.check_all(t, &FORMS)?;
            }
        }
    }
    Ok(())
}

fn every_pattern_sorts_stably<K: Sample>(t: &mut Test) -> Result<()> {
    let layout = Layout::whole(t.scaled(2500, 20_000, 300_000));
    for pattern in PATTERNS {
        let mut case =
            Case::<K>::new(pattern.make(&mut t.rng, layout.len), &layout, t.rng.bool(), None);
        for method in METHODS {
            case.method = method;
            case.check_keys(t, Form::InPlace)?;
            case.check_pairs::<u32>(t, Form::Into)?;
        }
    }
    Ok(())
}

/// rocPRIM's radix sort leaves one block at 1024 to 4864 keys, and turns to digit passes at 100,000
/// narrow keys or 2^20 others. Its merge sort turns to merge paths at about 200,000. CUB's tiles
/// hold 2048 to 4864.
fn sizes_around_each_change_of_algorithm<K: Sample>(t: &mut Test) -> Result<()> {
    let all =
        [256, 1024, 2048, 2560, 3072, 3840, 4096, 4352, 4864, 99_999, 200_000, 201_072, 1 << 20];
    let around =
        |edges: &[usize]| edges.iter().flat_map(|&edge| [edge - 1, edge, edge + 1]).collect();
    let one_past_each = vec![1024, 1025, 4865, 202_000];
    for len in t.scaled(one_past_each, around(&all[..10]), around(&all)) {
        let layout = Layout::whole(len);
        let mut case = Case::<K>::random(t, &layout, None);
        for &method in t.scaled(&METHODS[1..], &METHODS[..1], &METHODS) {
            case.method = method;
            let form = [Form::InPlace, Form::Into][t.rng.usize(..2)];
            case.check_pairs::<u32>(t, form)?;
            if len < t.scaled(10_000, usize::MAX, usize::MAX) {
                case.check_keys(t, form)?;
                case.check_pairs::<u64>(t, form)?;
            }
        }
    }
    if !t.is_card() {
        // The fewest passes that still reach the digit passes of every version.
        let layout = Layout::whole((1 << 20) + 1);
        let mut case = Case::<K>::random(t, &layout, (!K::FLOAT).then_some(0..8));
        case.method = Method::Radix;
        case.check_pairs::<u32>(t, Form::InPlace)?;
    }
    Ok(())
}

fn every_kind_of_segments_in_every_form<K: Sample>(t: &mut Test) -> Result<()> {
    for layout in assorted(t, t.scaled(700, 9000, 30_000))? {
        for _ in 0..t.scaled(1, 2, 6) {
            let one = [any_form(t)];
            Case::<K>::random(t, &layout, None).check_all(t, t.scaled(&one[..], &FORMS, &FORMS))?;
        }
    }
    Ok(())
}

/// rocPRIM sorts a segment in part of a wave, a wave, a block, or by passes through memory.
fn segment_lengths_around_each_change_of_algorithm<K: Sample>(t: &mut Test) -> Result<()> {
    let edges = t.scaled(
        &[32, 128, 512, 4352][..],
        &[32, 4352],
        &[8, 32, 64, 128, 256, 512, 1024, 2048, 3840, 4352, 8192],
    );
    let mut lengths: Vec<usize> = edges.iter().flat_map(|&edge| [edge, edge + 1]).collect();
    // It groups the segments by length from 5, 64 or 3000 of them.
    for &count in t.scaled(&[4, 65][..], &[65], &[4, 5, 63, 64, 65, 2999, 3000, 3001]) {
        t.rng.shuffle(&mut lengths);
        let padded: Vec<usize> =
            lengths.iter().copied().chain([3, 0].into_iter().cycle()).take(count).collect();
        let layout = Layout::of_lengths(t, &padded)?;
        let mut case = Case::<K>::random(t, &layout, None);
        for &method in t.scaled(&[Method::Radix][..], &METHODS[..1], &METHODS[..2]) {
            case.method = method;
            case.check_keys(t, Form::InPlace)?;
            case.check_pairs::<u32>(t, Form::Into)?;
        }
    }
    Ok(())
}

fn thousands_of_mixed_and_empty_segments<K: Sample>(t: &mut Test) -> Result<()> {
    let mut lengths =
        mixed_lengths(t, t.scaled(3100, 10_000, 50_000), t.scaled(900, 40_000, 200_000));
    if t.is_simulated() {
        // Where each segment takes a block, an empty one is all that a CPU simulates quickly.
        lengths.iter_mut().filter(|len| **len < 12 && t.rng.u8(..) > 8).for_each(|len| *len = 0);
    }
    for layout in [Layout::of_lengths(t, &lengths)?, Layout::with_gaps(t, &lengths, 5)?] {
        let mut case = Case::<K>::random(t, &layout, None);
        for method in [Method::Auto, Method::Radix] {
            case.method = method;
            let form = any_form(t);
            if t.is_simulated() {
                case.check_pairs::<u32>(t, form)?
            } else {
                case.check_all(t, &[form])?
            }
        }
    }
    Ok(())
}

fn any_bit_range_orders_by_those_bits<K: Sample>(t: &mut Test) -> Result<()> {
    let (top, half) = (K::BITS, K::BITS / 2);
    let ranges = [
        0..0,
        3..3,
        top..top,
        0..1,
        0..5,
        2..7,
        0..top,
        1..top,
        half..top,
        top - 1..top,
        1..top - 1,
    ];
    let lengths = mixed_lengths(t, 10, 300);
    let layouts = [
        Layout::whole(90),
        Layout::whole(t.scaled(5000, 5000, 1_100_000)),
        Layout::with_gaps(t, &lengths, 4)?,
    ];
    for bits in ranges {
        for layout in &layouts {
            let case = Case::<K>::random(t, layout, Some(bits.clone()));
            let form = any_form(t);
            case.check_pairs::<u32>(t, form)?;
            if layout.len < t.scaled(100, usize::MAX, usize::MAX) {
                case.check_keys(t, form)?;
                case.check_pairs::<u8>(t, Form::WithSpare)?;
            }
        }
    }
    Ok(())
}

#[derive(Clone, Copy, Debug, Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Particle {
    position: [f64; 3],
    mass: f32,
    id: u32,
    tag: [u8; 8],
}

#[derive(Clone, Copy, Debug, Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u64; 8]);

fn values_of_any_size_follow_their_keys<K: Sample>(t: &mut Test) -> Result<()> {
    let lengths = mixed_lengths(t, 5, 200);
    for layout in [
        Layout::whole(0),
        Layout::whole(t.scaled(2100, 5000, 2_200_000)),
        Layout::with_gaps(t, &lengths, 3)?,
    ] {
        let case = Case::<K>::random(t, &layout, None);
        for form in [Form::InPlace, Form::Into, Form::WithSpare] {
            case.check_pairs::<()>(t, form)?;
            case.check_pairs::<u8>(t, form)?;
            case.check_pairs::<f16>(t, form)?;
            case.check_pairs::<[u8; 3]>(t, form)?;
            case.check_pairs::<[u32; 3]>(t, form)?;
            case.check_pairs::<u128>(t, form)?;
            case.check_pairs::<Particle>(t, form)?;
            if layout.len < 10_000 {
                case.check_pairs::<CacheLine>(t, form)?;
            }
        }
        // With a spare, only this method takes our own radix sort for all the bits.
        let case = case.by(Method::Radix);
        case.check_pairs::<u8>(t, Form::WithSpare)?;
        case.check_pairs::<Particle>(t, Form::WithSpare)?;
    }
    Ok(())
}

fn indices_of_any_integer_type<K: Sample>(t: &mut Test) -> Result<()> {
    for layout in
        [Layout::whole(128), Layout::rows(3, 128)?, Layout::of_lengths(t, &[0, 128, 1, 90])?]
    {
        let case = Case::<K>::random(t, &layout, None);
        case.check_indices::<i8>(t)?;
        case.check_indices::<u16>(t)?;
        case.check_indices::<i32>(t)?;
        case.check_indices::<i64>(t)?;
    }
    Ok(())
}

/// Arrays of bytes may start at any address, where a word load would fault.
fn word_sized_values_need_no_alignment(t: &mut Test) -> Result<()> {
    fn check<const SIZE: usize>(t: &mut Test, offset: usize) -> Result<()> {
        let layout = Layout::whole(500);
        let case = Case::<u32>::random(t, &layout, None);
        let data = noise::<u8>(&mut t.rng, offset + SIZE * layout.len);
        let (mut keys, mut bytes) = (t.stream.upload(&case.keys)?, t.stream.upload(&data)?);
        let address = bytes.slice_mut(offset..).as_mut_ptr().cast::<[u8; SIZE]>();
        // SAFETY: `bytes` holds that many arrays there, and outlives the sort, which `to_vec` waits for.
        let values = unsafe { DeviceSliceMut::from_raw(&t.stream, address, layout.len) }?;
        case.sort(t).pairs(&mut keys, values)?;
        let expected = gather(bytemuck::cast_slice::<u8, [u8; SIZE]>(&data[offset..]), &case.order);
        assert_same(&bytes.slice(offset..).to_vec()?, expected.as_flattened(), (SIZE, offset));
        Ok(())
    }
    [1, 2, 4].into_iter().try_for_each(|offset| check::<4>(t, offset).and(check::<8>(t, offset)))
}

/// Above 2^20 keys, rocPRIM would run no pass and leave the output unwritten.
fn an_empty_bit_range_copies_a_long_input(t: &mut Test) -> Result<()> {
    let layout = Layout::whole((1 << 20) + 1);
    Case::<u32>::random(t, &layout, Some(3..3)).check_keys(t, Form::Into)
}
