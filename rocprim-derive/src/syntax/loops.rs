//! `loop`, `while` and `for`.

use proc_macro2::{Span, TokenStream as Tokens};
use quote::{ToTokens, quote, quote_spanned};
use syn::{
    Block, Error, Expr, ExprForLoop, ExprLoop, ExprRange, ExprWhile, Label, RangeLimits, Result,
};

use super::control::TargetKind;
use super::{Rewriter, Tail, at, runtime};

/// The range of a `for` loop.
struct Range<'a> {
    start: &'a Expr,
    end: &'a Expr,
    is_inclusive: bool,
    is_reversed: bool,
}

impl<'a> Range<'a> {
    fn of(iterator: &'a Expr) -> Result<Self> {
        match iterator {
            Expr::Paren(inner) => Self::of(&inner.expr),
            Expr::Group(group) => Self::of(&group.expr),
            Expr::Range(ExprRange { start: Some(start), limits, end: Some(end), .. }) => {
                let is_inclusive = matches!(limits, RangeLimits::Closed(_));
                Ok(Self { start, end, is_inclusive, is_reversed: false })
            }
            Expr::MethodCall(call) if call.method == "rev" && call.args.is_empty() => {
                Self::of(&call.receiver)
                    .map(|range| Self { is_reversed: !range.is_reversed, ..range })
            }
            _ => {
                let why = "a traced `for` takes only `a..b`, `a..=b` or their `.rev()`: \
                           loop over the indices, or write a `while`";
                Err(Error::new_spanned(iterator, why))
            }
        }
    }
}

impl Rewriter {
    /// The statements of one iteration, and whether a `break` leaves the loop. `scope` is the loop's
    /// `Scope`. `begin` makes the statements that come before `body`.
    fn iteration(
        &mut self,
        (label, scope): (Option<&Label>, impl ToTokens),
        begin: impl FnOnce(&mut Self) -> Result<Tokens>,
        body: &Block,
    ) -> Result<(Tokens, bool)> {
        let (name, span) = (self.new_name("iteration"), Span::mixed_site());
        let statements = |rewriter: &mut Self| {
            let (first, body) = (begin(rewriter)?, rewriter.block(body, Tail::AsWritten)?);
            Ok(quote_spanned!(span=> { #first #body }))
        };
        let as_arm = |rewriter: &mut Self| {
            rewriter.arm(
                |rewriter| rewriter.scoped(statements),
                |result| quote_spanned!(span=> let () = #result;),
            )
        };
        let ((arm, continues), breaks) =
            self.with_target((TargetKind::Loop, label), scope, |rewriter| {
                rewriter.with_target((TargetKind::Iteration, label), &name, as_arm)
            })?;
        if !continues {
            return Ok((arm.statements, breaks));
        }
        let scope = self.scope(&name, false, arm.statements, true);
        Ok((quote!(#scope;), breaks))
    }

    pub(super) fn endless_loop(&mut self, endless: &ExprLoop) -> Result<Tokens> {
        let name = self.new_name("endless");
        let (iteration, breaks) =
            self.iteration((endless.label.as_ref(), &name), |_| Ok(Tokens::new()), &endless.body)?;
        Ok(self.scope(&name, true, iteration, breaks))
    }

    pub(super) fn while_loop(&mut self, conditional: &ExprWhile) -> Result<Tokens> {
        let name = self.new_name("conditional");
        let test = |rewriter: &mut Self| {
            let (span, condition) = (at(&conditional.cond), rewriter.lifted(&conditional.cond)?);
            let runtime = runtime(span);
            Ok(quote_spanned!(span=> #runtime::Scope::leave_unless(&#name, #condition);))
        };
        let (iteration, _) =
            self.iteration((conditional.label.as_ref(), &name), test, &conditional.body)?;
        Ok(self.scope(&name, true, iteration, true))
    }

    pub(super) fn for_loop(&mut self, counted: &ExprForLoop) -> Result<Tokens> {
        let Range { start, end, is_inclusive, is_reversed } = Range::of(&counted.expr)?;
        let (start, end) = (self.lifted(start)?, self.lifted(end)?);
        let (name, span) = (self.new_name("counted"), at(counted.for_token));
        let bind_counter = |rewriter: &mut Self| {
            let mut pattern = (*counted.pat).clone();
            let variables = rewriter.bind(&mut pattern)?;
            Ok(quote_spanned!(span=> let #pattern = #name.current; #variables))
        };
        let scope = quote_spanned!(span=> #name.scope);
        let (iteration, _) =
            self.iteration((counted.label.as_ref(), &scope), bind_counter, &counted.body)?;
        let runtime = runtime(span);
        Ok(quote_spanned!(span=> {
            let #name = #runtime::CountedLoop::begin(#start, #end, #is_inclusive, #is_reversed);
            if #scope.is_live() { #iteration }
            #name.end()
        }))
    }
}
