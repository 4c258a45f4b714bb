//! From machine code to operations: LLVM turns it into text, which is parsed and given a meaning.

mod disassembler;
pub mod operand;
pub mod program;
pub mod syntax;
