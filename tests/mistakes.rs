//! The compiler's errors for a beginner's mistakes in closures. After a change, run this test with
//! `TRYBUILD=overwrite`, and read the new `.stderr` files.

#[test]
fn each_mistake_gets_its_error() {
    trybuild::TestCases::new().compile_fail("mistakes/*.rs");
}
