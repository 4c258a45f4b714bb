//! Transposition.

use std::fmt::Debug;

use anyhow::Result;
use rocprim::{Complex, Float, Pod, Stream, Transpose};
use rocprim_tests::assert_refused;
use rocprim_tests::guarded::Guarded;
use rocprim_tests::harness::{Suite, Test};
use rocprim_tests::sample::{assert_same, noise};

pub fn register(suite: &mut Suite) {
    suite.add(any_shape_leaves_its_padding::<u8>);
    suite.add(any_shape_leaves_its_padding::<u16>);
    suite.add(any_shape_leaves_its_padding::<f32>);
    suite.add(any_shape_leaves_its_padding::<Complex<f32>>);
    suite.add(any_shape_leaves_its_padding::<Complex<f64>>);
    suite.add(any_shape_leaves_its_padding::<[u8; 3]>);
    suite.add(complex_layouts_convert::<f32>);
    suite.add(complex_layouts_convert::<f64>);
    suite.add(random_layouts_are_refused_or_right);
    suite.add(bad_layouts_are_named);
}

/// Each side is its leading dimension and its stride.
#[derive(Clone, Copy, Debug)]
struct Shape {
    size: [usize; 3],
    input: [usize; 2],
    output: [usize; 2],
}

impl Shape {
    fn padded(t: &mut Test, size @ [_, rows, columns]: [usize; 3]) -> Self {
        let mut side = |rows: usize, columns: usize| {
            let leading = columns + t.rng.usize(..3);
            [leading, rows * leading + t.rng.usize(..3)]
        };
        Self { size, input: side(rows, columns), output: side(columns, rows) }
    }

    fn on(self, stream: &Stream) -> Transpose<'_> {
        let transpose = stream.transpose(self.size[1], self.size[2]).batch(self.size[0]);
        let transpose =
            transpose.input_leading_dimension(self.input[0]).input_batch_stride(self.input[1]);
        transpose.output_leading_dimension(self.output[0]).output_batch_stride(self.output[1])
    }

    /// Where each element comes from and goes.
    fn moves(self) -> impl Iterator<Item = (usize, usize)> {
        let ([batch, rows, columns], [a, b], [c, d]) = (self.size, self.input, self.output);
        let split = move |i: usize| (i / columns / rows, i / columns % rows, i % columns);
        (0..batch * rows * columns)
            .map(split)
            .map(move |(m, r, k)| (m * b + r * a + k, m * d + k * c + r))
    }

    /// The least lengths of the input and the output.
    fn lens(self) -> (usize, usize) {
        self.moves().fold((0, 0), |(a, b), (from, to)| (a.max(from + 1), b.max(to + 1)))
    }

    fn apply<T: Copy>(self, input: &[T], mut output: Vec<T>) -> Vec<T> {
        self.moves().for_each(|(from, to)| output[to] = input[from]);
        output
    }
}

fn any_shape_leaves_its_padding<T: Pod + Debug>(t: &mut Test) -> Result<()> {
    let many = t.scaled([70, 16, 16], [70, 16, 16], [65_537, 16, 16]);
    for size in [
        [0, 4, 4],
        [2, 0, 4],
        [1, 1, 1],
        [2, 1, 5000],
        [2, 5000, 1],
        [3, 7, 90],
        [1, 8, 32],
        [3, 33, 65],
        [1, 257, 255],
        [2, 256, 301],
        [70_000, 2, 3],
        many,
    ] {
        let shape = Shape::padded(t, size);
        let data = noise::<T>(&mut t.rng, shape.lens().0);
        let (input, mut output) = (Guarded::new(t, &data)?, Guarded::output(t, shape.lens().1)?);
        let expected = shape.apply(&data, output.read()?);
        shape.on(&t.stream).run_into(input.view(), output.view_mut())?;
        assert_same(&output.read()?, &expected, shape);
        let zeros = vec![T::zeroed(); size[0] * shape.output[1]];
        assert_same(
            &shape.on(&t.stream).run(input.view())?.to_vec()?,
            &shape.apply(&data, zeros),
            shape,
        );
    }
    Ok(())
}

