//! From machine code to operations: LLVM turns it into text, which is parsed and given a meaning.

mod disassembler;
pub mod operand;
mod other_llvm;
pub mod program;
pub mod syntax;
