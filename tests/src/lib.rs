//! What the conformance suite is made of. The oracle is `std` on host vectors, and shares no code
//! with a back end.

pub mod children;
pub mod emulator;
pub mod guarded;
pub mod harness;
pub mod layouts;
mod manual;
pub mod model;
pub mod oracle;
pub mod runtime;
pub mod sample;
pub mod vendor;
