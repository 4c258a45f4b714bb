//! The model of an AMD GPU in `tools/model/`, if the program runs on it.

use crate::emulator::symbol;

pub fn is_present() -> bool {
    !symbol(c"gpu_model_is_present").is_null()
}
