use rocprim::{DeviceVec, expr, expr::Expr, traced};

fn two_types(x: &DeviceVec<f32>, n: u32) {
    x.iter().map(expr!(|x| x * n)).sum().unwrap();
}

fn two_types_compared(x: &DeviceVec<f32>) {
    x.iter().filter(expr!(|x| x > 0)).count().unwrap();
}

fn number_as_condition(x: &DeviceVec<u32>) {
    x.iter().map(expr!(|x| if x { 1 } else { x })).sum().unwrap();
}

fn arms_of_two_types(x: &DeviceVec<f32>) {
    x.iter().map(expr!(|x| if x > 0.0 { x } else { 0 })).sum().unwrap();
}

fn float_as_index(x: &DeviceVec<f32>) {
    x.iter().map(expr!(|at| x[at])).sum().unwrap();
}

#[traced]
fn assignment(x: Expr<f32>) -> Expr<u32> {
    let mut count = 0u32;
    count = x;
    count
}

#[traced]
fn method_that_changes_a_variable(mut pair: [Expr<u32>; 2]) -> [Expr<u32>; 2] {
    pair.swap(0, 1);
    pair
}

fn main() {}