fn complex_layouts_convert<T: Float>(t: &mut Test) -> Result<()> {
    for size in [[2, 3, 5], [3, 40, 33]] {
        let shape = Shape::padded(t, size);
        let data = noise::<Complex<T>>(&mut t.rng, shape.lens().0);
        let planes =
            |data: &[Complex<T>]| -> (Vec<T>, Vec<T>) { data.iter().map(|z| (z.re, z.im)).unzip() };
        let (re, im) = (Guarded::new(t, &planes(&data).0)?, Guarded::new(t, &planes(&data).1)?);
        let expected =
            shape.apply(&data, vec![bytemuck::Zeroable::zeroed(); size[0] * shape.output[1]]);
        let transpose = shape.on(&t.stream);
        assert_same(&transpose.to_interleaved((re.view(), im.view()))?.to_vec()?, &expected, shape);
        for (re, im) in [
            transpose.planar((re.view(), im.view()))?,
            transpose.to_planar(&t.stream.upload(&data)?)?,
        ] {
            assert_same(&re.to_vec()?, &planes(&expected).0, shape);
            assert_same(&im.to_vec()?, &planes(&expected).1, shape);
        }
    }
    Ok(())
}

fn random_layouts_are_refused_or_right(t: &mut Test) -> Result<()> {
    let (data, mut accepted) = (noise::<u16>(&mut t.rng, 40), 0);
    let input = t.stream.upload(&data)?;
    for _ in 0..2000 {
        let mut side = || [t.rng.usize(..9), t.rng.usize(..16)];
        let shape =
            Shape { input: side(), output: side(), size: [(); 3].map(|()| t.rng.usize(..4)) };
        let mut output = t.stream.zeros::<u16>(40)?;
        let result = shape.on(&t.stream).run_into(&input, &mut output);
        let mut targets: Vec<usize> = shape.moves().map(|(_, to)| to).collect();
        targets.sort_unstable();
        let safe = shape.lens().0.max(shape.lens().1) <= 40
            && targets.windows(2).all(|pair| pair[0] < pair[1]);
        assert!(safe || result.is_err(), "{shape:?}");
        accepted += usize::from(result.is_ok() && targets.len() > 1);
        assert_eq!(
            output.to_vec()?,
            if result.is_ok() { shape.apply(&data, vec![0; 40]) } else { vec![0; 40] },
            "{shape:?}"
        );
    }
    assert!(accepted > 200);
    Ok(())
}

fn bad_layouts_are_named(t: &mut Test) -> Result<()> {
    let (stream, input, mut output) =
        (&t.stream, t.stream.iota::<f32>(12)?, t.stream.zeros::<f32>(12)?);
    let two = stream.transpose(2, 3).batch(2);
    for (transpose, text) in [
        (
            two.input_leading_dimension(2),
            "input layout has a leading dimension of 2, less than a row of 3",
        ),
        (two.output_leading_dimension(1), "output layout has a leading dimension of 1"),
        (two.input_batch_stride(7), "input layout needs 13 elements but its buffer has 12"),
        (two.output_batch_stride(5), "stride of 5, at which its matrices overlap"),
        (two.output_batch_stride(usize::MAX), "output layout needs"),
        (stream.transpose(usize::MAX, usize::MAX).batch(usize::MAX), "input layout needs"),
    ] {
        assert_refused!(transpose.run_into(&input, &mut output), InvalidArgument, text);
    }
    assert_refused!(two.output_batch_stride(usize::MAX).run(&input), InvalidArgument, "overflows");
    assert_refused!(stream.transpose(1 << 20, 1 << 20).run(&input), InvalidArgument, "has 12");
    assert_refused!(two.planar((&input, input.slice(1..))), InvalidArgument, "has 11");
    assert_refused!(t.device().stream()?.transpose(2, 3).run(&input), WrongStream);
    assert_eq!(output.to_vec()?, [0.0; 12]);
    // Side by side is no overlap.
    two.output_leading_dimension(4).output_batch_stride(2).run_into(&input, &mut output)?;
    assert_eq!(output.to_vec()?, [0, 3, 6, 9, 1, 4, 7, 10, 2, 5, 8, 11].map(|x| x as f32));
    Ok(())
}
