//! Rewrites Rust's syntax into calls of `rocprim::expr::syntax`, which record it in a trace.
//!
//! The macros see no types. So every operand is *lifted* to its traced form by a call that rustc
//! resolves, and every name that is declared `mut` becomes a `Variable`. The user's tokens keep their
//! spans, so rustc's errors point at them.

mod bindings;
mod control;
mod expressions;
mod loops;

use proc_macro2::{Span, TokenStream as Tokens};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{
    Block, Error, Expr, ExprClosure, FnArg, Ident, ItemFn, Lifetime, Result, ReturnType, Stmt,
};

use self::bindings::{Binding, lift_type};
use self::control::{Arm, Target};

/// The state of the rewriting at one point of a closure or a function.
#[derive(Default)]
struct Rewriter {
    /// The names in scope, from the outermost.
    bindings: Vec<Binding>,
    /// What a `break`, a `continue` or a `return` could leave, from the outermost.
    targets: Vec<Target>,
    /// The arms around this point, from the outermost.
    arms: Vec<Arm>,
    /// Whether every path to this point has jumped elsewhere.
    has_jumped: bool,
    name_count: usize,
}

/// Whether a block's last expression is lifted.
#[derive(Clone, Copy, PartialEq)]
enum Tail {
    Lifted,
    AsWritten,
}

/// A span for generated code. An error there points at the user's token, but no name of the user's can
/// clash with the generated names, and lints leave the code alone.
fn at(token: impl Spanned) -> Span {
    Span::mixed_site().located_at(token.span())
}

/// The path of the module that the generated code calls.
fn runtime(span: Span) -> Tokens {
    quote_spanned!(span=> ::rocprim::expr::syntax)
}

/// Brings the runtime's traits into scope around `body`.
fn with_methods(body: Tokens) -> Tokens {
    let runtime = runtime(Span::mixed_site());
    quote_spanned!(Span::mixed_site()=> {
        #[allow(unused_imports)]
        use #runtime::methods::*;
        #body
    })
}

pub(crate) fn closure(closure: &Expr) -> Result<Tokens> {
    match closure {
        Expr::Closure(closure) => Rewriter::default().closure(closure),
        Expr::Group(group) => self::closure(&group.expr),
        other => {
            Err(Error::new_spanned(other, "`expr!` takes a closure: write `expr!(|item| ..)`"))
        }
    }
}

/// If the body cannot be rewritten, the function is still defined, so that its callers get no errors.
pub(crate) fn function(mut function: ItemFn) -> Tokens {
    let body = rewrite_function(&mut function).unwrap_or_else(|error| {
        let error = error.into_compile_error();
        function.attrs.push(syn::parse_quote!(#[allow(unused)]));
        quote!({ #error })
    });
    let ItemFn { attrs, vis, sig, .. } = function;
    quote!(#(#attrs)* #vis #sig #body)
}

fn rewrite_function(function: &mut ItemFn) -> Result<Tokens> {
    if let Some(keyword) = function.sig.asyncness {
        return Err(Error::new_spanned(
            keyword,
            "a traced function cannot be `async`: remove this",
        ));
    }
    let mut rewriter = Rewriter::default();
    let mut variables = Tokens::new();
    for parameter in &mut function.sig.inputs {
        if let FnArg::Typed(parameter) = parameter {
            variables.extend(rewriter.bind(&mut parameter.pat)?);
        }
    }
    let body = rewriter.function_body(|rewriter| rewriter.block(&function.block, Tail::Lifted))?;
    Ok(with_methods(quote!(#variables #body)))
}

impl Rewriter {
    /// A name that no other generated code uses.
    fn new_name(&mut self, purpose: &str) -> Ident {
        self.name_count += 1;
        Ident::new(&format!("{purpose}_{}", self.name_count), Span::mixed_site())
    }

    fn new_label(&mut self) -> Lifetime {
        Lifetime { apostrophe: Span::mixed_site(), ident: self.new_name("arm") }
    }

    /// Calls `rewrite` in a scope of its own.
    fn scoped<R>(&mut self, rewrite: impl FnOnce(&mut Self) -> R) -> R {
        let outer_count = self.bindings.len();
        let rewritten = rewrite(self);
        self.bindings.truncate(outer_count);
        rewritten
    }

    fn closure(&mut self, closure: &ExprClosure) -> Result<Tokens> {
        if let Some(keyword) = closure.asyncness {
            return Err(Error::new_spanned(
                keyword,
                "a traced closure cannot be `async`: remove this",
            ));
        }
        let ExprClosure {
            attrs, capture, or1_token, mut inputs, or2_token, mut output, body, ..
        } = closure.clone();
        if let ReturnType::Type(_, result) = &mut output {
            lift_type(result);
        }
        let body = self.scoped(|rewriter| {
            let variables =
                inputs.iter_mut().map(|input| rewriter.bind(input)).collect::<Result<Tokens>>()?;
            let body = rewriter.function_body(|rewriter| rewriter.lifted(&body))?;
            Ok::<_, Error>(with_methods(quote!(#variables #body)))
        })?;
        Ok(quote!(#(#attrs)* #capture #or1_token #inputs #or2_token #output #body))
    }

    fn block(&mut self, block: &Block, tail: Tail) -> Result<Tokens> {
        let statements = self.scoped(|rewriter| {
            let last = block.stmts.len().saturating_sub(1);
            let rewrite = |(number, statement)| {
                rewriter.statement(statement, (number == last).then_some(tail))
            };
            block.stmts.iter().enumerate().map(rewrite).collect::<Result<Tokens>>()
        })?;
        Ok(quote_spanned!(at(block.brace_token.span.join())=> { #statements }))
    }

    /// `tail` is `None` unless the statement is the last of its block.
    fn statement(&mut self, statement: &Stmt, tail: Option<Tail>) -> Result<Tokens> {
        match (statement, tail) {
            (Stmt::Local(local), _) => self.local(local),
            (Stmt::Item(item), _) => Ok(item.to_token_stream()),
            (Stmt::Macro(call), _) => Err(expressions::refuse_macro(&call.mac)),
            (Stmt::Expr(expression, None), Some(Tail::Lifted)) => self.lifted(expression),
            (Stmt::Expr(expression, None), Some(Tail::AsWritten)) => self.expression(expression),
            (Stmt::Expr(expression, Some(semicolon)), _) => {
                let expression = self.expression(expression)?;
                Ok(quote!(#expression #semicolon))
            }
            (Stmt::Expr(expression, None), None) => {
                let (span, expression) = (at(expression), self.expression(expression)?);
                Ok(quote_spanned!(span=> let () = #expression;))
            }
        }
    }
}
