use rocprim::DeviceVec;

fn comparison(x: &DeviceVec<f32>) {
    x.iter().filter(|x| x > 0.0).count().unwrap();
}

fn equality(x: &DeviceVec<u32>) {
    x.iter().zip(x).filter(|(a, b)| a == b).count().unwrap();
}

fn branch(x: &DeviceVec<f32>) {
    x.iter().map(|x| if x < 0.0 { -x } else { x }).sum().unwrap();
}

fn branch_on_a_method(x: &DeviceVec<f32>) {
    x.iter().map(|x| if x.is_nan() { -x } else { x }).sum().unwrap();
}

fn index(t: &DeviceVec<u32>) {
    t.iter().map(|i| t[i]).sum().unwrap();
}

fn length(x: &DeviceVec<u32>) {
    x.stream().indices(9).map(|i| i % x.len()).sum().unwrap();
}

fn numbering(x: &DeviceVec<f32>) {
    x.iter().filter(|x| x.gt(0.0)).enumerate().count().unwrap();
}

fn main() {}
