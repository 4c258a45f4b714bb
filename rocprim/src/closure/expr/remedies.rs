//! Syntax that works only inside `expr!`. These implementations can never be used. They exist so that
//! rustc's error for such syntax names the remedy.

use std::cmp::Ordering;
use std::ops::Index;

use super::Expr;
use crate::Buffer;
use crate::storage::Storage;

#[diagnostic::on_unimplemented(
    message = "an `Expr` has no value yet, so a comparison cannot give a `bool`",
    label = "compared here",
    note = "wrap the closure in `rocprim::expr!(..)`, or mark the function `#[rocprim::traced]`"
)]
pub trait ComparedInMacro {}

#[doc(hidden)]
impl<T, R: ComparedInMacro> PartialEq<R> for Expr<T> {
    fn eq(&self, _other: &R) -> bool {
        unreachable!("no type is `ComparedInMacro`")
    }
}

#[doc(hidden)]
impl<T, R: ComparedInMacro> PartialOrd<R> for Expr<T> {
    fn partial_cmp(&self, _other: &R) -> Option<Ordering> {
        unreachable!("no type is `ComparedInMacro`")
    }
}

#[diagnostic::on_unimplemented(
    message = "a device's buffer can be indexed only inside `rocprim::expr!` or `#[rocprim::traced]`",
    label = "indexed here",
    note = "in a closure, wrap the closure in `rocprim::expr!(..)`, or write `buffer.get_or(index, default)`",
    note = "on the host, write `buffer.read(index)?` or `buffer.slice(range)`"
)]
pub trait IndexInMacro {}

#[doc(hidden)]
impl<T, S: Storage, I: IndexInMacro> Index<I> for Buffer<T, S> {
    type Output = Expr<T>;

    fn index(&self, _index: I) -> &Expr<T> {
        unreachable!("no type is `IndexInMacro`")
    }
}
