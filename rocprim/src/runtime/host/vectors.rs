//! Loops that use the widest vector instructions that the CPU has.

/// Runs `work`, in a copy that is compiled for AVX-512 or AVX2 if the CPU has that. Only the code that is inlined
/// into `work` gains. No result depends on the copy, since Rust never fuses or reorders float operations.
///
/// Asking for VBMI2 leaves out the first CPUs with AVX-512, which lower their clocks to run it.
#[rustversion::attr(
    since(1.89),
    multiversion::multiversion(targets(
        "x86_64+avx512f+avx512bw+avx512cd+avx512dq+avx512vl+avx512vbmi2+bmi1+bmi2+lzcnt+popcnt",
        "x86_64+avx2+bmi1+bmi2+fma+lzcnt+popcnt",
    ))
)]
#[rustversion::attr(
    before(1.89),
    multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+fma+lzcnt+popcnt"))
)]
pub(crate) fn with_best_instructions<R, F: FnOnce() -> R>(work: F) -> R {
    work()
}

/// Evaluates `$body` by [`with_best_instructions`]. The body takes its variables by value.
macro_rules! vectorised {
    ($body:expr) => {
        $crate::runtime::host::with_best_instructions(
            #[inline(always)]
            move || $body,
        )
    };
}
pub(crate) use vectorised;

/// Evaluates `$body` as [`vectorised`] does, in one copy for integer keys and one for float keys. `$order` is
/// the variable that holds the keys' order.
macro_rules! vectorised_by_kind {
    ($order:ident => $body:expr) => {
        if $order.is_of_floats() {
            $crate::runtime::host::vectorised!($body)
        } else {
            $crate::runtime::host::vectorised!({
                let $order = $order.of_integers();
                $body
            })
        }
    };
}
pub(crate) use vectorised_by_kind;

/// Sets each element of `output` from the same element of two inputs. With no `left`, the output is its own
/// left input.
pub(crate) fn combine_into<T: Copy>(
    output: &mut [T],
    (left, right): (Option<&[T]>, &[T]),
    f: impl Fn(T, T) -> T,
) {
    let Some(left) = left else { return update_from(output, right, f) };
    vectorised!(for (result, (&a, &b)) in output.iter_mut().zip(left.iter().zip(right)) {
        *result = f(a, b);
    });
}

/// Sets each element of `output` from the same element of `input`. With no `input`, the output is its own input.
pub(crate) fn map_into<T: Copy>(output: &mut [T], input: Option<&[T]>, f: impl Fn(T) -> T) {
    vectorised!(match input {
        Some(input) => {
            for (result, &element) in output.iter_mut().zip(input) {
                *result = f(element);
            }
        }
        None => {
            for element in output {
                *element = f(*element);
            }
        }
    });
}

/// Sets each element of `output` from itself and the same element of `input`.
pub(crate) fn update_from<T: Copy, U: Copy>(output: &mut [U], input: &[T], f: impl Fn(U, T) -> U) {
    vectorised!(for (result, &operand) in output.iter_mut().zip(input) {
        *result = f(*result, operand);
    });
}

/// The first position at which the elements of two slices pass a test. The elements are tested in blocks,
/// since a loop that may stop at any element cannot be vectorised.
#[inline(always)]
pub(crate) fn first_pair_where<T: Copy>(
    a: &[T],
    b: &[T],
    test: impl Fn(T, T) -> bool,
) -> Option<usize> {
    const BLOCK_LEN: usize = 64;
    for (number, (a, b)) in a.chunks(BLOCK_LEN).zip(b.chunks(BLOCK_LEN)).enumerate() {
        let mut has_any = false;
        for (&a, &b) in a.iter().zip(b) {
            has_any |= test(a, b);
        }
        if has_any {
            return a
                .iter()
                .zip(b)
                .position(|(&a, &b)| test(a, b))
                .map(|at| number * BLOCK_LEN + at);
        }
    }
    None
}

/// The position of the first element that passes a test.
#[inline(always)]
pub(crate) fn first_where<T: Copy>(elements: &[T], test: impl Fn(T) -> bool) -> Option<usize> {
    first_pair_where(elements, elements, |element, _| test(element))
}

/// Folds the elements in a fixed order that suits vector instructions: each of `LANES` totals takes every
/// `LANES`-th element. `LANES` must be a power of two, and `join` must commute.
#[inline(always)]
pub(crate) fn fold_in_lanes<const LANES: usize, T: Copy, A: Copy>(
    elements: &[T],
    identity: A,
    load: impl Fn(T) -> A,
    join: impl Fn(A, A) -> A,
) -> A {
    let (groups, rest) = elements.as_chunks::<LANES>();
    let mut total = identity;
    if !groups.is_empty() {
        let mut totals = [identity; LANES];
        for group in groups {
            for lane in 0..LANES {
                totals[lane] = join(totals[lane], load(group[lane]));
            }
        }
        // If LLVM sees the tree below, it gives the loop above vectors of only two totals.
        let mut totals = std::hint::black_box(totals);
        let mut width = LANES / 2;
        while width > 0 {
            for lane in 0..width {
                totals[lane] = join(totals[lane], totals[lane + width]);
            }
            width /= 2;
        }
        total = totals[0];
    }
    for &element in rest {
        total = join(total, load(element));
    }
    total
}
