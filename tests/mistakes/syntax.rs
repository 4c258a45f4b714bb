use rocprim::{DeviceVec, expr, expr::Expr, traced};

fn closures(x: &DeviceVec<u32>, weights: [u32; 2], mut total: u32) {
    x.iter().map(expr!(x + 1));
    x.iter().map(expr!(|x| match x { 0 => 1, _ => x }));
    x.iter().map(expr!(|x| { assert!(x > 0); x }));
    x.iter().map(expr!(|x| { total += x; x }));
    x.iter().map(expr!(|i| { x[i] = 0; i }));
    x.iter().map(expr!(|i| x[i..i + 2]));
    x.iter().map(expr!(|mut x| { for weight in weights { x *= weight; } x }));
    x.iter().map(expr!(|mut x| { for i in (0..8).step_by(2) { x += i; } x }));
    x.iter().map(expr!(|x| { let y; y = x; y }));
    x.iter().map(expr!(|mut x| { std::mem::take(&mut x) }));
    x.iter().map(expr!(|x| { if x > 0 { break; } x }));
    x.iter().map(expr!(|x| if let Some(&w) = weights.first() { x * w } else { x }));
}

#[traced]
fn function(x: Expr<u32>, t: &DeviceVec<u32>) -> Expr<u32> {
    x + t.read(0)?
}

fn main() {}
