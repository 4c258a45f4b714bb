//! Operators, calls and literals, and the errors for syntax that cannot be traced.

use proc_macro2::{Span, TokenStream as Tokens};
use quote::{ToTokens, quote, quote_spanned};
use syn::{
    BinOp, Error, Expr, ExprBinary, ExprMethodCall, ExprStruct, FieldValue, Ident, Macro, Result,
    UnOp,
};

use super::bindings::scalar_type;
use super::{Rewriter, Tail, at, runtime};

/// The methods of numbers whose operands are lifted as an operator's are, so that `n.min(x)` works with
/// a host value `n`. A name that ends in `_` is a prefix.
const NUMERIC_METHODS: [&str; 17] = [
    "min",
    "max",
    "clamp",
    "abs_diff",
    "pow",
    "powi",
    "powf",
    "mul_add",
    "atan2",
    "hypot",
    "copysign",
    "div_euclid",
    "rem_euclid",
    "wrapping_",
    "saturating_",
    "overflowing_",
    "rotate_",
];

pub(super) fn refuse_macro(call: &Macro) -> Error {
    let why = "a macro cannot be traced, since it would run once, on the host: \
               move it out of the closure, or call a `#[traced]` function";
    Error::new_spanned(&call.path, why)
}

/// The error for an expression that no other case rewrites.
fn refuse(expression: &Expr) -> Error {
    match expression {
        Expr::Macro(call) => refuse_macro(&call.mac),
        Expr::Match(it) => {
            Error::new_spanned(it.match_token, "`match` cannot be traced: write `if` and `else if`")
        }
        Expr::Let(it) => Error::new_spanned(
            it.let_token,
            "a pattern cannot be a traced condition: write a comparison",
        ),
        Expr::Try(it) => Error::new_spanned(
            it.question_token,
            "`?` cannot be traced: use it before the closure, or write `if .. { return .. }`",
        ),
        Expr::Unsafe(it) => Error::new_spanned(
            it.unsafe_token,
            "`unsafe` cannot be traced: move it out of the closure",
        ),
        _ => Error::new_spanned(
            expression,
            "this cannot be traced: compute it before the closure, and capture the result",
        ),
    }
}

/// Whether an expression is a literal, or a name in capitals as a `const` has.
fn is_constant(expression: &Expr) -> bool {
    match expression {
        Expr::Lit(_) => true,
        Expr::Unary(unary) => {
            matches!(unary.op, UnOp::Neg(_)) && matches!(*unary.expr, Expr::Lit(_))
        }
        Expr::Path(path) => path.path.segments.last().is_some_and(|last| {
            let name = last.ident.to_string();
            name.contains(char::is_uppercase) && !name.contains(char::is_lowercase)
        }),
        _ => false,
    }
}

/// The operator that a compound assignment applies.
fn operator_of_assignment(op: &BinOp) -> Option<BinOp> {
    let text = op.to_token_stream().to_string();
    let is_comparison = comparison_method(op).is_some();
    syn::parse_str(text.strip_suffix('=').filter(|_| !is_comparison)?).ok()
}

fn comparison_method(op: &BinOp) -> Option<&'static str> {
    match op {
        BinOp::Lt(_) => Some("lt"),
        BinOp::Le(_) => Some("le"),
        BinOp::Gt(_) => Some("gt"),
        BinOp::Ge(_) => Some("ge"),
        BinOp::Eq(_) => Some("eq"),
        BinOp::Ne(_) => Some("ne"),
        _ => None,
    }
}

