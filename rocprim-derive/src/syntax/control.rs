//! Branches and jumps.
//!
//! On the host, the generated code runs each *arm* once: each side of a branch, and each body of a loop or
//! a function. A jump records its exit in the trace. It then breaks out of the innermost arm, so that the
//! host skips the code after it, and so that the jump has the type `!` as it does in Rust.

use std::mem;

use proc_macro2::{Span, TokenStream as Tokens};
use quote::{ToTokens, quote_spanned};
use syn::{
    BinOp, Block, Error, Expr, ExprBinary, ExprBreak, ExprContinue, ExprIf, ExprReturn, Ident,
    Label, Lifetime, Result,
};

use super::{Rewriter, Tail, at, runtime};

pub(super) struct Arm {
    label: Lifetime,
    is_label_used: bool,
}

/// The statements of an arm.
pub(super) struct RewrittenArm {
    pub statements: Tokens,
    /// Whether every path through the arm jumps elsewhere.
    pub always_jumps: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TargetKind {
    Function,
    Block,
    Loop,
    /// A loop's body, which `continue` leaves.
    Iteration,
}

/// Something that a jump can leave.
pub(super) struct Target {
    kind: TargetKind,
    label: Option<Lifetime>,
    /// The `Scope` that the generated code has for the target.
    scope: Tokens,
    is_left: bool,
}

impl Rewriter {
    /// Rewrites an arm. `use_result` makes the statement that takes the arm's result.
    pub(super) fn arm(
        &mut self,
        rewrite: impl FnOnce(&mut Self) -> Result<Tokens>,
        use_result: impl FnOnce(Tokens) -> Tokens,
    ) -> Result<RewrittenArm> {
        let label = self.new_label();
        self.arms.push(Arm { label, is_label_used: false });
        let had_jumped = mem::take(&mut self.has_jumped);
        let result = rewrite(self)?;
        let always_jumps = mem::replace(&mut self.has_jumped, had_jumped);
        let Arm { label, is_label_used } = self.arms.pop().expect("the arm was pushed");
        let span = Span::mixed_site();
        let statement =
            if always_jumps { quote_spanned!(span=> #result;) } else { use_result(result) };
        let statements =
            if is_label_used { quote_spanned!(span=> #label: { #statement }) } else { statement };
        Ok(RewrittenArm { statements, always_jumps })
    }

    /// An arm whose result goes to the `Branch` or the `Scope` called `owner`.
    fn yielding_arm(
        &mut self,
        owner: &Ident,
        rewrite: impl FnOnce(&mut Self) -> Result<Tokens>,
    ) -> Result<RewrittenArm> {
        let name = self.new_name("result");
        self.arm(rewrite, |result| {
            let span = at(&result);
            let name = Ident::new(&name.to_string(), span);
            quote_spanned!(span=> let #name = #result; #owner.yields(#name);)
        })
    }

    /// Calls `rewrite` with a new innermost target. Also returns whether any jump leaves the target.
    pub(super) fn with_target<R>(
        &mut self,
        (kind, label): (TargetKind, Option<&Label>),
        scope: impl ToTokens,
        rewrite: impl FnOnce(&mut Self) -> Result<R>,
    ) -> Result<(R, bool)> {
        let label = label.map(|label| label.name.clone());
        self.targets.push(Target { kind, label, scope: scope.to_token_stream(), is_left: false });
        let rewritten = rewrite(self)?;
        Ok((rewritten, self.targets.pop().expect("the target was pushed").is_left))
    }

    /// The expression that skips the rest of the innermost arm.
    pub(super) fn skip_rest_of_arm(&mut self) -> Tokens {
        self.has_jumped = true;
        let arm = self.arms.last_mut().expect("a function's body is an arm");
        arm.is_label_used = true;
        let label = &arm.label;
        quote_spanned!(Span::mixed_site()=> break #label)
    }

    /// A `Scope` around an arm, as an expression. Unless it `has_result`, control never leaves its end.
    pub(super) fn scope(
        &mut self,
        name: &Ident,
        repeats: bool,
        arm: Tokens,
        has_result: bool,
    ) -> Tokens {
        let span = Span::mixed_site();
        let runtime = runtime(span);
        let (result_type, after) = self.result_type_and_ending(has_result);
        quote_spanned!(span=> {
            let #name = #runtime::Scope::<#result_type>::begin(#repeats);
            if #name.is_live() { #arm }
            #name.end() #after
        })
    }

    /// The type argument of a `Branch` or a `Scope`, and the code that follows its `end`.
    fn result_type_and_ending(&mut self, has_result: bool) -> (Tokens, Tokens) {
        let span = Span::mixed_site();
        if has_result {
            return (quote_spanned!(span=> _), Tokens::new());
        }
        let skip = self.skip_rest_of_arm();
        (quote_spanned!(span=> ()), quote_spanned!(span=> ; #skip))
    }

    /// A function's body needs a scope only if something jumps.
    pub(super) fn function_body(
        &mut self,
        rewrite: impl FnOnce(&mut Self) -> Result<Tokens>,
    ) -> Result<Tokens> {
        let name = self.new_name("function");
        let mut plain = Tokens::new();
        let (arm, returns) = self.with_target((TargetKind::Function, None), &name, |rewriter| {
            rewriter.yielding_arm(&name, |rewriter| {
                rewrite(rewriter).inspect(|body| plain.clone_from(body))
            })
        })?;
        Ok(if returns || arm.always_jumps {
            self.scope(&name, false, arm.statements, true)
        } else {
            plain
        })
    }

    pub(super) fn labelled_block(&mut self, label: &Label, block: &Block) -> Result<Tokens> {
        let name = self.new_name("block");
        let (arm, is_left) =
            self.with_target((TargetKind::Block, Some(label)), &name, |rewriter| {
                rewriter.yielding_arm(&name, |rewriter| rewriter.block(block, Tail::Lifted))
            })?;
        Ok(self.scope(&name, false, arm.statements, is_left || !arm.always_jumps))
    }

    fn branch(
        &mut self,
        (condition, span): (&Expr, Span),
        if_true: impl FnOnce(&mut Self) -> Result<Tokens>,
        if_false: impl FnOnce(&mut Self) -> Result<Tokens>,
    ) -> Result<Tokens> {
        let (name, condition) = (self.new_name("branch"), self.lifted(condition)?);
        let arms = [self.yielding_arm(&name, if_true)?, self.yielding_arm(&name, if_false)?];
        let (result_type, after) =
            self.result_type_and_ending(!arms.iter().all(|arm| arm.always_jumps));
        let [if_true, if_false] = arms.map(|arm| arm.statements);
        let runtime = runtime(span);
        Ok(quote_spanned!(span=> {
            let mut #name = #runtime::Branch::<#result_type>::begin(#condition);
            if #name.is_live() { #if_true }
            #name.otherwise();
            if #name.is_live() { #if_false }
            #name.end() #after
        }))
    }

    pub(super) fn if_else(&mut self, branch: &ExprIf) -> Result<Tokens> {
        let span = at(branch.if_token);
        let if_false = |rewriter: &mut Self| match &branch.else_branch {
            Some((_, otherwise)) => rewriter.lifted(otherwise),
            None => Ok(quote_spanned!(span=> ())),
        };
        self.branch(
            (&branch.cond, span),
            |rewriter| rewriter.block(&branch.then_branch, Tail::Lifted),
            if_false,
        )
    }

    /// `&&` or `||`.
    pub(super) fn short_circuit(&mut self, binary: &ExprBinary) -> Result<Tokens> {
        let (span, is_or) = (at(binary.op), matches!(binary.op, BinOp::Or(_)));
        let decided =
            |rewriter: &mut Self| rewriter.lifted(&syn::parse_quote_spanned!(span=> #is_or));
        let right = |rewriter: &mut Self| rewriter.lifted(&binary.right);
        if is_or {
            self.branch((&binary.left, span), decided, right)
        } else {
            self.branch((&binary.left, span), right, decided)
        }
    }

    /// A jump out of the innermost target that `is_meant`, with `result` or else `()`.
    fn jump(
        &mut self,
        keyword: Span,
        is_meant: impl Fn(&Target) -> bool,
        result: Option<&Expr>,
    ) -> Result<Tokens> {
        let span = at(keyword);
        let result = result.map_or(Ok(quote_spanned!(span=> ())), |result| self.lifted(result))?;
        let function = self.targets.iter().rposition(|target| target.kind == TargetKind::Function);
        let reachable = &mut self.targets[function.unwrap_or(0)..];
        let Some(target) = reachable.iter_mut().rev().find(|target| is_meant(target)) else {
            return Err(Error::new(
                keyword,
                "there is no such loop in this closure: to leave the closure, write `return`",
            ));
        };
        target.is_left = true;
        let (scope, skip) = (target.scope.clone(), self.skip_rest_of_arm());
        Ok(quote_spanned!(span=> { #scope.leave(#result); #skip }))
    }

    pub(super) fn break_out(&mut self, jump: &ExprBreak) -> Result<Tokens> {
        let is_meant = |target: &Target| match jump.label {
            Some(_) => target.kind != TargetKind::Iteration && target.label == jump.label,
            None => target.kind == TargetKind::Loop,
        };
        self.jump(jump.break_token.span, is_meant, jump.expr.as_deref())
    }

    pub(super) fn continue_loop(&mut self, jump: &ExprContinue) -> Result<Tokens> {
        let is_meant = |target: &Target| {
            target.kind == TargetKind::Iteration
                && (jump.label.is_none() || target.label == jump.label)
        };
        self.jump(jump.continue_token.span, is_meant, None)
    }

    pub(super) fn return_from_function(&mut self, jump: &ExprReturn) -> Result<Tokens> {
        self.jump(
            jump.return_token.span,
            |target| target.kind == TargetKind::Function,
            jump.expr.as_deref(),
        )
    }
}
