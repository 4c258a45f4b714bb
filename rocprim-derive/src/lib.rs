//! The macros of the `rocprim` crate, which re-exports them. Use them from there.

mod record;
mod syntax;

use proc_macro::TokenStream;
use syn::parse::Nothing;
use syn::{DeriveInput, Error, Expr, ItemFn, parse_macro_input};

/// Lets closures on the device use a struct. The macro also defines the struct's traced
/// counterpart, whose name is the struct's name followed by `Expr`.
#[proc_macro_derive(Record)]
pub fn derive_record(input: TokenStream) -> TokenStream {
    let record = parse_macro_input!(input as DeriveInput);
    record::expand(&record).unwrap_or_else(Error::into_compile_error).into()
}

/// Lets a closure for the device use ordinary control flow: comparisons, `if`, loops, `let mut`,
/// indexing and `as`.
#[proc_macro]
pub fn expr(input: TokenStream) -> TokenStream {
    let closure = parse_macro_input!(input as Expr);
    syntax::closure(&closure).unwrap_or_else(Error::into_compile_error).into()
}

/// Does for a function of `Expr`s what `expr!` does for a closure.
#[proc_macro_attribute]
pub fn traced(arguments: TokenStream, input: TokenStream) -> TokenStream {
    parse_macro_input!(arguments as Nothing);
    syntax::function(parse_macro_input!(input as ItemFn)).into()
}
