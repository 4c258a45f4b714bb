//! A sort to run and its right result, with a check for each form of the call.

use std::fmt::Debug;
use std::ops::Range;

use anyhow::Result;
use bytemuck::Pod;
use rocprim::{Integer, Method};
use rocprim_tests::guarded::Guarded;
use rocprim_tests::harness::Test;
use rocprim_tests::layouts::Layout;
use rocprim_tests::oracle::{gather, sort_order};
use rocprim_tests::sample::{Pattern, Sample, assert_same, noise};
use rocprim_tests::within;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    InPlace,
    Into,
    Allocating,
    WithSpare,
}

pub const FORMS: [Form; 4] = [Form::InPlace, Form::Into, Form::Allocating, Form::WithSpare];

pub const METHODS: [Method; 3] = [Method::Auto, Method::Radix, Method::Merge];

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

    pub fn check_indices<I: Sample + Integer>(&self, t: &mut Test) -> Result<()> {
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

pub fn forced<'a, K: Sample>(
    t: &mut Test,
    method: Method,
    keys: Vec<K>,
    layout: &'a Layout,
) -> Case<'a, K> {
    Case::new(keys, layout, t.rng.bool(), None).by(method)
}

#[track_caller]
pub fn assert_takes(t: &Test, taken: Option<Method>, expected: Method) {
    assert_eq!(taken, t.is_gpu().then_some(expected));
}