/// Applies an operator that evaluates both its operands, which are lifted already.
fn apply(op: &BinOp, left: Tokens, right: Tokens, span: Span) -> Tokens {
    let runtime = runtime(span);
    if let Some(method) = comparison_method(op) {
        let method = Ident::new(method, span);
        return quote_spanned!(span=> ::rocprim::expr::Expr::#method(#left, #right));
    }
    match op {
        BinOp::Div(_) => quote_spanned!(span=> #runtime::Dividend(#left).divided_by(#right)),
        BinOp::Rem(_) => quote_spanned!(span=> #runtime::Dividend(#left).remainder_by(#right)),
        _ => quote_spanned!(span=> ((#left) #op (#right))),
    }
}

impl Rewriter {
    /// Rewrites an expression whose result must be in its traced form.
    pub(super) fn lifted(&mut self, expression: &Expr) -> Result<Tokens> {
        let (span, runtime) = (at(expression), runtime(at(expression)));
        match expression {
            _ if self.is_place(expression) => self.expression(expression),
            _ if is_constant(expression) => {
                Ok(quote_spanned!(span=> #runtime::Lift::constant(#expression).lifted()))
            }
            Expr::Paren(inner) => self.lifted(&inner.expr),
            Expr::Group(group) => self.lifted(&group.expr),
            Expr::Block(block) if block.label.is_none() => self.block(&block.block, Tail::Lifted),
            Expr::Unary(unary) if !matches!(unary.op, UnOp::Deref(_)) => {
                self.expression(expression)
            }
            Expr::Path(_)
            | Expr::Field(_)
            | Expr::Unary(_)
            | Expr::Call(_)
            | Expr::MethodCall(_)
            | Expr::Struct(_)
            | Expr::Const(_) => {
                let operand = self.expression(expression)?;
                Ok(quote_spanned!(span=> #runtime::Lift::of(#operand).lifted()))
            }
            _ => self.expression(expression),
        }
    }

    /// Rewrites an expression whose result must have a type that the macro does not know.
    pub(super) fn fitted(&mut self, expression: &Expr) -> Result<Tokens> {
        let (span, value) = (at(expression), self.expression(expression)?);
        let runtime = runtime(span);
        Ok(quote_spanned!(span=> #runtime::Fits::fitted(#value)))
    }

    pub(super) fn index(&mut self, index: &Expr) -> Result<Tokens> {
        if let Expr::Range(range) = index {
            let why =
                "a traced index cannot be a range: write a `for` loop, and index each element";
            return Err(Error::new_spanned(range, why));
        }
        self.lifted(index)
    }

    fn all<'e>(
        &mut self,
        expressions: impl IntoIterator<Item = &'e Expr>,
        rewrite: fn(&mut Self, &Expr) -> Result<Tokens>,
    ) -> Result<Vec<Tokens>> {
        expressions.into_iter().map(|expression| rewrite(self, expression)).collect()
    }

    /// Rewrites an expression. A name, a literal or a call keeps its type, and so may be a host value.
    pub(super) fn expression(&mut self, expression: &Expr) -> Result<Tokens> {
        let span = at(expression);
        if self.is_place(expression) {
            // Behind a shared reference, the copy cannot be changed by a method such as `swap`.
            let place = self.place(expression)?;
            return Ok(quote_spanned!(span=> (*&#place.get())));
        }
        Ok(match expression {
            _ if is_constant(expression) => expression.to_token_stream(),
            Expr::Path(_) | Expr::Const(_) => expression.to_token_stream(),
            Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => {
                let inner = self.expression(expr)?;
                quote_spanned!(span=> (#inner))
            }
            Expr::Tuple(tuple) => {
                let parts = self.all(&tuple.elems, Self::lifted)?;
                quote_spanned!(span=> (#(#parts,)*))
            }
            Expr::Array(array) => {
                let elements = self.all(&array.elems, Self::lifted)?;
                quote_spanned!(span=> [#(#elements),*])
            }
            Expr::Repeat(repeat) => {
                let (element, len) = (self.lifted(&repeat.expr)?, &repeat.len);
                quote_spanned!(span=> [#element; #len])
            }
            Expr::Struct(literal) => self.struct_literal(literal)?,
            Expr::Field(field) => {
                let (base, member) = (self.expression(&field.base)?, &field.member);
                quote_spanned!(span=> (#base).#member)
            }
            Expr::Index(element) => {
                let (base, index) = (self.expression(&element.expr)?, self.index(&element.index)?);
                quote_spanned!(at(element.bracket_token.span.join())=> (#base).traced_element(#index))
            }
            Expr::Call(call) => {
                let (function, arguments) =
                    (self.expression(&call.func)?, self.all(&call.args, Self::expression)?);
                quote_spanned!(at(call.paren_token.span.join())=> #function(#(#arguments),*))
            }
            Expr::MethodCall(call) => self.method_call(call)?,
            Expr::Closure(closure) => self.closure(closure)?,
            Expr::Reference(reference)
                if reference.mutability.is_some() && self.is_place(&reference.expr) =>
            {
                let why = "a traced variable cannot be borrowed mutably: pass its value, and assign the result";
                return Err(Error::new_spanned(reference, why));
            }
            Expr::Reference(reference) => {
                let (mutability, referent) =
                    (reference.mutability, self.expression(&reference.expr)?);
                quote_spanned!(span=> &#mutability #referent)
            }
            Expr::Range(range) => {
                let start = self.all(range.start.as_deref(), Self::expression)?;
                let (limits, end) =
                    (range.limits, self.all(range.end.as_deref(), Self::expression)?);
                quote!(#(#start)* #limits #(#end)*)
            }
            Expr::Unary(unary) => {
                let is_deref = matches!(unary.op, UnOp::Deref(_));
                let operand = if is_deref {
                    self.expression(&unary.expr)?
                } else {
                    self.lifted(&unary.expr)?
                };
                let op = unary.op;
                quote_spanned!(span=> (#op (#operand)))
            }
            Expr::Binary(binary) => self.binary(binary)?,
            Expr::Cast(cast) => {
                let ty = scalar_type(&cast.ty).unwrap_or_else(|| (*cast.ty).clone());
                let operand = self.lifted(&cast.expr)?;
                quote_spanned!(at(cast.as_token)=> ::rocprim::expr::Expr::cast::<#ty>(#operand))
            }
            Expr::Assign(assignment) => {
                let value = self.lifted(&assignment.right)?;
                let statements = self.assign(&assignment.left, value)?;
                quote_spanned!(span=> { #statements })
            }
            Expr::Block(block) => match &block.label {
                Some(label) => self.labelled_block(label, &block.block)?,
                None => self.block(&block.block, Tail::AsWritten)?,
            },
            Expr::If(branch) => self.if_else(branch)?,
            Expr::Loop(endless) => self.endless_loop(endless)?,
            Expr::While(conditional) => self.while_loop(conditional)?,
            Expr::ForLoop(counted) => self.for_loop(counted)?,
            Expr::Break(jump) => self.break_out(jump)?,
            Expr::Continue(jump) => self.continue_loop(jump)?,
            Expr::Return(jump) => self.return_from_function(jump)?,
            _ => return Err(refuse(expression)),
        })
    }

    fn binary(&mut self, binary: &ExprBinary) -> Result<Tokens> {
        let ExprBinary { left, op, right, .. } = binary;
        let span = at(op);
        if matches!(op, BinOp::And(_) | BinOp::Or(_)) {
            return self.short_circuit(binary);
        }
        let Some(applied) = operator_of_assignment(op) else {
            return Ok(apply(op, self.lifted(left)?, self.lifted(right)?, span));
        };
        let (right, place) = (self.lifted(right)?, self.place(left)?);
        let (operand, target) = (self.new_name("operand"), self.new_name("target"));
        let applied: BinOp = syn::parse2(respanned(applied.to_token_stream(), span))?;
        let result =
            apply(&applied, quote_spanned!(span=> #target.get()), operand.to_token_stream(), span);
        Ok(quote_spanned!(span=> {
            let #operand = #right;
            let #target = &#place;
            #target.set(#result);
        }))
    }

    fn method_call(&mut self, call: &ExprMethodCall) -> Result<Tokens> {
        let ExprMethodCall { receiver, method, turbofish, args, paren_token, .. } = call;
        let name = method.to_string();
        let is_named =
            |listed: &&str| name == *listed || listed.ends_with('_') && name.starts_with(listed);
        let is_numeric = !args.is_empty() && NUMERIC_METHODS.iter().any(is_named);
        let rewrite = if is_numeric { Self::lifted } else { Self::expression };
        let (receiver, arguments) = (rewrite(self, receiver)?, self.all(args, rewrite)?);
        Ok(
            quote_spanned!(at(paren_token.span.join())=> (#receiver).#method #turbofish(#(#arguments),*)),
        )
    }

    fn struct_literal(&mut self, literal: &ExprStruct) -> Result<Tokens> {
        let ExprStruct { path, fields, dot2_token, rest, .. } = literal;
        let rewrite = |FieldValue { member, expr, .. }: &FieldValue| {
            let value = self.fitted(expr)?;
            Ok(quote!(#member: #value,))
        };
        let fields = fields.iter().map(rewrite).collect::<Result<Tokens>>()?;
        let rest = self.all(rest.as_deref(), Self::expression)?;
        Ok(quote_spanned!(at(path)=> #path { #fields #dot2_token #(#rest)* }))
    }
}

fn respanned(tokens: Tokens, span: Span) -> Tokens {
    let with_span = |mut token: proc_macro2::TokenTree| {
        token.set_span(span);
        token
    };
    tokens.into_iter().map(with_span).collect()
}
