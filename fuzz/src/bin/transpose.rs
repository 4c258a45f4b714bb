//! A layout that is accepted stays inside both buffers and writes each place once. One that is refused
//! changes nothing.
#![no_main]

use rocprim::Device;
use rocprim_fuzz::number;

libfuzzer_sys::fuzz_target!(|input: ([(u8, u8); 7], [u8; 3])| {
    let [rows, columns, batch, input_leading, input_stride, output_leading, output_stride] =
        input.0.map(number);
    let [input_len, output_len, given] = input.1.map(usize::from);
    let stream = Device::host().stream().unwrap();
    let mut transpose = stream.transpose(rows, columns).batch(batch);
    let mut from = [columns as u128, 0];
    let mut to = [rows as u128, 0];
    if given & 1 != 0 {
        (transpose, from[0]) =
            (transpose.input_leading_dimension(input_leading), input_leading as u128);
    }
    if given & 2 != 0 {
        (transpose, to[0]) =
            (transpose.output_leading_dimension(output_leading), output_leading as u128);
    }
    (from[1], to[1]) = (rows as u128 * from[0], columns as u128 * to[0]);
    if given & 4 != 0 {
        (transpose, from[1]) = (transpose.input_batch_stride(input_stride), input_stride as u128);
    }
    if given & 8 != 0 {
        (transpose, to[1]) = (transpose.output_batch_stride(output_stride), output_stride as u128);
    }

    let data: Vec<u16> = (1..=input_len as u16).collect();
    let (mut output, mut expected) =
        (stream.zeros::<u16>(output_len).unwrap(), vec![0; output_len]);
    let accepted = transpose.run_into(&stream.upload(&data).unwrap(), &mut output).is_ok();
    for matrix in (0..batch as u128).take_while(|_| accepted && rows > 0 && columns > 0) {
        for (row, column) in
            (0..rows as u128).flat_map(|row| (0..columns as u128).map(move |column| (row, column)))
        {
            let place =
                &mut expected[usize::try_from(matrix * to[1] + column * to[0] + row).unwrap()];
            assert_eq!(*place, 0, "two elements share a place");
            *place = data[usize::try_from(matrix * from[1] + row * from[0] + column).unwrap()];
        }
    }
    assert_eq!(output.to_vec().unwrap(), expected);
});
