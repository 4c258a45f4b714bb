//! Minima, maxima and medians of floats. In all of them, -0 is below +0.

use super::float::Float;

/// What a minimum or a maximum does with a NaN.
#[derive(Clone, Copy)]
enum Nans {
    /// `min` and `max`, before gfx12: a signalling NaN wins, and a quiet one loses to a number.
    WinIfSignalling,
    /// `min_num` and `max_num`.
    Lose,
    /// `minimum` and `maximum`.
    Win,
}

#[derive(Clone, Copy)]
enum Side {
    Min,
    Max,
}

#[derive(Clone, Copy)]
enum Form {
    OfTwo(Side),
    /// The first side is taken of two sources, and the second of that result and the third source.
    OfThree(Side, Side),
    Median,
}

/// An instruction that chooses among its sources by their order.
#[derive(Clone, Copy)]
pub struct Order {
    form: Form,
    nans: Nans,
}

impl Order {
    /// From the middle of a mnemonic, such as `min3_num` or `maximumminimum`.
    pub fn named(name: &str) -> Option<Self> {
        let nans = if name.contains("imum") {
            Nans::Win
        } else if name.ends_with("_num") {
            Nans::Lose
        } else {
            Nans::WinIfSignalling
        };
        let form = match name.trim_end_matches("_num").replace("imum", "").as_str() {
            "min" => Form::OfTwo(Side::Min),
            "max" => Form::OfTwo(Side::Max),
            "min3" => Form::OfThree(Side::Min, Side::Min),
            "max3" => Form::OfThree(Side::Max, Side::Max),
            "minmax" => Form::OfThree(Side::Min, Side::Max),
            "maxmin" => Form::OfThree(Side::Max, Side::Min),
            "med3" => Form::Median,
            _ => return None,
        };
        Some(Self { form, nans })
    }

    pub fn takes_three(self) -> bool {
        !matches!(self.form, Form::OfTwo(_))
    }

    /// An order of two sources ignores `c`.
    pub fn of<T: Float>(self, a: T, b: T, c: T) -> T {
        match self.form {
            Form::OfTwo(side) => self.choose(side, a, b),
            Form::OfThree(first, second) => self.choose(second, self.choose(first, a, b), c),
            Form::Median => self.median(a, b, c),
        }
    }

    fn choose<T: Float>(self, side: Side, a: T, b: T) -> T {
        if a.is_a_nan() || b.is_a_nan() {
            return self.choose_with_nan(a, b);
        }
        let a_is_lesser = a < b || (a == b && a.has_sign());
        if a_is_lesser == matches!(side, Side::Min) { a } else { b }
    }

    fn choose_with_nan<T: Float>(self, a: T, b: T) -> T {
        let (nan, other) = if a.is_a_nan() { (a, b) } else { (b, a) };
        let nan_wins = match self.nans {
            Nans::WinIfSignalling => nan.is_signalling(),
            Nans::Lose => false,
            Nans::Win => true,
        };
        if nan_wins || other.is_a_nan() { nan.quieted() } else { other }
    }

    /// With a NaN among the sources, it is their minimum.
    fn median<T: Float>(self, a: T, b: T, c: T) -> T {
        let (min, max) = (|a, b| self.choose(Side::Min, a, b), |a, b| self.choose(Side::Max, a, b));
        let greatest = max(max(a, b), c);
        if [a, b, c].into_iter().any(T::is_a_nan) {
            min(min(a, b), c)
        } else if greatest == a {
            max(b, c)
        } else if greatest == b {
            max(a, c)
        } else {
            max(a, b)
        }
    }
}
