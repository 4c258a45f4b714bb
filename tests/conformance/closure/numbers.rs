//! Each operation of each type, beside the plain Rust that it stands for.

use rocprim::expr::Expr;
use rocprim::{Float, bf16, f16};
use rocprim_tests::oracle::canonical;
use rocprim_tests::sample::Sample;

#[derive(Clone, Copy)]
pub struct Operation<T> {
    pub name: &'static str,
    pub traced: fn([Expr<T>; 3]) -> Expr<T>,
    /// `None` if its last bits differ between back ends.
    pub plain: Option<fn([T; 3]) -> T>,
}

impl<T> Operation<T> {
    /// The positions of the operands that it reads.
    pub fn operands(&self) -> impl Iterator<Item = usize> {
        let words = || self.name.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        (0..3).filter(move |&position| words().any(|word| word == ["a", "b", "c"][position]))
    }
}

pub trait Number: Sample {
    /// From the low bits.
    fn unpacked(word: Expr<u64>) -> Expr<Self>;
    /// The bits.
    fn packed(number: Expr<Self>) -> Expr<u64>;
    /// Each operator and basic method of `Expr`, once.
    fn operations() -> Vec<Operation<Self>>;
    /// Each other method that is exact, once. The crate makes most of them from the basic ones.
    fn methods() -> Vec<Operation<Self>>;
    /// Short expressions that a compiler is likely to rewrite.
    fn idioms() -> Vec<Operation<Self>>;
}

/// Each line is the traced form and the plain one, of the operands `$a`, `$b` and `$c`.
macro_rules! operations {
    ($a:ident $b:ident $c:ident: $($traced:expr => $plain:expr,)*) => {
        vec![$(Operation {
            name: stringify!($traced),
            traced: |#[allow(unused_variables)] [$a, $b, $c]| $traced,
            plain: Some(|#[allow(unused_variables)] [$a, $b, $c]| $plain),
        }),*]
    };
}

/// A zero that a compiler can see, as it cannot see a host value.
fn zero<T: Sample>(any: Expr<T>) -> Expr<T> {
    any.lt(any).cast()
}

/// The same for a one.
fn one<T: Sample>(any: Expr<T>) -> Expr<T> {
    (!any.lt(any)).cast()
}

fn tests<T: Sample>() -> Vec<Operation<T>> {
    operations! { a b c:
        a.lt(b).cast() => T::of_int((a < b).into()),
        a.le(b).cast() => T::of_int((a <= b).into()),
        a.gt(b).cast() => T::of_int((a > b).into()),
        a.ge(b).cast() => T::of_int((a >= b).into()),
        a.eq(b).cast() => T::of_int((a == b).into()),
        a.ne(b).cast() => T::of_int((a != b).into()),
        a.lt(zero(a)).select(b, c) => if a < T::of_int(0) { b } else { c },
        a.clamp(b, c) => { let raised = if a < b { b } else { a }; if raised > c { c } else { raised } },
    }
}

fn choices<T: Sample>() -> Vec<Operation<T>> {
    operations! { a b c:
        (a.lt(b) & !b.lt(c)).select(a, c) => if a < b && b.partial_cmp(&c).is_none_or(|order| order.is_ge()) { a } else { c },
        (a.lt(b) | a.eq(c) ^ b.le(c)).select(b, c) => if a < b || (a == c) != (b <= c) { b } else { c },
        a.lt(zero(b)).select(a, zero(b)) => if a < T::of_int(0) { a } else { T::of_int(0) },
        a.lt(zero(b)).select(zero(b), a) => if a < T::of_int(0) { T::of_int(0) } else { a },
    }
}

macro_rules! integers {
    ($($t:ty: $unsigned:ty),*) => {$(
        impl Number for $t {
            fn unpacked(word: Expr<u64>) -> Expr<Self> {
                word.cast()
            }

            fn packed(number: Expr<Self>) -> Expr<u64> {
                number.cast::<$unsigned>().cast()
            }

            fn operations() -> Vec<Operation<Self>> {
                let own: Vec<Operation<Self>> = operations! { a b c:
                    a + b => a.wrapping_add(b),
                    a - b => a.wrapping_sub(b),
                    a * b => a.wrapping_mul(b),
                    -a => a.wrapping_neg(),
                    a.abs() => a.int().unsigned_abs() as $t,
                    a.min(b) => a.min(b),
                    a.max(b) => a.max(b),
                    a & b => a & b,
                    a | b => a | b,
                    a ^ b => a ^ b,
                    !a => !a,
                    a << b => a.wrapping_shl(b as u32),
                    a >> b => a.wrapping_shr(b as u32),
                    a.rotate_left(b) => a.rotate_left(b as u32),
                    a / 3 => a / 3,
                    a % <$t>::MAX => a % <$t>::MAX,
                    a.div_or(b, c) => if b == 0 { c } else { a.wrapping_div(b) },
                    a.rem_or(b, c) => if b == 0 { c } else { a.wrapping_rem(b) },
                    a.count_ones().cast() => a.count_ones() as $t,
                    a.leading_zeros().cast() => a.leading_zeros() as $t,
                    a.trailing_zeros().cast() => a.trailing_zeros() as $t,
                };
                [own, tests()].concat()
            }

            fn methods() -> Vec<Operation<Self>> {
                // One number that shows both the result and whether it overflowed.
                fn flagged((result, overflows): (Expr<$t>, Expr<bool>)) -> Expr<$t> {
                    result ^ overflows.cast::<$t>()
                }
                fn plain_flagged((result, overflows): ($t, bool)) -> $t {
                    result ^ <$t>::from(overflows)
                }
                operations! { a b c:
                    a.wrapping_add(b) => a.wrapping_add(b),
                    a.saturating_add(b) => a.saturating_add(b),
                    flagged(a.overflowing_add(b)) => plain_flagged(a.overflowing_add(b)),
                    a.wrapping_sub(b) => a.wrapping_sub(b),
                    a.saturating_sub(b) => a.saturating_sub(b),
                    flagged(a.overflowing_sub(b)) => plain_flagged(a.overflowing_sub(b)),
                    a.wrapping_mul(b) => a.wrapping_mul(b),
                    a.saturating_mul(b) => a.saturating_mul(b),
                    flagged(a.overflowing_mul(b)) => plain_flagged(a.overflowing_mul(b)),
                    flagged(a.overflowing_div(b | 1)) => plain_flagged(a.overflowing_div(b | 1)),
                    a.div_euclid(b | 1) => a.wrapping_div_euclid(b | 1),
                    flagged(a.overflowing_rem(b | 1)) => plain_flagged(a.overflowing_rem(b | 1)),
                    a.rem_euclid(b | 1) => a.wrapping_rem_euclid(b | 1),
                    flagged(a.overflowing_shl(b.cast::<u32>() % 80)) => plain_flagged(a.overflowing_shl(b as u32 % 80)),
                    a.unbounded_shl(b.cast::<u32>() % 80) => a.unbounded_shl(b as u32 % 80),
                    flagged(a.overflowing_shr(b.cast::<u32>() % 80)) => plain_flagged(a.overflowing_shr(b as u32 % 80)),
                    a.unbounded_shr(b.cast::<u32>() % 80) => a.unbounded_shr(b as u32 % 80),
                    a.saturating_div(b | 1) => a.saturating_div(b | 1),
                    a.wrapping_neg() => a.wrapping_neg(),
                    flagged(a.overflowing_neg()) => plain_flagged(a.overflowing_neg()),
                    a.saturating_neg() => <$t>::saturating_sub(0, a),
                    flagged(a.overflowing_abs()) => plain_flagged((a.int().unsigned_abs() as $t, a.int().abs() > <$t>::MAX.int())),
                    a.saturating_abs() => a.int().abs().min(<$t>::MAX.int()) as $t,
                    a.pow(b.cast::<u32>()) => a.wrapping_pow(b as u32),
                    flagged(a.overflowing_pow(b.cast::<u32>() % 70)) => plain_flagged(a.overflowing_pow(b as u32 % 70)),
                    a.saturating_pow(b.cast::<u32>() % 9) => a.saturating_pow(b as u32 % 9),
                    a.abs_diff(b).cast() => a.abs_diff(b) as $t,
                    a.unsigned_abs().cast::<f64>().gt(100.0).cast() => (a.int().abs() > 100).into(),
                    a.signum() => a.int().signum() as $t,
                    a.count_zeros().cast() => a.count_zeros() as $t,
                    a.reverse_bits() => a.reverse_bits(),
                    a.swap_bytes() => a.swap_bytes(),
                    a.rotate_right(b) => a.rotate_right(b as u32),
                }
            }

            fn idioms() -> Vec<Operation<Self>> {
                let own: Vec<Operation<Self>> = operations! { a b c:
                    a * b + c => a.wrapping_mul(b).wrapping_add(c),
                    (a + b) >> 1 => a.wrapping_add(b) >> 1,
                    (a + 1).gt(a).cast() => (a.wrapping_add(1) > a).into(),
                    100 - a => <$t>::wrapping_sub(100, a),
                    a << 67 => a.wrapping_shl(67),
                    1 << a => <$t>::wrapping_shl(1, a as u32),
                    a / !0 => a.wrapping_div(!0),
                    a % <$t>::wrapping_neg(1) => a.wrapping_rem(!0),
                    (zero(a) - a).eq(a).cast() => (a.wrapping_neg() == a).into(),
                    (!b + one(b)).eq(b).cast() => (b.wrapping_neg() == b).into(),
                    (c * !zero(c)).max(c).lt(zero(c)).cast() => (c.wrapping_neg().max(c).int() < 0).into(),
                    (a - b).max(b - a) >> 1 => a.wrapping_sub(b).max(b.wrapping_sub(a)) >> 1,
                };
                [own, choices()].concat()
            }
        }
    )*};
}
integers!(u8: u8, i8: u8, u16: u16, i16: u16, u32: u32, i32: u32, u64: u64, i64: u64);

/// Of two floats, the first in this order, which has -0 below +0; or the number, if one is a NaN.
fn first<T: Sample>(a: T, b: T, order: std::cmp::Ordering) -> T {
    let is_first = a.float().total_cmp(&b.float()) == order;
    canonical(if b.is_nan() || (!a.is_nan() && is_first) { a } else { b })
}

fn functions<T: Float>() -> Vec<Operation<T>> {
    vec![
        Operation { name: "a.exp()", traced: |[a, _, _]| a.exp(), plain: None },
        Operation { name: "a.ln()", traced: |[a, _, _]| a.ln(), plain: None },
        Operation { name: "a.tanh()", traced: |[a, _, _]| a.tanh(), plain: None },
        Operation { name: "a.powf(b)", traced: |[a, b, _]| a.powf(b), plain: None },
    ]
}

macro_rules! floats {
    ($($t:ty: $bits:ty, $wide:ty, $narrow:expr;)*) => {$(
        const _: () = {
            const WIDE: fn($t) -> $wide = <$wide>::from;
            const NARROW: fn($wide) -> $t = |wide| canonical($narrow(wide));

            impl Number for $t {
                fn unpacked(word: Expr<u64>) -> Expr<Self> {
                    Expr::from_bits(word.cast::<$bits>())
                }

                fn packed(number: Expr<Self>) -> Expr<u64> {
                    number.to_bits().cast()
                }

                fn operations() -> Vec<Operation<Self>> {
                    let own: Vec<Operation<Self>> = operations! { a b c:
                        a + b => NARROW(WIDE(a) + WIDE(b)),
                        a - b => NARROW(WIDE(a) - WIDE(b)),
                        a * b => NARROW(WIDE(a) * WIDE(b)),
                        a / b => NARROW(WIDE(a) / WIDE(b)),
                        a.mul_add(b, c) => NARROW(WIDE(a).mul_add(WIDE(b), WIDE(c))),
                        -a => NARROW(-WIDE(a)),
                        a.abs() => NARROW(WIDE(a).abs()),
                        a.min(b) => first(a, b, std::cmp::Ordering::Less),
                        a.max(b) => first(a, b, std::cmp::Ordering::Greater),
                        a.sqrt() => NARROW(WIDE(a).sqrt()),
                        a.floor() => NARROW(WIDE(a).floor()),
                        a.ceil() => NARROW(WIDE(a).ceil()),
                        a.round() => NARROW(WIDE(a).round()),
                        a.is_nan().select(b, c) => if a.is_nan() { b } else { c },
                        a.is_finite().select(b, c) => if a.is_finite() { b } else { c },
                    };
                    [own, tests(), functions()].concat()
                }

                fn methods() -> Vec<Operation<Self>> {
                    operations! { a b c:
                        a % b => NARROW(WIDE(a) % WIDE(b)),
                        a.trunc() => NARROW(WIDE(a).trunc()),
                        a.fract() => NARROW(WIDE(a).fract()),
                        a.round_ties_even() => NARROW(WIDE(a).round_ties_even()),
                        a.signum() => NARROW(WIDE(a).signum()),
                        a.copysign(b) => NARROW(if b.is_sign_negative() { -WIDE(a).abs() } else { WIDE(a).abs() }),
                        a.recip() => NARROW(WIDE(a).recip()),
                        a.rem_euclid(b) => NARROW(WIDE(a).rem_euclid(WIDE(b))),
                        a.cast::<$wide>().div_euclid(b.cast::<$wide>()).cast() => NARROW(WIDE(a).div_euclid(WIDE(b))),
                        a.powi(0) => NARROW(1.0),
                        a.powi(3) => NARROW(WIDE(a) * (WIDE(a) * WIDE(a))),
                        a.powi(-2) => NARROW(1.0 / (WIDE(a) * WIDE(a))),
                        a.is_infinite().select(b, c) => if a.is_infinite() { b } else { c },
                        a.is_sign_negative().select(b, c) => if a.is_sign_negative() { b } else { c },
                        a.is_sign_positive().select(b, c) => if a.is_sign_positive() { b } else { c },
                    }
                }

                fn idioms() -> Vec<Operation<Self>> {
                    let own: Vec<Operation<Self>> = operations! { a b c:
                        b * c + a => NARROW(WIDE(NARROW(WIDE(b) * WIDE(c))) + WIDE(a)),
                        a - a * c => NARROW(WIDE(a) - WIDE(NARROW(WIDE(a) * WIDE(c)))),
                        NARROW(3.0) / a => NARROW(3.0 / WIDE(a)),
                        a * one(a) => NARROW(WIDE(a)),
                        a + zero(a) => NARROW(WIDE(a) + 0.0),
                        zero(a) - a => NARROW(0.0 - WIDE(a)),
                    };
                    [own, choices()].concat()
                }
            }
        };
    )*};
}
floats! {
    f16: u16, f32, f16::from_f32;
    bf16: u16, f32, bf16::from_f32;
    f32: u32, f32, f32::from;
    f64: u64, f64, f64::from;
}
